#include "host/io/mesh_formats.hpp"
#include "host/io/mesh_pieces.hpp"
#include "host/io/table.hpp"

namespace facewright::io {
namespace {

struct CloudBlock : TableBlock {
  Array<Point> points;
  std::string fault;
  Index fault_line = 0;
};

/// Normals and colours may follow x y z.
void read_cloud_block(const Table& table, Rows& rows, CloudBlock& block) {
  block = {};
  while (rows.next()) {
    if (rows[0].starts_with('#')) continue;
    std::array<double, 3> xyz{};
    for (std::size_t axis = 0; axis < xyz.size(); ++axis) {
      xyz[axis] = rows.number(table.place(axis));
      if (!std::isnan(xyz[axis]) || !block.fault.empty()) continue;
      block.fault = table.describe_bad_number(rows, table.place(axis));
      block.fault_line = rows.line();
    }
    block.points.push_back({xyz[0], xyz[1], xyz[2]});
  }
}

}  // namespace

MeshFile read_xyz(const kernels::Workers& workers, const InputFile& file) {
  const Table table(file.name(), xyz_columns, Table::Header::preferred);
  std::vector<MeshPiece> pieces;
  Index points = 0;
  table.scan<CloudBlock>(
      workers, [&](Rows& rows, CloudBlock& block) { read_cloud_block(table, rows, block); },
      [&](std::span<CloudBlock> blocks) {
        for (CloudBlock& block : blocks) {
          if (!block.fault.empty()) refuse_line(file, block.lines_above + block.fault_line, block.fault);
          require_mesh_limits(file, points += std::ssize(block.points), 0);
          pieces.emplace_back().mesh.vertices = std::move(block.points);
        }
      });
  return join_pieces(workers, file, pieces);
}

}  // namespace facewright::io
