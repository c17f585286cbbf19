#include <fmt/core.h>
#include <gmock/gmock.h>

#include <cstring>
#include <iterator>
#include <nlohmann/json.hpp>

#include "tests/cli/process.hpp"
#include "tests/support/made_up_scan.hpp"
#include "tests/support/meshes.hpp"

namespace facewright {
namespace {

using test::MeshEncoding;
using testing::AllOf;
using testing::HasSubstr;
using testing::Not;

/// Each test starts with four scans in scans/, in four formats.
class ScanCommands : public testing::Test {
 protected:
  ScanCommands() {
    add_scan("a", ".ply", MeshEncoding::ply_little, {1, 1});
    add_scan("b", ".obj", MeshEncoding::obj, {1.02, 1});
    add_scan("c", ".STL", MeshEncoding::stl_binary, {1.12, 1.05});
    add_scan("d", ".xyz", MeshEncoding::xyz, {1.14, 1.05});
  }

  void add_scan(const std::string& id, const char* extension, MeshEncoding encoding, test::MadeUpHead head) const {
    scratch.write("scans/" + id + extension, encoded(head.mesh(3), encoding));
    std::string rows = "label,x,y,z\n";
    for (int name = 0; const auto [x, y, z] : head.landmarks()) {
      rows += fmt::format("{},{},{},{}\n", landmark::label(static_cast<landmark::Name>(name++)), x, y, z);
    }
    scratch.write("scans/" + id + ".csv", rows);
  }

  test::Finished run(const std::string& line) const {
    std::istringstream words(line);
    return test::run_facewright(scratch.path(), {std::istream_iterator<std::string>(words), {}});
  }

  std::string text(std::string_view name) const { return test::text_of(scratch / name); }

  test::ScratchFolder scratch;
};

TEST_F(ScanCommands, AssignDrawsTheSystemsLineAndSeatsEachMask) {
  ASSERT_EQ(run("size scans -o system --sizes 2 --line above-chin --no-plugs").status, 0);
  ASSERT_EQ(run("assign system scans -o again --library scans").status, 0);
  EXPECT_EQ(text("again/assignments.csv"), text("system/assignments.csv"));
  EXPECT_THAT(text("again/assignments.csv"), AllOf(HasSubstr(",skin_gap_rms_mm,"), Not(HasSubstr(",\n"))));
  EXPECT_THAT(text("again/library.csv"), HasSubstr("\nc,1,c,"));
}

TEST_F(ScanCommands, AssignSaysWhenDrawnLinesMeetGivenOnes) {
  ASSERT_EQ(run("seal scans -o lines.csv --line above-chin").status, 0);
  ASSERT_EQ(run("size lines.csv -o system --sizes 2 --no-plugs").status, 0);
  EXPECT_THAT(run("assign system scans -o scanned").err, HasSubstr("the sizes come from given lines"));
  const test::Finished traced = run("assign system lines.csv -o traced --library scans --line above-chin");
  EXPECT_THAT(traced.err, AllOf(HasSubstr("plugs come from scans"), Not(HasSubstr("the sizes come from"))));
  EXPECT_THAT(text("traced/library.csv"), HasSubstr("\nc,1,c,"));
}

TEST_F(ScanCommands, SealLeavesATableOfTheSameStemAlone) {
  scratch.write("lines.txt", "traced by hand");
  ASSERT_EQ(run("seal scans -o lines.csv").status, 0);
  EXPECT_EQ(run("seal scans -o lines.txt").status, 2);
  EXPECT_EQ(text("lines.txt"), "traced by hand");
}

TEST_F(ScanCommands, SizeScansAsTheySizeTheLinesDrawnOnThem) {
  ASSERT_EQ(run("seal scans -o lines.csv --threads 1").status, 0);
  ASSERT_EQ(run("size lines.csv -o traced --sizes 2 --components 2").status, 0);
  ASSERT_EQ(run("size scans -o scanned --sizes 2 --components 2").status, 0);
  EXPECT_EQ(text("scanned/seals.csv"), text("lines.csv"));
  EXPECT_EQ(text("scanned/seals.sheet.html"), text("lines.sheet.html"));
  // A scan's row goes on to give its skin gap.
  std::istringstream traced(text("traced/assignments.csv"));
  for (std::string row; std::getline(traced, row);) EXPECT_THAT(text("scanned/assignments.csv"), HasSubstr(row + ","));
  EXPECT_THAT(text("scanned/assignments.csv"), AllOf(HasSubstr("\na,1,"), HasSubstr("\nb,1,"), HasSubstr("\nd,2,")));

  const auto inspected = nlohmann::json::parse(run("inspect scans --face c -o one --json").out);
  EXPECT_EQ(inspected["face"], "c");
  EXPECT_EQ(inspected["scans"]["drawn"], 1);
}

TEST_F(ScanCommands, FindTheSameModesAtScanDensityByEveryRoute) {
  const auto summary = [&](const std::string& line) {
    return nlohmann::json::parse(run(line + " --range 26,19 --json").out);
  };
  const auto sized = summary("size scans -o sized --sizes 2 --components 2 --features form --density 8 --count 3");
  EXPECT_EQ(sized["candidates"][1]["features"], "eigen-inverse");
  const auto inspected = summary("inspect scans --face b -o one --density 8 --count 3")["surface"];
  EXPECT_THAT(text("sized/dense-surfaces.csv"),
              HasSubstr(fmt::format("\nb,{},{}\n", inspected["points"].get<int>(), inspected["sill"].get<double>())));
  summary("modes one/modes.csv -o again --count 3");
  EXPECT_EQ(text("again/eigenvalues.csv"), text("one/eigenvalues.csv"));

  std::array<std::array<double, 6>, 4> saved{};
  const std::string array = text("sized/dense-eigenvalues.npy");
  ASSERT_THAT(array, HasSubstr("(4, 6)"));
  std::memcpy(&saved, &array[array.size() - sizeof saved], sizeof saved);
  EXPECT_NEAR(saved[1].front() / inspected["leading_eigenvalue"].get<double>(), 1, 1e-9);
  EXPECT_NEAR(saved[1].back() / inspected["global_eigenvalue"].get<double>(), 1, 1e-9);
}

TEST_F(ScanCommands, RefuseADensityThatCannotBeMet) {
  EXPECT_THAT(run("size scans -o out --density 0.1").err, HasSubstr("the limit is 50000; try --density 0."));
  EXPECT_THAT(run("inspect scans -o out --density 0.6 --count all").err, HasSubstr("the limit is 10000"));
  EXPECT_THAT(run("size scans/a.csv -o out --density 2").err, HasSubstr("--density is for scans"));
  EXPECT_EQ(run("size scans -o out --density 0").status, 2);
  EXPECT_EQ(run("size scans -o out --count 3").status, 2);
}

TEST_F(ScanCommands, AccountForEveryScan) {
  add_scan("=<img src=x>", ".off", MeshEncoding::off, {});
  add_scan("twice", ".off", MeshEncoding::off, {});
  add_scan("twice", ".obj", MeshEncoding::obj, {});
  add_scan("lost", ".wrl", MeshEncoding::obj, {});
  scratch.write("scans/bare.obj", text("scans/b.obj"));
  scratch.write("scans/a.ply", text("scans/a.ply").substr(0, 1000));
  scratch.write("scans/subjects.csv", "Face;Age;Exclude\nb;30;beard\nc;31;0\nd;32;\n7;33;yes\n");

  const test::Finished finished = run("seal scans -o lines.csv --json");
  EXPECT_EQ(finished.status, 3);
  EXPECT_EQ(nlohmann::json::parse(finished.out)["scans"],
            nlohmann::json({{"drawn", 3}, {"flagged", 0}, {"excluded", 1}, {"set_aside", 4}}));
  EXPECT_THAT(finished.err, HasSubstr("subjects.csv excludes, such as \"7\""));
  EXPECT_THAT(text("lines.rejected.csv"), AllOf(HasSubstr("cut short"), HasSubstr("it has no landmarks"),
                                                HasSubstr("it has landmarks, but no"), HasSubstr("move one away")));
  EXPECT_THAT(text("lines.quality.csv"), AllOf(HasSubstr("\nb,excluded,"), HasSubstr("\n'=<img src=x>,drawn,")));
  EXPECT_THAT(text("lines.sheet.html"),
              AllOf(HasSubstr("=&#60;img src=x&#62;"), Not(HasSubstr("<img")), HasSubstr("base64,/9j/")));
}

TEST_F(ScanCommands, TakeATemplateFromTheScanThatItIsNamedAfter) {
  ASSERT_EQ(run("seal scans/b.obj -o b.line.csv --line above-chin").status, 0);
  std::string points = "x,y,z\n";
  std::istringstream rows(text("b.line.csv"));
  for (std::string row; std::getline(rows, row);) points += row.starts_with("b,seal,") ? row.substr(7) + "\n" : "";
  scratch.write("scans/b_mine.csv", points);
  scratch.write("mine.csv", points);

  ASSERT_EQ(run("seal scans -o first.csv --template b.line.csv").status, 0);
  ASSERT_EQ(run("seal scans -o second.csv --template scans/b_mine.csv").status, 0);
  ASSERT_EQ(run("seal scans -o third.csv --template mine.csv --template-scan scans/b.obj").status, 0);
  ASSERT_EQ(run("seal scans -o built-in.csv").status, 0);
  EXPECT_TRUE(text("first.csv") == text("second.csv") && text("first.csv") == text("third.csv"));
  EXPECT_FALSE(text("first.csv") == text("built-in.csv"));
  EXPECT_THAT(run("seal scans -o fourth.csv --template mine.csv").err, HasSubstr("--template-scan"));
}

TEST_F(ScanCommands, RefuseWithoutTouchingAnyFile) {
  scratch.write("scans/traced.csv", "face,part,x,y,z\n");
  const auto before = test::contents_of(scratch / "scans");
  for (const auto& [line, cause] : {std::pair{"seal scans -o scans/a.csv", "would replace the input"},
                                    {"seal scans -o scans/lines.csv --units cm", "give --units mm"},
                                    {"seal scans -o scans/traced.csv", "not from an earlier run"},
                                    {"seal scans/a.csv -o scans/lines.csv", "holds no scans"},
                                    {"inspect scans --face e -o out", "no scan with the ID \"e\""}}) {
    const test::Finished finished = run(line);
    EXPECT_EQ(finished.status, 2) << line;
    EXPECT_THAT(finished.err, HasSubstr(cause));
  }
  EXPECT_TRUE(test::contents_of(scratch / "scans") == before);
}

TEST_F(ScanCommands, InfoSaysWhatAFileHolds) {
  const auto mesh = nlohmann::json::parse(run("info scans/c.STL --json").out);
  EXPECT_EQ(mesh["vertices"], 53 * 53);
  EXPECT_EQ(mesh["triangles"], 2 * 52 * 52);
  EXPECT_EQ(mesh["likely_units"], "mm");
  EXPECT_EQ(mesh["defects"]["open_edges"], 4 * 52);
  scratch.write("small.xyz", "0 0 0\n0.25 0.125 0\n");
  EXPECT_THAT(run("info small.xyz").out,
              AllOf(HasSubstr("[0.25,0.125,0.0]"), testing::ContainsRegex("likely_units +m\n")));
  EXPECT_EQ(nlohmann::json::parse(run("info scans/a.csv --json").out)["landmarks"], 9);
}

}  // namespace
}  // namespace facewright
