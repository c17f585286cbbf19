#include <fmt/core.h>
#include <gmock/gmock.h>

#include <iterator>
#include <nlohmann/json.hpp>

#include "facewright/closest_points.hpp"
#include "facewright/scan_io.hpp"
#include "tests/cli/process.hpp"
#include "tests/support/made_up_scan.hpp"
#include "tests/support/meshes.hpp"
#include "tests/support/solids.hpp"

namespace facewright {
namespace {

using testing::ElementsAre;
using testing::HasSubstr;
using testing::Key;

/// Each test starts with the thesis's face 0002 in face.csv.
class PlugCommands : public testing::Test {
 protected:
  PlugCommands() { scratch.write("face.csv", test::text_of(FACEWRIGHT_SOURCE_DIR "/datasets/face-0002-raw.csv")); }

  test::Finished run(const std::string& line) const {
    std::istringstream words(line);
    return test::run_facewright(scratch.path(), {std::istream_iterator<std::string>(words), {}});
  }

  nlohmann::json summary_of(const std::string& line) const {
    const test::Finished finished = run(line + " --json");
    EXPECT_EQ(finished.status, 0) << finished.err;
    return nlohmann::json::parse(finished.out);
  }

  void expect_refused(const std::string& line, const char* cause) const {
    const auto before = test::contents_of(scratch.path());
    const test::Finished finished = run(line);
    EXPECT_EQ(finished.status, 2) << line;
    EXPECT_THAT(finished.err, HasSubstr(cause));
    EXPECT_TRUE(test::contents_of(scratch.path()) == before) << line;
  }

  Mesh mesh_in(std::string_view name) const { return read_mesh(cpu, scratch / name).mesh; }
  std::string text(std::string_view name) const { return test::text_of(scratch / name); }

  /// The closed 3D polylines of a DXF file, by layer.
  std::map<std::string, std::vector<Point>> curves_in(std::string_view name) const {
    std::map<std::string, std::vector<Point>> curves;
    std::map<std::string, std::string> entity;
    std::istringstream lines(text(name));
    for (std::string code, value; std::getline(lines, code) && std::getline(lines, value); entity[code] = value) {
      if (code != "0") continue;
      if (entity["0"] == "POLYLINE" && entity["70"] == "9") curves[entity["8"]];
      if (entity["0"] != "VERTEX") continue;
      curves.at(entity["8"]).push_back({std::stod(entity["10"]), std::stod(entity["20"]), std::stod(entity["30"])});
    }
    return curves;
  }

  double furthest_from(const Mesh& mesh, std::span<const Point> points) const {
    return std::ranges::max(Bvh(cpu, mesh).closest_points(points), {}, &SurfacePoint::distance).distance;
  }

  const Executor cpu{{.device = Device::cpu, .threads = 1}};
  test::ScratchFolder scratch;
};

TEST_F(PlugCommands, PlugWritesASolidAndItsCurvesAndStatesTheScale) {
  const nlohmann::json summary = summary_of("plug face.csv -o made/a.stl --shrinkage 6");
  const Mesh mesh = mesh_in("made/a.stl");
  EXPECT_EQ(test::solid_fault(mesh), "");
  EXPECT_NEAR(summary["volume_mm3"], test::volume_of(mesh), 1e-3);
  EXPECT_EQ(summary["face"], "0002");
  EXPECT_DOUBLE_EQ(summary["scale"], 1 / 0.94);
  EXPECT_THAT(text("made/a.stl").substr(0, 80), HasSubstr("units mm; scale 1.0638"));
  EXPECT_THAT(text("made/a.dxf").substr(0, 200),
              testing::AllOf(HasSubstr("scale 1.0638"), HasSubstr("$INSUNITS\n70\n4\n")));
  const auto curves = curves_in("made/a.dxf");
  EXPECT_THAT(curves, ElementsAre(Key("INNER"), Key("OUTER"), Key("SEAL")));
  for (const auto& [layer, points] : curves) EXPECT_LT(furthest_from(mesh, points), 1e-4) << layer;

  EXPECT_THAT(run("plug face.csv -o made/a.stl").out, HasSubstr("1.0000 (true size)"));
  EXPECT_THAT(text("made/a.stl").substr(0, 80), HasSubstr("scale 1.0000"));
}

TEST_F(PlugCommands, PlugReplacesNothingButAnEarlierPlug) {
  scratch.write("mine.stl", "solid mine");
  scratch.write("drawing.dxf", "999\nmine");
  expect_refused("plug face.csv -o mine.stl", "mine.stl is not an earlier plug");
  expect_refused("plug face.csv -o drawing.stl", "drawing.dxf is not an earlier plug");
  expect_refused("plug face.csv -o face.csv", "must end in .stl");
  expect_refused("plug face.csv -o a.stl --face 7", "no face 7");
  expect_refused("plug face.csv -o a.stl --line above-chin", "are for scans");
  expect_refused("plug face.csv -o a.stl --shell-depth 20",
                 "face 0002 (face.csv, line 2): no plug: a shell depth of 20");
}

TEST_F(PlugCommands, ShellSectionsComeFromATable) {
  scratch.write("shell.csv",
                "Our shell\nZ;section;x;y\n"
                "20,5;valve;20;0\n20,5;valve;0;20\n20,5;valve;-20;0\n20,5;valve;0;-20\n20,5;valve;20;0\n"
                "0;base;60;0\n0;base;0;-45\n0;base;-60;0\n0;base;0;45\n");
  const double top = summary_of("plug face.csv -o a.stl --shell shell.csv")["shell_depth_mm"];
  const std::vector<Point> wanted = {{0, 20, top}, {60, 0, top - 20.5}, {0, -45, top - 20.5}};
  EXPECT_LT(furthest_from(mesh_in("a.stl"), wanted), 0.05);

  const auto expect_bad_table = [&](const std::string& rows, const char* cause) {
    scratch.write("shell.csv", "section,x,y,z\n" + rows);
    expect_refused("plug face.csv -o a.stl --shell shell.csv", cause);
  };
  expect_bad_table("a,9,0,0\na,0,wide,0\n", "shell.csv, line 3");
  expect_bad_table("a,9,0,0\na,0,9,5\n", "not level");
  expect_bad_table("a,9,0,0\na,0,9,0\n", "shell.csv: the number of points");
}

TEST_F(PlugCommands, SizeWritesOneForEachPrototypeAndLeavesNoStaleOnes) {
  const std::string demo = "demo -o out --count 12 --features length-width --restarts 2";
  EXPECT_EQ(summary_of(demo + " --sizes 2")["plugs"][1]["stl"], "plugs/size-2.stl");
  const Population prototypes = read_population(cpu, scratch / "out/prototypes.csv");
  EXPECT_LT(furthest_from(mesh_in("out/plugs/size-2.stl"), prototypes.seal(prototypes.faces[1])), 0.13);
  EXPECT_GT(furthest_from(mesh_in("out/plugs/size-1.stl"), prototypes.seal(prototypes.faces[1])), 1);

  scratch.write("out/plugs/size-1.gcode", "mine");
  summary_of(demo + " --sizes 1 --prototype face");
  EXPECT_THAT(test::contents_of(scratch / "out/plugs"),
              ElementsAre(Key("size-1.dxf"), Key("size-1.gcode"), Key("size-1.stl")));
  scratch.write("out/plugs/size-9.stl", "mine");
  expect_refused(demo, "size-9.stl is not a result of an earlier run");
  EXPECT_FALSE(summary_of(demo + " --sizes 1 --no-plugs").contains("plugs"));
  EXPECT_THAT(test::contents_of(scratch / "out/plugs"), ElementsAre(Key("size-1.gcode"), Key("size-9.stl")));
}

TEST_F(PlugCommands, SizeKeepsItsTablesWhenNoPlugCanBeMade) {
  const std::string rows = text("face.csv");
  scratch.write("bare.csv", rows.substr(0, rows.find("0002,delineator")));
  const nlohmann::json summary = summary_of("size bare.csv -o out --sizes 1 --features length-width");
  EXPECT_THAT(summary["plugs"][0]["reason"].get<std::string>(), HasSubstr("14 standard delineators"));
  EXPECT_THAT(summary["notes"].dump(), HasSubstr("no plug for size 1: "));
  EXPECT_THAT(text("out/sizes.csv"), HasSubstr("0002"));
  EXPECT_FALSE(std::filesystem::exists(scratch / "out/plugs"));
}

TEST_F(PlugCommands, ScansGiveTheirSkinToPlugsInEitherCommand) {
  const test::MadeUpHead head;
  scratch.write("scans/=1+1.ply", encoded(head.mesh(3), test::MeshEncoding::ply_little));
  std::string rows;
  for (const auto [x, y, z] : head.landmarks()) rows += fmt::format("{},{},{}\n", x, y, z);
  scratch.write("scans/=1+1.csv", rows);

  const nlohmann::json summary = summary_of("plug scans --face =1+1 -o a.stl");
  const auto axis = [&](const char* name) { return summary["frame"][name].get<std::array<double, 3>>(); };
  const auto off_scan = [&](std::vector<Point> points) {
    for (Point& p : points) {
      const auto along = [&](int k) {
        return axis("origin")[k] + p.x * axis("x")[k] + p.y * axis("y")[k] + p.z * axis("z")[k];
      };
      p = {along(0), along(1), along(2)};
    }
    return furthest_from(head.mesh(3), points);
  };
  EXPECT_LT(off_scan(curves_in("a.dxf")["OUTER"]), 0.2);

  EXPECT_EQ(summary_of("size scans -o out --sizes 1 --features length-width --thesis")["plugs"][0]["scanned_percent"],
            100);
}

}  // namespace
}  // namespace facewright
