#include <gmock/gmock.h>

#include <cmath>

#include "facewright/error.hpp"
#include "facewright/scan_io.hpp"
#include "tests/io/scratch_folder.hpp"
#include "tests/support/backends.hpp"
#include "tests/support/meshes.hpp"
#include "tests/support/shared_data.hpp"

namespace facewright {
namespace {

using test::MeshEncoding;
using testing::AllOf;
using testing::ElementsAre;
using testing::HasSubstr;
using namespace std::string_literals;

class ReadMesh : public testing::Test {
 protected:
  MeshFile read(const std::string& name, const std::string& bytes, Units units = Units::mm) const {
    return read_mesh(test::cpu(), scratch.write(name, bytes), units);
  }

  void expect_refused(const std::string& name, const std::string& bytes, const char* cause) const {
    EXPECT_THAT([&] { read(name, bytes); },
                testing::ThrowsMessage<InputError>(AllOf(HasSubstr(name), HasSubstr(cause))));
  }

  test::ScratchFolder scratch;
};

/// Floats hold its coordinates exactly.
Mesh terraces(int side) {
  return test::grid_mesh(side, side, [](int i, int j) { return Point{i * 0.125, -j * 1.5, (i * j % 7) * 0.0625}; });
}

std::vector<Point> corners_of(const Mesh& mesh) {
  std::vector<Point> corners;
  for (const auto [a, b, c] : mesh.triangles) {
    corners.insert(corners.end(), {mesh.vertices[a], mesh.vertices[b], mesh.vertices[c]});
  }
  return corners;
}

TEST_F(ReadMesh, GivesTheSameMeshFromEveryFormatAcrossBlocks) {
  const Mesh mesh = terraces(160);
  for (const auto& [name, encoding] : {std::pair{"a.ply", MeshEncoding::ply_text},
                                       {"b.ply", MeshEncoding::ply_little},
                                       {"c.PLY", MeshEncoding::ply_big},
                                       {"d.obj", MeshEncoding::obj},
                                       {"e.obj", MeshEncoding::obj_backwards},
                                       {"f.off", MeshEncoding::off}}) {
    const Mesh found = read(name, encoded(mesh, encoding)).mesh;
    EXPECT_TRUE(found.vertices == mesh.vertices && found.triangles == mesh.triangles) << name;
  }
  for (const MeshEncoding encoding : {MeshEncoding::stl_text, MeshEncoding::stl_binary}) {
    const Mesh found = read("g.stl", encoded(mesh, encoding)).mesh;
    EXPECT_EQ(found.vertices.size(), mesh.vertices.size());
    EXPECT_TRUE(corners_of(found) == corners_of(mesh));
  }
  EXPECT_TRUE(read("h.xyz", encoded(mesh, MeshEncoding::xyz)).mesh.vertices == mesh.vertices);
}

TEST_F(ReadMesh, TakesObjAsExportersWriteIt) {
  const MeshFile file = read("a.obj",
                             "\xEF\xBB\xBFv 0 0 0 1\r\n# SPACE=RAS, from C:\\scans\\\r\nmtllib gone.mtl\r\n"
                             "v\t+1 0 0 0.5 0.5 0.5\r\nvt 0 0\r\nvn 0 0 1\r\n  v 1 .2e+001 0\r\nv 0 2 0 # last\r\n"
                             "f 1/1/1 2//1 \\\r\n -2/1 -1",
                             Units::cm);
  EXPECT_THAT(file.mesh.vertices, ElementsAre(Point{0, 0, 0}, Point{10, 0, 0}, Point{10, 20, 0}, Point{0, 20, 0}));
  EXPECT_THAT(file.mesh.triangles, ElementsAre(Triangle{0, 1, 2}, Triangle{0, 2, 3}));
  EXPECT_EQ(file.polygons, 1);
  EXPECT_EQ(file.space, Space::ras);
}

TEST_F(ReadMesh, CutsAConcavePolygonWithinItsOutline) {
  // An L of area 3, from a corner that cannot see all the others.
  const Mesh mesh = read("a.off", "OFF 6 1 0\n2 0 0\n2 1 0\n1 1 0\n1 2 0\n0 2 0\n0 0 0\n6 0 1 2 3 4 5\n").mesh;
  double area = 0;
  for (const auto [i, j, k] : mesh.triangles) {
    const Point a = mesh.vertices[i], b = mesh.vertices[j], c = mesh.vertices[k];
    area += std::abs((b.x - a.x) * (c.y - a.y) - (b.y - a.y) * (c.x - a.x)) / 2;
  }
  EXPECT_EQ(area, 3);
}

TEST_F(ReadMesh, TakesBinaryPlyWithMixedPolygonsAndOtherProperties) {
  const MeshFile file = read("a.ply",
                             "ply\r\nformat binary_little_endian 1.0\r\nelement vertex 4\r\nproperty uchar red\r\n"
                             "property char z\r\nproperty uchar y\r\nproperty uchar x\r\nelement face 2\r\n"
                             "property list uchar uchar vertex_index\r\nproperty uchar flag\r\nelement camera 1\r\n"
                             "property short id\r\nend_header\r\n"
                             "\n\xFF\0\0\n\xFF\0\1\n\xFF\1\1\n\xFF\1\0\3\2\1\0\7\4\0\1\2\3\7\0\0"s);
  EXPECT_THAT(file.mesh.vertices, ElementsAre(Point{0, 0, -1}, Point{1, 0, -1}, Point{1, 1, -1}, Point{0, 1, -1}));
  EXPECT_THAT(file.mesh.triangles, ElementsAre(Triangle{2, 1, 0}, Triangle{0, 1, 2}, Triangle{0, 2, 3}));
  EXPECT_EQ(file.polygons, 2);
}

TEST_F(ReadMesh, TakesCloudsWithTitlesNormalsAndDecimalCommas) {
  for (const char* text :
       {"2\n1.5 2 3 0 0 1\n# a remark\n4 5 6.25 0 0 1\n", "X;Y;Z\r\n1,5;2;3\r\n4;5;6,25", "1.5, 2, 3\n4, 5, 6.25\n"}) {
    EXPECT_THAT(read("a.xyz", text).mesh.vertices, ElementsAre(Point{1.5, 2, 3}, Point{4, 5, 6.25})) << text;
  }
}

TEST_F(ReadMesh, TakesTheColumnsOfACloudThatItsHeaderNames) {
  for (const char* text : {"id,x,y,z,note\n7,1,2,3\n", "id\tside\tx\ty\tz\tnote\n7\t\t1\t2\t3\tleft cheek\n",
                           "a,b,c,x,y,z\np,q,r,1,2,3\n", "# x y z intensity\n1 2 3 9\n", "# x y z\n1 2 3 9\n",
                           "# id x y z\n7 1 2 3\n", "# x,y,z\n1 2 3\n", "//X,Y,Z,R\n1,2,3,9\n"}) {
    EXPECT_THAT(read("a.xyz", text).mesh.vertices, ElementsAre(Point{1, 2, 3})) << text;
  }
}

TEST_F(ReadMesh, NamesTheCauseOfEachFault) {
  const Mesh mesh = terraces(3);
  const auto cut = [&](MeshEncoding encoding, std::size_t bytes) {
    const std::string whole = encoded(mesh, encoding);
    return whole.substr(0, whole.size() - bytes);
  };
  expect_refused("a.ply", cut(MeshEncoding::ply_little, 1), "cut short");
  expect_refused("a.ply", cut(MeshEncoding::ply_text, 8), "cut short");
  expect_refused("a.off", cut(MeshEncoding::off, 3), "line 19: the line ends where a whole number is due");
  expect_refused("a.off", cut(MeshEncoding::off, 0) + "3 0 1 2\n", "line 20: there are more lines");
  expect_refused("a.stl", cut(MeshEncoding::stl_binary, 50), "promises 8 triangles");
  expect_refused("a.stl", cut(MeshEncoding::stl_text, 27), "cut short");
  expect_refused("a.ply",
                 "ply\nformat binary_big_endian 1.0\nelement vertex 5000001\nproperty float x\nproperty float "
                 "y\nproperty float z\nend_header\n",
                 "limit of 5000000");
  expect_refused("a.ply", "ply\nformat ascii 1.0\nelement vertex 1\nproperty float x\nend_header\n1\n", "x, y and z");
  expect_refused("a.obj", "v 0 0 0\r\nv 1,5 0 0\r\n", "line 2: \"1,5\" is not a finite number");
  expect_refused("a.obj", "v 0 0 nan\n", "line 1: \"nan\" is not a finite number");
  expect_refused("a.obj", "v 0 0 0\nv 1 0 0\nf 1 2 3\n", "not among the 2 given");
  expect_refused("a.obj", "v 0 0 0\nv 1 0 0\nf -1 -2 -3\n", "not among the 2 given");
  expect_refused("a.obj", "<html>Not found</html>\n", "no vertices");
  expect_refused("a.xyz", "1 2 3\n4 5\n", "line 2: z is missing");
  expect_refused("a.stl", "", "empty");
  expect_refused("a.wrl", "#VRML", ".ply, .obj");
}

TEST(MeshDefects, AreEachCounted) {
  Mesh mesh = test::grid_mesh(9, 9, [](int i, int j) { return Point{1.0 * i, 1.0 * j, i == 6 && j == 6 ? 5.0 : 0}; });
  mesh.triangles.erase(mesh.triangles.begin() + 36);  // A hole, well inside
  mesh.vertices.push_back(mesh.vertices[0]);
  mesh.triangles.push_back({0, 0, 1});
  mesh.triangles.push_back(mesh.triangles[25]);
  const MeshDefects defects = find_defects(mesh);
  EXPECT_EQ(defects.repeated_vertices, 1);
  EXPECT_EQ(defects.unused_vertices, 1);
  EXPECT_EQ(defects.zero_area_triangles, 1);
  EXPECT_EQ(defects.open_edges, 4 * 8 + 3);
  EXPECT_EQ(defects.rims, 2);
  EXPECT_EQ(defects.non_manifold_edges, 3);
  EXPECT_EQ(defects.spikes, 1);
}

using SampleMeshes = test::SharedDataTest;

TEST_F(SampleMeshes, HaveTheirPublishedCounts) {
  std::ifstream table(data("meshes/expected.csv"));
  std::string file, source, vertices, polygons;
  std::getline(table, file);
  int checked = 0;
  for (; std::getline(table, file, ',') && std::getline(table, source, ',') && std::getline(table, vertices, ',') &&
         std::getline(table, polygons);
       ++checked) {
    const MeshFile read = read_mesh(test::cpu(), data("meshes") / file);
    EXPECT_EQ(read.polygons, std::stol(polygons)) << file;
    if (vertices.empty()) continue;
    EXPECT_EQ(std::ssize(read.mesh.vertices), std::stol(vertices)) << file;
  }
  EXPECT_GE(checked, 30);
}

}  // namespace
}  // namespace facewright
