#include <atomic>

#include "host/io/mesh_formats.hpp"
#include "host/io/mesh_pieces.hpp"

namespace facewright::io {
namespace {

/// OBJ counts from 1, or backwards from the last vertex so far.
std::int32_t obj_corner(Words& words, MeshPiece& piece) {
  const std::int32_t number = words.integer();
  if (number > 0) return number - 1;
  if (number == 0 || number < -max_mesh_vertices) words.fail("there is no such vertex; they are counted from 1");
  piece.counts_back = true;
  return MeshPiece::first_own_vertex + static_cast<std::int32_t>(piece.mesh.vertices.size()) + number;
}

MeshPiece read_obj_block(Words& words) {
  MeshPiece piece;
  std::vector<std::int32_t> corners;
  while (words.next_line()) {
    const std::string_view keyword = words.word();
    if (keyword == "v") {
      piece.mesh.vertices.push_back({words.number(), words.number(), words.number()});
    } else if (keyword == "f") {
      corners.clear();
      while (!words.line_is_spent()) corners.push_back(obj_corner(words, piece));
      if (corners.size() < 3) words.fail("a face needs three corners");
      if (std::ssize(corners) > max_polygon_corners) words.fail(describe_corner_count(std::ssize(corners)));
      piece.add_polygon(std::ssize(corners), [next = corners.begin()]() mutable { return *next++; });
    }
  }
  return piece;
}

}  // namespace

MeshFile read_obj(const kernels::Workers& workers, const InputFile& file) {
  std::vector<MeshPiece> pieces(count_text_blocks(file, 0));
  std::atomic<Index> vertices = 0, triangles = 0;
  for_each_text_block(workers, file, 0, [&](Index block, Words& words) {
    const Mesh& part = (pieces[block] = read_obj_block(words)).mesh;
    require_mesh_limits(file, vertices += std::ssize(part.vertices), triangles += std::ssize(part.triangles));
  });
  return join_pieces(workers, file, pieces);
}

}  // namespace facewright::io
