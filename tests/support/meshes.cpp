#include "tests/support/meshes.hpp"

#include <fmt/core.h>

#include <algorithm>

namespace facewright::test {
namespace {

template <class T>
void append_bytes(std::string& bytes, T value, bool big_endian = false) {
  bytes.append(reinterpret_cast<const char*>(&value), sizeof value);
  if (big_endian) std::reverse(bytes.end() - sizeof value, bytes.end());
}

void append_floats(std::string& bytes, Point point, bool big_endian = false) {
  for (const double value : {point.x, point.y, point.z}) append_bytes(bytes, static_cast<float>(value), big_endian);
}

std::string vertex_lines(const Mesh& mesh, const char* keyword) {
  std::string text;
  for (const auto [x, y, z] : mesh.vertices) text += fmt::format("{}{} {} {}\n", keyword, x, y, z);
  return text;
}

std::string face_lines(const Mesh& mesh, const char* keyword, Index shift) {
  std::string text;
  for (const auto [a, b, c] : mesh.triangles)
    text += fmt::format("{} {} {} {}\n", keyword, a + shift, b + shift, c + shift);
  return text;
}

std::string ply_header(const Mesh& mesh, const char* format) {
  return fmt::format(
      "ply\nformat {} 1.0\nelement vertex {}\nproperty float x\nproperty float y\nproperty float z\n"
      "element face {}\nproperty list uchar int vertex_indices\nend_header\n",
      format, mesh.vertices.size(), mesh.triangles.size());
}

std::string binary_ply(const Mesh& mesh, bool big_endian) {
  std::string bytes = ply_header(mesh, big_endian ? "binary_big_endian" : "binary_little_endian");
  for (const Point vertex : mesh.vertices) append_floats(bytes, vertex, big_endian);
  for (const auto [a, b, c] : mesh.triangles) {
    bytes += '\3';
    for (const std::int32_t corner : {a, b, c}) append_bytes(bytes, corner, big_endian);
  }
  return bytes;
}

std::string text_stl(const Mesh& mesh) {
  std::string text = "solid made-up\n";
  for (const auto [a, b, c] : mesh.triangles) {
    const Mesh facet{{mesh.vertices[a], mesh.vertices[b], mesh.vertices[c]}};
    text += "facet normal 0 0 0\n outer loop\n" + vertex_lines(facet, "  vertex ") + " endloop\nendfacet\n";
  }
  return text + "endsolid\n";
}

std::string binary_stl(const Mesh& mesh) {
  std::string bytes = fmt::format("{:80}", "solid, as some binary files begin");
  append_bytes(bytes, static_cast<std::uint32_t>(mesh.triangles.size()));
  for (const auto [a, b, c] : mesh.triangles) {
    for (const Point point : {Point{}, mesh.vertices[a], mesh.vertices[b], mesh.vertices[c]})
      append_floats(bytes, point);
    bytes.append(2, '\0');
  }
  return bytes;
}

}  // namespace

Mesh grid_mesh(int rows, int columns, const std::function<Point(int, int)>& at) {
  Mesh mesh;
  for (int i = 0; i < rows; ++i) {
    for (int j = 0; j < columns; ++j) {
      const int here = i * columns + j;
      mesh.vertices.push_back(at(i, j));
      if (i == 0 || j == 0) continue;
      mesh.triangles.push_back({here - columns - 1, here - 1, here});
      mesh.triangles.push_back({here - columns - 1, here, here - columns});
    }
  }
  return mesh;
}

std::string encoded(const Mesh& mesh, MeshEncoding encoding) {
  switch (encoding) {
    case MeshEncoding::ply_text: return ply_header(mesh, "ascii") + vertex_lines(mesh, "") + face_lines(mesh, "3", 0);
    case MeshEncoding::ply_little: return binary_ply(mesh, false);
    case MeshEncoding::ply_big: return binary_ply(mesh, true);
    case MeshEncoding::obj: return vertex_lines(mesh, "v ") + face_lines(mesh, "f", 1);
    case MeshEncoding::obj_backwards:
      return vertex_lines(mesh, "v ") + face_lines(mesh, "f", -std::ssize(mesh.vertices));
    case MeshEncoding::stl_text: return text_stl(mesh);
    case MeshEncoding::stl_binary: return binary_stl(mesh);
    case MeshEncoding::off:
      return fmt::format("OFF\n{} {} 0\n", mesh.vertices.size(), mesh.triangles.size()) + vertex_lines(mesh, "") +
             face_lines(mesh, "3", 0);
    case MeshEncoding::xyz: break;
  }
  return vertex_lines(mesh, "");
}

}  // namespace facewright::test
