#include "host/report/portrait.hpp"

#include <fmt/core.h>

#include <algorithm>
#include <cstdint>

#include "host/report/canvas.hpp"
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

void paint_flat(Canvas& canvas, const Camera& camera, Point a, Point b, Point c) {
  canvas.paint(a, b, c, camera.first_column, camera.last_column, [](Point normal) {
    constexpr Point light = {-0.25, -0.35, 0.9};
    const auto grey = static_cast<std::uint8_t>(70 + 175 * magnitude(dot(unit(normal), light)));
    return [grey](std::uint8_t* pixel, double /*of_b*/, double /*of_c*/) { *pixel = grey; };
  });
}

}  // namespace

std::string portrait_svg(const SealDrawing& drawing) {
  Canvas canvas(portrait_width, portrait_height, 1, 40);
  std::string line, marks;
  const auto add = [](std::string& path, char command, Point p) {
    path += fmt::format("{}{:.1f} {:.1f}", command, p.x + 0.5, p.y + 0.5);
  };
  Array<Point> seen(drawing.surface.vertices.size());
  for (const Camera& camera : cameras_for(drawing)) {
    std::ranges::transform(drawing.surface.vertices, seen.begin(), camera);
    for (const auto [a, b, c] : drawing.surface.triangles) paint_flat(canvas, camera, seen[a], seen[b], seen[c]);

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
                     portrait_width, portrait_height, canvas.jpeg_url(70), line, marks);
}

}  // namespace facewright::report
