#include <fmt/core.h>

#include <array>
#include <atomic>
#include <cstring>

#include "host/geometry/welder.hpp"
#include "host/io/mesh_formats.hpp"
#include "host/io/mesh_pieces.hpp"
#include "host/io/text.hpp"

namespace facewright::io {
namespace {

constexpr Index stl_header_bytes = 84;
constexpr Index stl_facet_bytes = 50;

/// Takes three corners for each facet, and shares those that are equal.
class FacetWelder {
 public:
  FacetWelder(const InputFile& file, Index facets) : file_(file), welder_(facets / 2 + facets / 16) {
    piece_.mesh.triangles.reserve(facets);
  }

  /// A facet's corners may come in two calls.
  void add(std::span<const Point> corners) {
    for (const std::int32_t place : welder_.add(corners)) {
      corners_[filled_++] = place;
      if (filled_ < 3) continue;
      filled_ = 0;
      piece_.mesh.triangles.push_back({corners_[0], corners_[1], corners_[2]});
    }
    require_mesh_limits(file_, welder_.size(), 0);
  }

  MeshFile finish(const kernels::Workers& workers) && {
    piece_.mesh.vertices = std::move(welder_).points();
    piece_.polygons = std::ssize(piece_.mesh.triangles);
    return join_pieces(workers, file_, {&piece_, 1});
  }

 private:
  const InputFile& file_;
  Welder welder_;
  MeshPiece piece_;
  std::array<std::int32_t, 3> corners_{};
  int filled_ = 0;
};

MeshFile read_binary_stl(const kernels::Workers& workers, const InputFile& file, Index facets) {
  require_mesh_limits(file, 0, facets);
  FacetWelder welder(file, facets);
  const kernels::Workers in_order(1);
  const auto weld = [&](Index /*first*/, Index count, const char* records) {
    Array<Point> corners(3 * count);
    for (Index facet = 0; facet < count; ++facet) {
      std::array<std::array<float, 3>, 4> values;  // The normal, then the corners
      std::memcpy(values.data(), records + facet * stl_facet_bytes, sizeof values);
      for (int k = 0; k < 3; ++k) corners[3 * facet + k] = {values[k + 1][0], values[k + 1][1], values[k + 1][2]};
    }
    welder.add(corners);
  };
  for_each_record_block(in_order, file, stl_header_bytes, facets, stl_facet_bytes, weld);
  return std::move(welder).finish(workers);
}

MeshFile read_text_stl(const kernels::Workers& workers, const InputFile& file) {
  std::vector<Array<Point>> corners_by_block(count_text_blocks(file, 0));
  std::atomic<Index> facets = 0, corners = 0;
  for_each_text_block(workers, file, 0, [&](Index block, Words& words) {
    Array<Point> found;
    Index ends = 0;
    while (words.next_line()) {
      const std::string keyword = lower_case(words.word());
      if (keyword == "vertex") found.push_back({words.number(), words.number(), words.number()});
      if (keyword == "endfacet") ++ends;
    }
    facets += ends;
    require_mesh_limits(file, 0, (corners += std::ssize(found)) / 3);
    corners_by_block[block] = std::move(found);
  });
  if (corners != 3 * facets) {
    refuse_file(file, fmt::format("it is cut short, or a facet is not a triangle: {} whole facets have {} corners",
                                  facets.load(), corners.load()));
  }
  FacetWelder welder(file, facets);
  for (Array<Point>& block : corners_by_block) welder.add(std::exchange(block, {}));
  return std::move(welder).finish(workers);
}

}  // namespace

// A binary file may begin with "solid" too, so its length decides.
MeshFile read_stl(const kernels::Workers& workers, const InputFile& file) {
  const std::string head = file.text(stl_header_bytes);
  std::uint32_t facets = 0;
  if (std::ssize(head) == stl_header_bytes)
    std::memcpy(&facets, &head[stl_header_bytes - sizeof facets], sizeof facets);
  const Index promised = stl_header_bytes + facets * stl_facet_bytes;
  if (promised == file.size()) return read_binary_stl(workers, file, facets);
  if (head.find('\0') == std::string::npos) return read_text_stl(workers, file);
  refuse_file(file, fmt::format("the header promises {} triangles in {} bytes, but the file has {}", facets, promised,
                                file.size()));
}

}  // namespace facewright::io
