#include "host/io/mesh_pieces.hpp"

#include <fmt/core.h>

#include <algorithm>
#include <atomic>
#include <exception>

#include "facewright/error.hpp"
#include "host/geometry/polygon.hpp"

namespace facewright::io {

std::string describe_corner_count(Index corners) {
  return fmt::format("a polygon has {} corners, and the limit is {}", corners, max_polygon_corners);
}

Index count_text_blocks(const InputFile& file, Index begin) {
  return (file.size() - begin + mesh_block_bytes - 1) / mesh_block_bytes;
}

void for_each_text_block(const kernels::Workers& workers, const InputFile& file, Index begin,
                         const std::function<void(Index, Words&)>& read) {
  const Index blocks = count_text_blocks(file, begin);
  std::vector<std::exception_ptr> faults(blocks);
  std::atomic<Index> faulty_block = blocks;
  workers.for_each(blocks, [&](Index block) {
    if (block > faulty_block) return;
    try {
      Words words(file, begin + block * mesh_block_bytes, begin + (block + 1) * mesh_block_bytes);
      read(block, words);
    } catch (const InputError&) {
      faults[block] = std::current_exception();
      faulty_block = block;
    }
  });
  for (const std::exception_ptr& fault : faults) {
    if (fault) std::rethrow_exception(fault);
  }
}

void for_each_record_block(const kernels::Workers& workers, const InputFile& file, Index begin, Index records,
                           Index stride, const std::function<void(Index, Index, const char*)>& read) {
  const Index block_records = std::max<Index>(mesh_block_bytes / 4 / stride, 1);
  workers.for_ranges(records, 4 * block_records, [&](Index first, Index last) {
    Array<char> bytes(block_records * stride);
    for (; first < last; first += block_records) {
      const Index count = std::min(block_records, last - first);
      file.read(begin + first * stride, std::span(bytes).first(count * stride));
      read(first, count, bytes.data());
    }
  });
}

MeshFile join_pieces(const kernels::Workers& workers, const InputFile& file, std::span<MeshPiece> pieces) {
  MeshFile joined;
  Mesh& mesh = joined.mesh;
  std::vector<Index> first_vertex = {0}, first_triangle = {0};
  for (const MeshPiece& piece : pieces) {
    first_vertex.push_back(first_vertex.back() + std::ssize(piece.mesh.vertices));
    first_triangle.push_back(first_triangle.back() + std::ssize(piece.mesh.triangles));
    joined.polygons += piece.polygons;
  }
  require_mesh_limits(file, first_vertex.back(), first_triangle.back());
  if (first_vertex.back() == 0) refuse_file(file, "it holds no vertices");

  if (pieces.size() == 1 && !pieces[0].counts_back) {
    mesh = std::move(pieces[0].mesh);
  } else {
    mesh.vertices.resize(first_vertex.back());
    mesh.triangles.resize(first_triangle.back());
    workers.for_each(std::ssize(pieces), [&](Index i) {
      const Mesh part = std::move(pieces[i].mesh);
      const std::int32_t shift = pieces[i].counts_back ? first_vertex[i] - MeshPiece::first_own_vertex : 0;
      const auto placed = [shift](std::int32_t corner) { return corner < 0 ? corner + shift : corner; };
      std::ranges::copy(part.vertices, mesh.vertices.begin() + first_vertex[i]);
      std::ranges::transform(part.triangles, mesh.triangles.begin() + first_triangle[i],
                             [&](Triangle t) { return Triangle{placed(t.a), placed(t.b), placed(t.c)}; });
    });
  }
  try {
    validate(mesh);
  } catch (const InputError& error) {
    refuse_file(file, error.what());
  }
  workers.for_each(std::ssize(pieces), [&](Index i) {
    for (const auto [first, count] : pieces[i].fans) {
      unfold_fan(mesh.vertices, std::span(mesh.triangles).subspan(first_triangle[i] + first, count));
    }
  });
  return joined;
}

void require_mesh_limits(const InputFile& file, Index vertices, Index triangles) {
  if (vertices <= max_mesh_vertices && triangles <= max_mesh_triangles) return;
  refuse_file(file, fmt::format("it has more than the limit of {} vertices or {} triangles; decimate it first",
                                max_mesh_vertices, max_mesh_triangles));
}

}  // namespace facewright::io
