#include <gmock/gmock.h>

#include <algorithm>
#include <iterator>
#include <nlohmann/json.hpp>

#include "facewright/array.hpp"
#include "tests/cli/process.hpp"

namespace facewright {
namespace {

using nlohmann::json;
using test::contents_of;
using test::Finished;
using testing::AllOf;
using testing::ContainsRegex;
using testing::ElementsAre;
using testing::EndsWith;
using testing::HasSubstr;
using testing::Key;
using testing::Not;
using testing::StartsWith;

Index count_lines(const std::string& text) { return std::ranges::count(text, '\n'); }

/// Each test starts in a folder of its own, with 60 faces in crew.csv.
class Commands : public testing::Test {
 protected:
  void SetUp() override { ASSERT_EQ(run("synth --count 60 -o crew.csv").status, 0); }

  Finished run(const std::string& line, test::Setting setting = {}) const {
    // These tests are about the command, so they spare it the full search.
    const bool searches = (line.starts_with("size ") || line.starts_with("demo ")) && !line.contains("--restarts");
    std::istringstream words(searches ? line + " --restarts 4" : line);
    return test::run_facewright(scratch.path(), {std::istream_iterator<std::string>(words), {}}, setting);
  }

  json summary_of(const std::string& line) const {
    const Finished finished = run(line + " --json");
    EXPECT_EQ(finished.status, 0) << finished.err;
    return json::parse(finished.out);
  }

  void expect_refused(const std::string& line, const char* cause) const {
    const Finished finished = run(line);
    EXPECT_EQ(finished.status, 2) << line;
    EXPECT_THAT(finished.err, HasSubstr(cause)) << line;
    EXPECT_EQ(finished.out, "") << line;
  }

  std::string text(std::string_view name) const { return test::text_of(scratch / name); }

  test::ScratchFolder scratch;
};

TEST_F(Commands, SizeWritesTheDocumentedFiles) {
  const Finished finished = run("size crew.csv -o out --sizes 3");
  ASSERT_EQ(finished.status, 0) << finished.err;
  EXPECT_THAT(finished.out, AllOf(HasSubstr("tariff"), HasSubstr("60 faces"), HasSubstr("a convention")));
  EXPECT_THAT(finished.err, HasSubstr("simulated"));
  EXPECT_THAT(contents_of(scratch / "out"),
              ElementsAre(Key("assignments.csv"), Key("custom.csv"), Key("eigenvalues.npy"), Key("forms.csv"),
                          Key("groups.csv"), Key("plugs"), Key("prototypes.csv"), Key("rejected.csv"),
                          Key("report.html"), Key("sizes.csv"), Key("sizing.json"), Key("summary.json")));
  EXPECT_THAT(text("out/assignments.csv"),
              StartsWith("face,size,membership,mismatch_mm,max_gap_mm,fits,membership_1,membership_2,membership_3,"
                         "indeterminate,outlier,repairs,custom,second_size,second_mismatch_mm,bridge_off_face_mm,"));
  EXPECT_EQ(count_lines(text("out/assignments.csv")), 61);
  EXPECT_THAT(text("out/sizes.csv"),
              StartsWith("size,count,tariff_percent,representative,length_mm,width_mm,depth_mm,"));
  EXPECT_THAT(text("out/forms.csv"), StartsWith("face,length_mm,width_mm,sill,range_x,range_y\n"));
  EXPECT_THAT(text("out/prototypes.csv"), AllOf(StartsWith("face,part,x,y,z\n1,seal,"), HasSubstr("\n3,delineator,")));
  EXPECT_THAT(text("out/eigenvalues.npy"), HasSubstr("'shape': (60, 50)"));
  EXPECT_EQ(text("out/rejected.csv"), "face,file,reason,line\n");
}

TEST_F(Commands, AssignRepeatsTheTablesOfTheSavedSystem) {
  for (const std::string options :
       {"--sizes 1", "--thesis --mirror", "--sizes 2..4 --objective coverage --tolerance 3 --max-gap 6"}) {
    SCOPED_TRACE(options);
    ASSERT_EQ(run("size crew.csv -o system --no-plugs --restarts 8 --folds 0 " + options).status, 0);
    ASSERT_EQ(run("assign system crew.csv -o again --library crew.csv --matches 2").status, 0);
    for (const std::string file : {"assignments.csv", "sizes.csv", "custom.csv", "groups.csv", "prototypes.csv",
                                   "forms.csv", "eigenvalues.npy", "sizing.json"}) {
      EXPECT_TRUE(text("again/" + file) == text("system/" + file)) << file;
    }
  }
  EXPECT_EQ(count_lines(text("system/sweep.csv")), 4);
  EXPECT_THAT(text("system/flow.csv"), StartsWith("from_sizes,from_size,to_sizes,to_size,faces\n2,1,3,1,"));
  EXPECT_THAT(text("again/library.csv"), HasSubstr("\nsimulated-0000059,1,simulated-0000059,"));
  expect_refused("assign system crew.csv -o system", "holds the results of `size`");
  expect_refused("assign system crew.csv -o again --subjects again/assignments.csv", "would be replaced");
}

TEST_F(Commands, TakesAPercentSignAndShowsHowToWriteARange) {
  EXPECT_THAT(run("size crew.csv -o out --tolerance 9 --accommodate 95% --no-plugs").out, HasSubstr("that fit 95% "));
  expect_refused("size crew.csv -o out --sizes 2-12", "2..12");
}

TEST_F(Commands, AssignLearnsTheToleranceFromFitTests) {
  ASSERT_EQ(run("size crew.csv -o system --no-plugs --sizes 2 --tolerance 2.8").status, 0);
  scratch.write("tests.csv", text("system/assignments.csv"));
  const json summary = summary_of("assign system crew.csv -o out --subjects tests.csv --fit-test fits --by size");
  EXPECT_NEAR(summary["tolerance_mm"], 2.8, 0.1);
  EXPECT_EQ(summary["tolerance_basis"], "estimated from fit tests");
  EXPECT_THAT(text("out/groups.csv"), HasSubstr("\nsize,2,"));
  EXPECT_EQ(summary_of("assign out crew.csv -o later")["tolerance_mm"], summary["tolerance_mm"]);
  EXPECT_EQ(summary_of("assign out crew.csv -o later --tolerance 4")["tolerance_basis"], "set by the user");
  expect_refused("size crew.csv -o system --subjects tests.csv --fit-test fits --sizes 2..3", "masks that were tested");
  expect_refused("size crew.csv -o system --weights w", "--subjects");
}

TEST_F(Commands, AssignRefusesADamagedOrNewerSystemByName) {
  ASSERT_EQ(run("size crew.csv -o system --no-plugs --sizes 2 --features form").status, 0);
  const auto expect_refused_with = [&](const char* part, const json& value, const char* cause) {
    json system = json::parse(text("system/sizing.json"));
    system[json::json_pointer(part)] = value;
    scratch.write("changed.json", system.dump());
    expect_refused("assign changed.json crew.csv -o out", cause);
  };
  expect_refused_with("/format_version", 2, "changed.json has format version 2");
  for (const char* part : {"/sizes", "/sizes/1/prototype/seal", "/model/centres", "/model/klt/axes/2",
                           "/model/klt/mean", "/model/mean_form", "/screen/mean_line", "/options/points"}) {
    expect_refused_with(part, json::array(), "changed.json is damaged");
  }
  expect_refused_with("/options/points", 20, "changed.json is damaged");
  scratch.write("changed.json", text("system/sizing.json").substr(0, 1000));
  expect_refused("assign changed.json crew.csv -o out", "changed.json is damaged");
  expect_refused("assign . crew.csv -o out", "sizing.json");
}

TEST_F(Commands, NoOutputHoldsNan) {
  ASSERT_EQ(run("size crew.csv -o out --fuzziness 1.0001 --range 26,19").status, 0);
  for (const char* table : {"out/sizes.csv", "out/forms.csv", "out/prototypes.csv"}) {
    EXPECT_THAT(text(table), Not(ContainsRegex("nan|inf|,,|,\n"))) << table;
  }
  EXPECT_THAT(text("out/assignments.csv"), Not(ContainsRegex("nan|inf|[0-9],,|,,[-0-9,]|,\n")));
  for (const char* file : {"out/summary.json", "out/sizing.json"}) {
    json figures = json::parse(text(file));
    for (const char* unset : {"options", "max_gap_limit_mm", "sealing"}) figures.erase(unset);
    EXPECT_THAT(figures.dump(), Not(HasSubstr("null"))) << file;
  }
}

TEST_F(Commands, TheSummaryAndTheSavedSystemDescribeTheRun) {
  const json summary =
      summary_of("size crew.csv -o out --sizes 3 --features form,length-width --device cpu --memory 64M");
  EXPECT_EQ(summary, json::parse(text("out/summary.json")));
  EXPECT_EQ(summary["device"], "cpu");
  EXPECT_EQ(summary["faces"], 60);
  EXPECT_EQ(summary["simulated"], true);
  EXPECT_EQ(summary["options"]["units"], "mm");
  EXPECT_EQ(summary["candidates"].size(), 2);
  EXPECT_GE(summary["restarts_at_best"], 1);
  EXPECT_TRUE(summary["seconds"].contains("reading"));

  const json system = json::parse(text("out/sizing.json"));
  EXPECT_EQ(system["format_version"], 1);
  EXPECT_EQ(system["model"]["features"], summary["features"]);
  EXPECT_EQ(system["model"]["centres"].size(), 3);
  EXPECT_GE(system["sizes"][2]["prototype"]["seal"].size(), 128);
}

TEST_F(Commands, ExplicitOptionsOverrideThesisWhereverTheyStand) {
  const json options = summary_of("size --sparse even --features form crew.csv --thesis -o out --sizes 4")["options"];
  EXPECT_EQ(options["orient"], "pca");
  EXPECT_EQ(options["prototype"], "face");
  EXPECT_EQ(options["sparse"], "even");
  EXPECT_EQ(options["features"], json({"form"}));
  EXPECT_EQ(options["sizes"], 4);
}

TEST_F(Commands, ABadFaceIsSetAsideWhileTheRestFinish) {
  const std::string crew = text("crew.csv");
  scratch.write("crew.csv", crew + "unreadable,seal,1,n/a,3\ntiny,seal,1,2,3\n");
  const Finished finished = run("size crew.csv -o out --quiet");
  EXPECT_EQ(finished.status, 3);
  EXPECT_EQ(finished.out, "");
  const Index line = count_lines(crew) + 1;
  EXPECT_THAT(finished.err, HasSubstr("face unreadable (crew.csv, line " + std::to_string(line) + "): y is \"n/a\""));
  EXPECT_THAT(text("out/rejected.csv"), ContainsRegex("\ntiny,crew.csv,[^\n]+," + std::to_string(line + 1) + "\n"));
  EXPECT_EQ(count_lines(text("out/assignments.csv")), 61);

  expect_refused("inspect crew.csv --face unreadable -o one", "y is \"n/a\"");
  EXPECT_EQ(run("inspect crew.csv --face simulated-0000001 -o one").status, 0);
}

TEST_F(Commands, BadUsageOrInputGetsAMessageAndLeavesNoFolder) {
  expect_refused("", "size");
  expect_refused("resize", "resize");
  expect_refused("size crew.csv", "--output");
  expect_refused("size absent.csv -o out", "absent.csv");
  expect_refused("size absent.csv -o out --fuzziness 1", "fuzziness");
  expect_refused("size crew.csv -o out --sizes six", "--sizes");
  expect_refused("size crew.csv -o out --seed -1", "--seed");
  expect_refused("size crew.csv -o out --features from", "length-width");
  expect_refused("size crew.csv -o out --range 30", "--range");
  expect_refused("size crew.csv -o out --tolerance nan", "tolerance");
  expect_refused("size crew.csv -o out --memory lots", "--memory");
  expect_refused("size crew.csv -o out --units cm", "--units mm");
  expect_refused("size crew.csv -o out --sizes 61", "faces");
  expect_refused("size crew.csv -o crew.csv", "is a file");
  expect_refused("inspect crew.csv -o out --face nobody", "nobody");
  expect_refused("synth -o out --count 0", "count");
  EXPECT_THAT(contents_of(scratch.path()), ElementsAre(Key("crew.csv")));
}

TEST_F(Commands, AFailedCancelledOrKilledRunLeavesEarlierResultsWhole) {
  ASSERT_EQ(run("size crew.csv -o out").status, 0);
  const auto before = contents_of(scratch / "out");
  EXPECT_EQ(run("size crew.csv -o out --sizes 61").status, 2);
  EXPECT_TRUE(contents_of(scratch / "out") == before);

  const std::string long_run = "demo -o out --count 20000 --restarts 100000";
  const Finished cancelled = run(long_run, {.terminal = true, .signal = SIGINT});
  EXPECT_EQ(cancelled.status, 1);
  EXPECT_THAT(cancelled.err, HasSubstr("cancelled"));
  EXPECT_TRUE(contents_of(scratch / "out") == before);

  EXPECT_EQ(run(long_run, {.terminal = true, .signal = SIGKILL}).status, -SIGKILL);
  for (const auto& [name, bytes] : before) EXPECT_TRUE(text("out/" + name) == bytes) << name;
}

TEST_F(Commands, AnEarlierRunsEnergyDoesNotPoseAsThisRuns) {
  ASSERT_EQ(run("size crew.csv -o out --save-energy").status, 0);
  EXPECT_THAT(text("out/energy.npy"), HasSubstr("'shape': (60, 53, 53)"));
  ASSERT_EQ(run("size crew.csv -o out").status, 0);
  EXPECT_FALSE(exists(scratch / "out/energy.npy"));
}

TEST_F(Commands, TheProgressBarShowsOnATerminalOnly) {
  const std::string shown = run("size crew.csv -o out", {.terminal = true}).err;
  EXPECT_THAT(shown, ContainsRegex("reading +\\[#+\\] 100%"));
  EXPECT_THAT(shown.substr(0, shown.find("Note:")), EndsWith("\r\x1b[K"));
  EXPECT_EQ(run("size crew.csv -o out --quiet", {.terminal = true}).err, "");
  EXPECT_THAT(run("size crew.csv -o out").err, Not(HasSubstr("\r")));
}

TEST_F(Commands, InspectWritesEachStepOfTheThesisFace) {
  std::filesystem::copy(FACEWRIGHT_SOURCE_DIR "/datasets/face-0002-raw.csv", scratch / "0002.csv");
  const json summary = summary_of("inspect 0002.csv -o out");
  EXPECT_EQ(summary["face"], "0002");
  EXPECT_EQ(summary["simulated"], false);
  EXPECT_NEAR(summary["sill"], 14.1, 0.2);
  for (const char* step : {"out/smoothed.csv", "out/oriented.csv", "out/sparsed.csv"}) {
    EXPECT_THAT(text(step), StartsWith("face,part,x,y,z\n0002,seal,"));
  }
  EXPECT_EQ(count_lines(text("out/sparsed.csv")), 1 + 53);
  EXPECT_EQ(count_lines(text("out/residuals.csv")), count_lines(text("out/oriented.csv")));
  EXPECT_THAT(text("out/variogram.csv"),
              StartsWith("direction_deg,window_deg,from_mm,to_mm,pairs,semivariance\n0,90,"));
  EXPECT_THAT(text("out/eigenvalues.csv"), AllOf(StartsWith("mode,eigenvalue\n1,-"), HasSubstr("\n50,-")));
}

TEST_F(Commands, InspectSaysWhenTheMidlineIsNotKnown) {
  const std::string whole = test::text_of(FACEWRIGHT_SOURCE_DIR "/datasets/face-0002-raw.csv");
  scratch.write("0002.csv", whole.substr(0, whole.rfind("0002,delineator")));
  EXPECT_THAT(run("inspect 0002.csv -o out").err, HasSubstr("13 delineators, not 14"));
}

TEST_F(Commands, SynthReplacesOnlyItsOwnFiles) {
  EXPECT_EQ(run("synth --count 12 -o crew.csv").status, 0);
  ASSERT_EQ(run("size crew.csv -o out").status, 0);
  const std::string prototypes = text("out/prototypes.csv");
  expect_refused("synth -o out/prototypes.csv", "will not be replaced");
  EXPECT_EQ(text("out/prototypes.csv"), prototypes);
}

TEST_F(Commands, DemoIsSynthThenSize) {
  EXPECT_EQ(summary_of("demo --count 60")["simulated"], true);
  ASSERT_EQ(run("size crew.csv -o out --threads 1").status, 0);
  EXPECT_TRUE(text("facewright-demo/simulated-faces.csv") == text("crew.csv"));
  EXPECT_EQ(text("facewright-demo/sizes.csv"), text("out/sizes.csv"));
}

TEST_F(Commands, TheGpuIsUsedExactlyIfDevicesSaysThatItWorks) {
  const json devices = summary_of("devices")["devices"];
  EXPECT_EQ(devices[0]["works"], true);
  const bool gpu_works = devices[1]["works"];
  const Finished finished = run("size crew.csv -o out --device cuda");
  EXPECT_EQ(finished.status, gpu_works ? 0 : 1) << finished.err;
  EXPECT_EQ(exists(scratch / "out"), gpu_works);
}

}  // namespace
}  // namespace facewright
