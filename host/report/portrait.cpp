#include "host/report/portrait.hpp"

#include <fmt/core.h>
#include <stb/stb_image_write.h>

#include <algorithm>
#include <cstdint>

#include "host/report/html.hpp"
#include "kernels/math/point.hpp"

namespace facewright::report {
namespace {

using namespace kernels;

constexpr int portrait_height = 168, front_width = 136, side_width = 96;
constexpr int portrait_width = front_width + side_width;

/// One of the two views. It gives a column, a row, and a depth that grows towards the viewer, all in pixels.
struct Camera {
  Point origin, across, down, nearer;
  int first_column, last_column;

  Point operator()(Point p) const { return {dot(p - origin, across), dot(p - origin, down), dot(p - origin, nearer)}; }
};

std::array<Camera, 2> cameras_for(const SealDrawing& drawing) {
  constexpr double pixels_from_bridge_to_centre = 78;
  const auto& [centre, up, right, out] = drawing.frame;
  const double scale = pixels_from_bridge_to_centre / norm(drawing.area.seal.front() - centre);
  const Point top = centre + (portrait_height / 2.0 / scale) * up;
  return {{{top + (front_width / 2.0 / scale) * right, -scale * right, -scale * up, scale * out, 0, front_width - 1},
           {top - ((front_width - 4) / scale) * out, scale * out, -scale * up, scale * right, front_width,
            portrait_width - 1}}};
}

struct Canvas {
  static constexpr std::size_t pixels = std::size_t{portrait_width} * portrait_height;
  std::vector<std::uint8_t> greys = std::vector<std::uint8_t>(pixels, 40);
  std::vector<float> depths = std::vector<float>(pixels, -HUGE_VALF);

  void paint(const Camera& camera, Point a, Point b, Point c) {
    // The shift makes a cast round down.
    constexpr int shift = 1024;
    const auto floor_of = [](double x) { return static_cast<int>(x + shift) - shift; };
    const int left = greater(floor_of(lesser(a.x, lesser(b.x, c.x))) + 1, camera.first_column);
    const int right = lesser(floor_of(greater(a.x, greater(b.x, c.x))), camera.last_column);
    const int top = greater(floor_of(lesser(a.y, lesser(b.y, c.y))) + 1, 0);
    const int bottom = lesser(floor_of(greater(a.y, greater(b.y, c.y))), portrait_height - 1);
    if (left > right || top > bottom) return;
    const Point ab = b - a, ac = c - a, normal = cross(ab, ac);
    if (normal.z == 0) return;

    constexpr Point light = {-0.25, -0.35, 0.9};
    const auto grey = static_cast<std::uint8_t>(70 + 175 * magnitude(dot(unit(normal), light)));
    const double scale = 1 / normal.z;
    for (int row = top; row <= bottom; ++row) {
      for (int column = left; column <= right; ++column) {
        const double x = scale * (column - a.x), y = scale * (row - a.y);
        const double of_b = x * ac.y - y * ac.x, of_c = y * ab.x - x * ab.y;
        const auto depth = static_cast<float>(a.z + of_b * ab.z + of_c * ac.z);
        const int pixel = row * portrait_width + column;
        if (lesser(lesser(of_b, of_c), lesser(1 - of_b - of_c, depth - depths[pixel])) < 0) continue;
        depths[pixel] = depth;
        greys[pixel] = grey;
      }
    }
  }

  std::string jpeg() const {
    constexpr int quality = 70;
    std::string bytes;
    const auto append = [](void* to, void* data, int size) {
      static_cast<std::string*>(to)->append(static_cast<char*>(data), size);
    };
    stbi_write_jpg_to_func(append, &bytes, portrait_width, portrait_height, 1, greys.data(), quality);
    return bytes;
  }
};

}  // namespace

std::string portrait_svg(const SealDrawing& drawing) {
  Canvas canvas;
  std::string line, marks;
  const auto add = [](std::string& path, char command, Point p) {
    path += fmt::format("{}{:.1f} {:.1f}", command, p.x + 0.5, p.y + 0.5);
  };
  Array<Point> seen(drawing.surface.vertices.size());
  for (const Camera& camera : cameras_for(drawing)) {
    std::ranges::transform(drawing.surface.vertices, seen.begin(), camera);
    for (const auto [a, b, c] : drawing.surface.triangles) canvas.paint(camera, seen[a], seen[b], seen[c]);

    // From the side, the near half of the line is its second.
    const bool is_front = camera.first_column == 0;
    const std::vector<Point>& seal = drawing.area.seal;
    const std::size_t first = is_front ? 0 : seal.size() / 2;
    for (std::size_t i = first; i <= seal.size(); i += 2)
      add(line, i == first ? 'M' : 'L', camera(seal[i % seal.size()]));
    for (const Point mark : drawing.area.delineators) {
      if (!is_front && camera(mark).z < -2) continue;
      add(marks, 'M', camera(mark));
      marks += "h0";
    }
  }
  return fmt::format(R"(<svg viewBox="0 0 {0} {1}"><image width="{0}" height="{1}" href="{2}"/>)"
                     R"(<path class="line" d="{3}"/><path class="marks" d="{4}"/></svg>)",
                     portrait_width, portrait_height, data_url("image/jpeg", canvas.jpeg()), line, marks);
}

}  // namespace facewright::report
