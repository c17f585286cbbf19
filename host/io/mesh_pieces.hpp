// A mesh file is parsed in blocks, side by side, and each gives a piece of the mesh.
#pragma once

#include <functional>
#include <span>
#include <vector>

#include "facewright/scan_io.hpp"
#include "host/io/file.hpp"
#include "host/io/words.hpp"
#include "kernels/core/workers.hpp"

namespace facewright::io {

inline constexpr Index mesh_block_bytes = Index{1} << 18;
inline constexpr Index max_polygon_corners = 1024;

struct MeshPiece {
  /// A corner near this number counts from the piece's first vertex, whose place is not known until pieces are joined.
  static constexpr std::int32_t first_own_vertex = -(1 << 30);

  Mesh mesh;
  Index polygons = 0;
  bool counts_back = false;      ///< Whether it has such corners
  std::vector<PointRange> fans;  ///< The triangles of each polygon that has more than three corners

  /// Takes its corners from next_corner(). With fewer than three, it has no triangles.
  template <class NextCorner>
  void add_polygon(Index corners, NextCorner next_corner) {
    ++polygons;
    if (corners > 3) fans.push_back({std::ssize(mesh.triangles), corners - 2});
    Triangle triangle{};
    for (Index corner = 0; corner < corners; ++corner) {
      triangle.b = std::exchange(triangle.c, next_corner());
      if (corner == 0) triangle.a = triangle.c;
      if (corner >= 2) mesh.triangles.push_back(triangle);
    }
  }
};

/// Why a polygon cannot have this many corners.
std::string describe_corner_count(Index corners);

/// Calls read(block, its lines) on any thread, for each block from byte `begin` on. Of several faults, the first in the
/// file is thrown.
void for_each_text_block(const kernels::Workers& workers, const InputFile& file, Index begin,
                         const std::function<void(Index, Words&)>& read);
Index count_text_blocks(const InputFile& file, Index begin);

/// Calls read(first record, count, their bytes) on any thread, for blocks that cover records of `stride` bytes.
void for_each_record_block(const kernels::Workers& workers, const InputFile& file, Index begin, Index records,
                           Index stride, const std::function<void(Index, Index, const char*)>& read);

/// Joins the pieces in order, checks the mesh, and cuts its concave polygons properly.
MeshFile join_pieces(const kernels::Workers& workers, const InputFile& file, std::span<MeshPiece> pieces);

/// Throws InputError.
void require_mesh_limits(const InputFile& file, Index vertices, Index triangles);

}  // namespace facewright::io
