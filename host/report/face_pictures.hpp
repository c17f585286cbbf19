// Shaded pictures of a model's faces.
#pragma once

#include "facewright/mesh.hpp"
#include "host/report/raster.hpp"
#include "kernels/core/workers.hpp"

namespace facewright::report {

/// On a model's axes.
struct Sitter {
  Array<Point> vertices;
  std::vector<std::uint32_t> colours = {};  ///< 0xRRGGBB for each vertex. Empty: clay
};

struct Likeness {
  Html front, side;
};

enum class Views { front, front_and_side };

/// All at one scale, and this many pixels high on the page.
std::vector<Likeness> face_pictures(const kernels::Workers& workers, std::span<const Sitter> sitters,
                                    std::span<const Triangle> triangles, int height, Views views);

/// NaN is grey.
std::vector<std::uint32_t> vertex_colours(std::span<const double> values, const ColourScale& scale);

}  // namespace facewright::report
