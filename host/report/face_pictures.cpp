#include "host/report/face_pictures.hpp"

#include "host/geometry/mesh_parts.hpp"
#include "host/report/canvas.hpp"

namespace facewright::report {
namespace {

using namespace kernels;

/// Columns, rows and nearness, from the front or from the person's right.
Point turned_for_view(Point p, bool from_side) { return from_side ? Point{p.z, -p.y, -p.x} : Point{p.x, -p.y, p.z}; }

/// Red, green and blue. Both sides of the surface are lit, since a scan is open.
Point lit_colour(std::uint32_t colour, Point normal) {
  constexpr Point key_light = {-0.36, -0.48, 0.8};
  normal = facing(normal, {0, 0, 1});
  const double light = 0.28 + 0.56 * greater(dot(normal, key_light), 0.0) + 0.2 * normal.z;
  return light * Point{1.0 * (colour >> 16U & 255U), 1.0 * (colour >> 8U & 255U), 1.0 * (colour & 255U)};
}

Html face_picture(const Sitter& sitter, std::span<const Triangle> triangles, const Box& all, int height,
                  bool from_side) {
  constexpr double sharpness = 1.5, margin = 3;  // Dots to a pixel of the page; and dots round the face
  constexpr std::uint32_t clay = 0xe6d9cc;
  Box box;
  box.add(turned_for_view(all.low, from_side));
  box.add(turned_for_view(all.high, from_side));
  const Point size = box.high - box.low;
  const int rows = static_cast<int>(sharpness * height);
  const double scale = (rows - 2 * margin) / std::max({size.y, size.x / 2, size.z / 2});
  const int columns = static_cast<int>(scale * size.x + 2 * margin);

  const std::vector<Point> normals = vertex_normals(sitter.vertices, triangles);
  std::vector<Point> seen(normals.size()), colours(normals.size());
  for (std::size_t i = 0; i < seen.size(); ++i) {
    seen[i] = scale * (turned_for_view(sitter.vertices[i], from_side) - box.low) + Point{margin, margin, 0};
    colours[i] = lit_colour(sitter.colours.empty() ? clay : sitter.colours[i], turned_for_view(normals[i], from_side));
  }
  Canvas canvas(columns, rows, 3, 255);
  for (const Triangle corners : triangles) {
    canvas.paint(seen[corners.a], seen[corners.b], seen[corners.c], 0, columns - 1, [&](Point /*normal*/) {
      return [a = colours[corners.a], b = colours[corners.b], c = colours[corners.c]](std::uint8_t* pixel, double of_b,
                                                                                      double of_c) {
        const Point mixed = a + of_b * (b - a) + of_c * (c - a);
        for (const double channel : {mixed.x, mixed.y, mixed.z})
          *pixel++ = static_cast<std::uint8_t>(lesser(channel, 255.0));
      };
    });
  }
  return html(
      R"(<svg width="{2:.0f}" height="{3}" viewBox="0 0 {0} {1}" role="img" aria-label="A face from the {4}"><image width="{0}" height="{1}" href="{5}"/></svg>)",
      columns, rows, columns / sharpness, height, from_side ? "side" : "front", canvas.jpeg_url(85));
}

}  // namespace

std::vector<Likeness> face_pictures(const Workers& workers, std::span<const Sitter> sitters,
                                    std::span<const Triangle> triangles, int height, Views views) {
  Box all;
  for (const Sitter& sitter : sitters) all.add(bounding_box(sitter.vertices));
  std::vector<Likeness> pictures(sitters.size());
  workers.for_each(std::ssize(sitters), [&](Index i) {
    pictures[i].front = face_picture(sitters[i], triangles, all, height, false);
    if (views == Views::front_and_side) pictures[i].side = face_picture(sitters[i], triangles, all, height, true);
  });
  return pictures;
}

std::vector<std::uint32_t> vertex_colours(std::span<const double> values, const ColourScale& scale) {
  std::vector<std::uint32_t> colours(values.size());
  std::ranges::transform(values, colours.begin(), [&](double value) {
    return std::to_underlying(
        std::isnan(value) ? Colour::grey : ramp_colour(scale.ramp, (value - scale.range.low) / scale.range.length()));
  });
  return colours;
}

}  // namespace facewright::report
