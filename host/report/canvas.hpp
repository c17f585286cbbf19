// Pixels that triangles are painted on, the nearer over the further.
#pragma once

#include <cstdint>
#include <string>
#include <vector>

#include "kernels/math/point.hpp"

namespace facewright::report {

class Canvas {
 public:
  /// One channel is grey, and three are red, green and blue.
  Canvas(int width, int height, int channels, std::uint8_t background);

  /// A corner is a column, a row, and a depth that grows towards the viewer. If the triangle may show between the two
  /// columns, brush_for(its normal) gives a function of a pixel's channels and its barycentric weights of b and c.
  template <class BrushFor>
  void paint(Point a, Point b, Point c, int first_column, int last_column, const BrushFor& brush_for) {
    using namespace kernels;
    // The shift makes a cast round down.
    constexpr int shift = 1024;
    const auto floor_of = [](double x) { return static_cast<int>(x + shift) - shift; };
    const int left = greater(floor_of(lesser(a.x, lesser(b.x, c.x))) + 1, first_column);
    const int right = lesser(floor_of(greater(a.x, greater(b.x, c.x))), last_column);
    const int top = greater(floor_of(lesser(a.y, lesser(b.y, c.y))) + 1, 0);
    const int bottom = lesser(floor_of(greater(a.y, greater(b.y, c.y))), height_ - 1);
    if (left > right || top > bottom) return;
    const Point ab = b - a, ac = c - a, normal = cross(ab, ac);
    if (normal.z == 0) return;

    const auto brush = brush_for(normal);
    const double scale = 1 / normal.z;
    for (int row = top; row <= bottom; ++row) {
      for (int column = left; column <= right; ++column) {
        const double x = scale * (column - a.x), y = scale * (row - a.y);
        const double of_b = x * ac.y - y * ac.x, of_c = y * ab.x - x * ab.y;
        const auto depth = static_cast<float>(a.z + of_b * ab.z + of_c * ac.z);
        const Index pixel = Index{row} * width_ + column;
        if (lesser(lesser(of_b, of_c), lesser(1 - of_b - of_c, depth - depths_[pixel])) < 0) continue;
        depths_[pixel] = depth;
        brush(&values_[pixel * channels_], of_b, of_c);
      }
    }
  }

  /// The quality is from 1 to 100.
  std::string jpeg_url(int quality) const;

 private:
  int width_, height_, channels_;
  std::vector<std::uint8_t> values_;
  std::vector<float> depths_;
};

}  // namespace facewright::report
