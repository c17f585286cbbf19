#include "host/io/cad_writers.hpp"

#include <fmt/format.h>

#include <array>
#include <bit>
#include <iterator>
#include <string>

#include "kernels/math/point.hpp"

namespace facewright::io {
namespace {

constexpr std::string_view dxf_comment = "999\n", ply_comment = "ply\nformat binary_little_endian 1.0\ncomment ";

template <class T>
void append_bytes(std::string& bytes, const T& value) {
  static_assert(std::endian::native == std::endian::little);
  bytes.append(reinterpret_cast<const char*>(&value), sizeof(value));
}

std::array<float, 3> as_floats(Point p) {
  return {static_cast<float>(p.x), static_cast<float>(p.y), static_cast<float>(p.z)};
}

}  // namespace

void write_stl(OutputFile file, const Mesh& mesh, std::string_view title) {
  using namespace kernels;
  constexpr std::size_t title_bytes = 80, bytes_at_once = 1 << 16;
  std::string bytes(title);
  bytes.resize(title_bytes, '\0');
  append_bytes(bytes, static_cast<std::uint32_t>(mesh.triangles.size()));
  for (const Triangle triangle : mesh.triangles) {
    const Point a = mesh.vertices[triangle.a], b = mesh.vertices[triangle.b], c = mesh.vertices[triangle.c];
    const Point area = cross(b - a, c - a), normal = squared_norm(area) > 0 ? unit(area) : area;
    append_bytes(bytes, std::array{as_floats(normal), as_floats(a), as_floats(b), as_floats(c)});
    append_bytes(bytes, std::uint16_t{0});
    if (bytes.size() < bytes_at_once) continue;
    file.write(bytes);
    bytes.clear();
  }
  file.write(bytes);
  file.close();
}

void write_ply(OutputFile file, std::span<const Point> vertices, std::span<const Triangle> triangles,
               std::string_view title, const VertexPaint& paint) {
  const bool is_painted = !paint.values.empty();
  std::string bytes = fmt::format("{}{}\nelement vertex {}\nproperty float x\nproperty float y\nproperty float z\n",
                                  ply_comment, title, vertices.size());
  if (is_painted)
    bytes +=
        fmt::format("property uchar red\nproperty uchar green\nproperty uchar blue\nproperty float {}\n", paint.name);
  bytes += fmt::format("element face {}\nproperty list uchar int vertex_indices\nend_header\n", triangles.size());
  bytes.reserve(bytes.size() + 19 * vertices.size() + 13 * triangles.size());
  for (std::size_t i = 0; i < vertices.size(); ++i) {
    append_bytes(bytes, as_floats(vertices[i]));
    if (!is_painted) continue;
    for (const unsigned shift : {16, 8, 0}) bytes += static_cast<char>(paint.colours[i] >> shift);
    append_bytes(bytes, static_cast<float>(paint.values[i]));
  }
  for (const Triangle triangle : triangles) append_bytes(bytes += '\3', triangle);
  file.write(bytes);
  file.close();
}

void write_dxf(OutputFile file, std::span<const NamedLoop> loops, std::string_view title) {
  constexpr int millimetres = 4, closed_in_3d = 1 | 8, vertex_in_3d = 32;
  std::string text = fmt::format("{}{}\n", dxf_comment, title);
  const auto out = std::back_inserter(text);
  fmt::format_to(out, "0\nSECTION\n2\nHEADER\n9\n$ACADVER\n1\nAC1009\n9\n$INSUNITS\n70\n{}\n0\nENDSEC\n", millimetres);
  text += "0\nSECTION\n2\nTABLES\n0\nTABLE\n2\nLTYPE\n70\n1\n";
  text += "0\nLTYPE\n2\nCONTINUOUS\n70\n0\n3\nSolid line\n72\n65\n73\n0\n40\n0.0\n0\nENDTAB\n";
  fmt::format_to(out, "0\nTABLE\n2\nLAYER\n70\n{}\n", loops.size());
  for (int colour = 1; const NamedLoop& loop : loops) {
    fmt::format_to(out, "0\nLAYER\n2\n{}\n70\n0\n62\n{}\n6\nCONTINUOUS\n", loop.layer, colour++);
  }
  text += "0\nENDTAB\n0\nENDSEC\n0\nSECTION\n2\nENTITIES\n";
  for (const auto& [layer, points] : loops) {
    fmt::format_to(out, "0\nPOLYLINE\n8\n{}\n66\n1\n10\n0.0\n20\n0.0\n30\n0.0\n70\n{}\n", layer, closed_in_3d);
    for (const auto [x, y, z] : points) {
      fmt::format_to(out, "0\nVERTEX\n8\n{}\n10\n{:.5f}\n20\n{:.5f}\n30\n{:.5f}\n70\n{}\n", layer, x, y, z,
                     vertex_in_3d);
    }
    fmt::format_to(out, "0\nSEQEND\n8\n{}\n", layer);
  }
  text += "0\nENDSEC\n0\nEOF\n";
  file.write(text);
  file.close();
}

bool has_title(const InputFile& file, std::string_view start) {
  const std::string text = file.text(std::ssize(ply_comment) + std::ssize(start));
  return std::ranges::any_of(std::array{std::string_view(), dxf_comment, ply_comment},
                             [&](std::string_view lead) { return text.starts_with(std::string(lead).append(start)); });
}

}  // namespace facewright::io
