#include <gmock/gmock.h>

#include <iterator>

#include "facewright/closest_points.hpp"
#include "facewright/model_jobs.hpp"
#include "facewright/scan_io.hpp"
#include "host/io/npz.hpp"
#include "tests/cli/process.hpp"
#include "tests/model/made_up_people.hpp"
#include "tests/support/backends.hpp"
#include "tests/support/meshes.hpp"
#include "tests/support/shared_data.hpp"

namespace facewright {
namespace {

using testing::AllOf;
using testing::HasSubstr;
using testing::Not;
using testing::StartsWith;

class ModelCommands : public testing::Test {
 protected:
  /// Twelve scans in scans/, whose ages follow their sizes, and their model in model/.
  void make_model(const std::string& options = "") const {
    std::string subjects = "Face;Name;Age;Sex\r\n";
    for (std::size_t i = 0; i < people.ids.size(); ++i) {
      std::string rows = "label,x,y,z\n";
      for (int name = 0; const auto [x, y, z] : people.scans[i].landmarks)
        rows += fmt::format("{},{},{},{}\n", landmark::label(static_cast<landmark::Name>(name++)), x, y, z);
      scratch.write("scans/" + people.ids[i] + ".csv", rows);
      scratch.write("scans/" + people.ids[i] + ".ply", encoded(people.scans[i].mesh, test::MeshEncoding::ply_little));
      const auto rank = std::ranges::count_if(people.sizes, [&](double size) { return size < people.sizes[i]; });
      subjects += fmt::format("{};private;{:.0f},5;{}\r\n", people.ids[i], 100 * people.sizes[i] - 65,
                              rank % 2 == 0 ? "F" : "../M");
    }
    scratch.write("scans/subjects.csv", subjects);
    ASSERT_EQ(run("model scans -o model " + options).status, 0);
  }

  test::Finished run(const std::string& line) const {
    std::istringstream words(line);
    return test::run_facewright(scratch.path(), {std::istream_iterator<std::string>(words), {}});
  }
  std::string text(std::string_view name) const { return test::text_of(scratch / name); }
  Mesh mesh(std::string_view name) const { return read_mesh(test::cpu(), scratch / name).mesh; }
  double extent(std::string_view name) const {
    const Box box = bounding_box(mesh(name).vertices);
    return box.high.y - box.low.y;
  }

  test::ScratchFolder scratch;
  test::MadeUpPeople people{12, 6};
};

TEST_F(ModelCommands, ModelProjectAndMorph) {
  make_model("--save-meshes --base p003.ply --memory 1M");
  EXPECT_THAT(text("model/variance.csv"), StartsWith("mode,variance,share\n1,"));
  EXPECT_THAT(text("model/subjects.csv"), AllOf(StartsWith("face,age,sex\n"), Not(HasSubstr("private"))));
  EXPECT_EQ(read_model(scratch / "model").reference.base_face, "p003");
  for (const SurfacePoint& found :
       Bvh(test::cpu(), people.scans[5].mesh).closest_points(mesh("model/meshes/p005.ply").vertices))
    ASSERT_LT(found.distance, 1e-4);

  ASSERT_EQ(run("project model scans -o again").status, 0);
  EXPECT_EQ(text("again/scores.csv"), text("model/scores.csv"));
  ASSERT_EQ(run("morph model -o face.ply").status, 0);
  EXPECT_EQ(mesh("face.ply").vertices, mesh("model/mean.ply").vertices);
  ASSERT_EQ(run("morph model -o face.ply --mode 1 --sd -3").status, 0);
  EXPECT_LT(extent("face.ply"), 0.8 * extent("model/mean.ply"));
  EXPECT_THAT(run("morph model -o scans/p000.ply").err, HasSubstr("not from an earlier run of morph"));
  EXPECT_EQ(run("morph model -o face.ply --mode 99").status, 2);
}

TEST_F(ModelCommands, GrowthAndPrediction) {
  make_model();
  ASSERT_EQ(run("growth model -o out --ages 20,30 --resamples 200 --permutations 200").status, 0);
  EXPECT_THAT(text("out/trajectories.csv"),
              AllOf(StartsWith("group,age,t,pc1"), HasSubstr("\nF,20,"), Not(HasSubstr("\nF,25,"))));
  // Size is (age + 64.5) / 100.
  EXPECT_NEAR(extent("out/faces/F-30.ply") / extent("out/faces/F-20.ply"), 94.5 / 84.5, 0.04);
  EXPECT_TRUE(exists(scratch / "out/faces/%2E.%2FM-20.ply"));

  ASSERT_EQ(run("predict model scans/p000.ply -o aged --age 20 --group f --to 20,30").status, 0);
  EXPECT_NEAR(extent("aged/aged/p000-20.ply"), extent("aged/differences/p000.ply"), 1e-3);
  EXPECT_NEAR(extent("aged/aged/p000-30.ply") / extent("aged/aged/p000-20.ply"), 1.12, 0.06);
  EXPECT_THAT(run("predict model scans/p000.ply -o aged --age 20 --group F --to 90").err,
              HasSubstr("reaches only ages"));
}

TEST_F(ModelCommands, ADamagedOrNewerModelIsRefusedByName) {
  make_model();
  const std::string whole = text("model/model.npz");
  std::string changed = whole;
  changed[whole.size() / 3] ^= 1;
  for (const std::string& bytes : {whole.substr(0, whole.size() / 2), changed, std::string("text")}) {
    scratch.write("bad.npz", bytes);
    const test::Finished finished = run("morph bad.npz -o face.ply");
    EXPECT_EQ(finished.status, 2);
    EXPECT_THAT(finished.err, HasSubstr("bad.npz: the model is damaged"));
  }
  io::NpzWriter newer({scratch / "newer.npz", "newer.npz"});
  newer.add<std::int32_t>("format_version", {}, std::array{model_format_version + 1});
  newer.close();
  EXPECT_THAT(run("morph newer.npz -o face.ply").err, HasSubstr("from a newer Facewright"));
}

TEST(SavedModel, FormatOneOpensWhole) {
  const ShapeModel model = read_model(FACEWRIGHT_SOURCE_DIR "/tests/model/format-1.npz");
  const test::MadeUpPeople people(4, 9);
  EXPECT_EQ(model.faces, people.ids);
  EXPECT_LT(test::relative_error(project(test::cpu(), model, people.set()).scores.values, model.scores.values), 1e-6);
}

TEST_F(ModelCommands, RowsWithNoAgeOrGroupAreSetAside) {
  std::string rows = "id,Years,Gender,height\n";
  for (int i = 0; i < 40; ++i) rows += fmt::format("p{},{},{},{}\n", i, i, i % 2 == 0 ? "F" : "M", 50 + 2 * i);
  scratch.write("t.csv", rows + "a,,F,60\nb,-1,F,60\nc,9,,60\nd,9,X,60\n");
  const test::Finished finished = run("growth t.csv -o out --age years --columns height --ages 20");
  EXPECT_EQ(finished.status, 3);
  EXPECT_THAT(text("out/rejected.csv"), AllOf(HasSubstr("years is missing"), HasSubstr("below 0"),
                                              HasSubstr("gender is missing"), HasSubstr("only one person")));
  EXPECT_THAT(text("out/trajectories.csv"), testing::ContainsRegex("\nF,20,[0-9.]+,(90|89.99999)"));
  scratch.write("t.csv", rows + "a,999,F,60\n");
  EXPECT_THAT(run("growth t.csv -o out --age years --columns height").err, HasSubstr("--missing=999"));
}

using PublishedGrowth = test::SharedDataTest;

// The composites share one vertex order, which the model is not told.
TEST_F(PublishedGrowth, LargeCompositesCorrespondAsTheirMakersHadThem) {
  const Executor executor = test::cpu();
  const ScanSet scans = open_scans(executor, data("scans/composites"));
  const Reference reference = choose_reference(executor, scans, {"f26"});
  const LandmarkedScan base = scans.read(executor, 1), other = scans.read(executor, 9);
  const auto on_base =
      Bvh(executor, Mesh{base.mesh.vertices}).closest_points(correspond(executor, reference, base).points);
  const Correspondence found = correspond(executor, reference, other);
  double total = 0, count = 0;
  for (std::size_t i = 0; i < on_base.size(); ++i) {
    if (reference.central[i] != 0)
      total += kernels::norm(kernels::operator-(found.points[i], other.mesh.vertices[on_base[i].triangle])), ++count;
  }
  RecordProperty("mean_mm", std::to_string(total / count));
  EXPECT_LT(total / count, 2);
}

TEST_F(PublishedGrowth, SoldiersEarsGrowAndMensAreLonger) {
  const test::ScratchFolder scratch;
  const Growth growth =
      run_growth({data("surveys/ANSUR_II_FEMALE_Public.csv"), scratch / "out"},
                 {{{.width = 8}, {22, 45}, 200, 200}, {}, {"earlength"}, {data("surveys/ANSUR_II_MALE_Public.csv")}})
          .growth;
  ASSERT_EQ(growth.trajectories.size(), 2);
  EXPECT_EQ(growth.trajectories[0].people + growth.trajectories[1].people, 6068);
  for (const Trajectory& trajectory : growth.trajectories)
    EXPECT_GT(trajectory.points.back().values[0], trajectory.points[0].values[0] + 2);
  EXPECT_LT(growth.distances.at(0).p_value, 0.01);
}

}  // namespace
}  // namespace facewright
