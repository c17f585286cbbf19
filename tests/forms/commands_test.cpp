#include <gmock/gmock.h>

#include <nlohmann/json.hpp>

#include "tests/cli/process.hpp"
#include "tests/support/shared_data.hpp"

namespace facewright::test {
namespace {

using testing::HasSubstr;

nlohmann::json summary_from(const ScratchFolder& folder, std::vector<std::string> words, int status = 0) {
  words.emplace_back("--json");
  const Finished run = run_facewright(folder.path(), std::move(words));
  EXPECT_EQ(run.status, status) << run.err;
  return nlohmann::json::parse(run.out);
}

TEST(CompareCommand, RunsEachMethodWithAFolderOrWithout) {
  const ScratchFolder folder;
  folder.write("a.csv", "label,x,y,z\n<p>,0,0,0\n=q,2,0,0\nr,2,2,0\ns,0,2,0\n");
  folder.write("b.csv", "label,x,y,z\ns,0,2,0\nr,3,2,0\n=q,3,0,0\n<p>,0,0,0\n");
  folder.write("elements.csv", "a,b,c\n<p>,2.0,R\n");
  EXPECT_NEAR(summary_from(folder, {"compare", "a.csv", "b.csv"})["sum_of_squares"], 1, 1e-12);
  EXPECT_EQ(contents_of(folder.path()).size(), 3U);
  EXPECT_NEAR(summary_from(folder, {"compare", "a.csv", "b.csv", "--method", "tps", "-o", "out"})["affine"][1][0], 1.5,
              1e-12);
  const auto fesa = summary_from(
      folder, {"compare", "a.csv", "b.csv", "--method", "fesa", "--elements", "elements.csv", "-o", "out"});
  EXPECT_EQ(fesa["elements"], 1);
  EXPECT_NEAR(fesa["principal_strains"][0], 0.5, 1e-12);
  EXPECT_NEAR(summary_from(folder, {"compare", "a.csv", "b.csv", "--method", "edma", "-o", "out"})["t"], 1.5, 1e-12);
  EXPECT_THAT(text_of(folder / "out/form_matrix_b.csv"), testing::StartsWith("label,<p>,'=q,r,s\n<p>,0,3,"));
  EXPECT_THAT(text_of(folder / "out/report.html"), HasSubstr("&#60;p&#62;"));
  EXPECT_FALSE(exists(folder / "out/elements.csv"));
}

TEST(CompareCommand, SetsABadFormAsideAndRefusesFormsThatDoNotMatch) {
  const ScratchFolder folder;
  folder.write("one.txt", "0 0\n1 0\n0 1\n");
  folder.write("two.txt", "0 0\n1 0\n");
  folder.write("many.tps", "LM=3\n0 0\n2 0\n0 1\nID=good\nLM=3\n0 0\n2 ?\n0 1\nID=bad\n");
  EXPECT_EQ(summary_from(folder, {"compare", "one.txt", "many.tps", "-o", "out"}, 3)["forms_b"], 1);
  EXPECT_THAT(text_of(folder / "out/rejected.csv"), HasSubstr("bad,many.tps"));
  EXPECT_THAT(run_facewright(folder.path(), {"compare", "one.txt", "two.txt"}).err,
              HasSubstr("A has 3 landmarks and B has 2"));
  EXPECT_EQ(run_facewright(folder.path(), {"compare", "one.txt", "out/aligned.csv", "-o", "out"}).status, 2);
}

TEST(CompareCommand, MatchesAbbreviationsAndTakesColumnsForOneSide) {
  const ScratchFolder folder;
  folder.write("a.csv", "label,x,y\nexocanthion_right,0,0\nsellion,2,0\ngnathion,0,5\ncheilion_left,3,3\n");
  folder.write("b.csv", "pt,skull,x,y\ngn,s,0,5\nchL,s,3,3\nexR,s,0,0\nnasion,s,7,7\n");
  const auto summary = summary_from(folder, {"compare", "a.csv", "b.csv", "--form-b", "skull", "--label-b", "pt"});
  EXPECT_EQ(summary["landmarks"], 3);
  EXPECT_LT(summary["rms"], 1e-12);
}

TEST(CompareCommand, SetsMirroredFormsAside) {
  const ScratchFolder folder;
  const auto specimen = [](const std::string& id, const std::string& sign) {
    return "LM=4\n0 0\n" + sign + "4 0\n" + sign + "3 2\n0 5\nID=" + id + "\n";
  };
  folder.write("one.tps", specimen("one", ""));
  folder.write("three.tps", specimen("odd", "-") + specimen("p", "") + specimen("q", ""));
  folder.write("tie.tps", specimen("odd", "-") + specimen("p", ""));
  for (const std::string sample : {"three.tps", "tie.tps"}) {
    EXPECT_LT(summary_from(folder, {"compare", sample, "one.tps", "-o", "out"}, 3)["rms"], 1e-12);
    EXPECT_THAT(text_of(folder / "out/rejected.csv"), HasSubstr("odd," + sample + ",\"it is a mirror image"));
  }
  const auto edma = summary_from(folder, {"compare", "one.tps", "three.tps", "--method", "edma"});
  EXPECT_EQ(edma["forms_b"], 3);
  EXPECT_LT(edma["rms"], 1e-12);
}

TEST(CompareCommand, LeavesItsOwnResultsOutOfAFolder) {
  const ScratchFolder folder;
  create_directory(folder / "in");
  folder.write("in/a.csv", "x,y\n0,0\n1,0\n0,1\n");
  folder.write("in/b.csv", "x,y\n0,0\n2,0\n0,1\n");
  summary_from(folder, {"compare", "in/a.csv", "in/b.csv", "-o", "in"});
  EXPECT_EQ(summary_from(folder, {"compare", "in", "in"})["forms_a"], 2);
  EXPECT_THAT(run_facewright(folder.path(), {"compare", "in/a.csv", "in", "-o", "in"}).err,
              HasSubstr("holds the input"));
}

TEST(CompareCommand, NamesALandmarkThatIsInNoElement) {
  const ScratchFolder folder;
  folder.write("a.csv", "label,x,y\np,0,0\ntwin1,1,0\ntwin2,1,0\ns,0,1\n");
  EXPECT_THAT(run_facewright(folder.path(), {"compare", "a.csv", "a.csv", "--method", "fesa"}).err,
              HasSubstr("1 of the landmarks, such as \"twin"));
}

TEST(FurtherInputs, AreNeverRemovedAsEarlierResults) {
  const ScratchFolder folder;
  folder.write("p.csv", "x,y,z\n0,0,1\n4,0,2\n0,3,4\n5,5,3\n2,1,7\n1,6,2\n7,2,5\n3,8,1\n");
  using Words = std::vector<std::string>;
  const auto expect_kept = [&](Words words, const Words& further) {
    const std::string output = words[0], input = output + "/old.csv";
    words.insert(words.end(), {"-o", output});
    summary_from(folder, words);
    // As if an earlier run with other options had written it.
    auto summary = nlohmann::json::parse(text_of(folder / output / "summary.json"));
    summary["files"].push_back("old.csv");
    folder.write(output + "/summary.json", summary.dump());
    folder.write(input, output == "cluster" ? "z\n1\n" : text_of(folder / "p.csv"));
    words.append_range(further);
    words.push_back(input);
    EXPECT_THAT(run_facewright(folder.path(), words).err, HasSubstr("is an input")) << output;
    EXPECT_TRUE(exists(folder / input)) << output;
  };
  expect_kept({"cluster", "p.csv", "--columns", "z", "--clusters", "2"}, {"--weighting-matrix"});
  expect_kept({"krige", "p.csv", "--model", "linear", "--sill", "1", "--range", "9", "--nugget", "0"}, {"--at"});
  expect_kept({"modes", "p.csv", "--range", "9", "--trend", "none"}, {"--at"});

  summary_from(folder, {"compare", "p.csv", "p.csv", "-o", "out"});
  EXPECT_THAT(run_facewright(folder.path(), {"compare", "p.csv", "out/aligned.csv", "--where-b", "sample=B", "--method",
                                             "edma", "-o", "out"})
                  .err,
              HasSubstr("is an input"));
  EXPECT_TRUE(exists(folder / "out/aligned.csv"));
}

TEST(ClusterCommand, TellsCategoriesFromFooters) {
  const ScratchFolder folder;
  folder.write("kinds.csv", "stat,a\nmean,1\nmax,2\nsum,3\nmean,11\nmax,12\nsum,13\n");
  folder.write("footers.csv", "id,a\np,1\nq,2\nr,9\nSum,12\nMean,4\nTotal,12\n");
  EXPECT_EQ(summary_from(folder, {"cluster", "kinds.csv", "--columns", "a", "--clusters", "2", "-o", "out"})["rows"],
            6);
  EXPECT_EQ(
      summary_from(folder, {"cluster", "footers.csv", "--columns", "a", "--clusters", "2", "-o", "out"}, 3)["rows"], 3);
  EXPECT_THAT(text_of(folder / "out/report.html"), HasSubstr("<th>Representative</th>"));
}

TEST(ClusterCommand, SetsRowsAsideAndRefusesACodeThatWasNotNamed) {
  const ScratchFolder folder;
  folder.write(
      "t.csv",
      "Survey\nID;Length (mm);w\n001;1,5;1\n002;2,5;3\n003;.;1\n004;-9999;1\n005;40;1\n006;42;1\nTotal;86;8\n");
  std::vector<std::string> words = {"cluster", "t.csv",     "--columns", "length", "--clusters",
                                    "2",       "--weights", "w",         "-o",     "out"};
  EXPECT_THAT(run_facewright(folder.path(), words).err, HasSubstr("--missing=-9999"));
  words.emplace_back("--missing=-9999");
  const auto summary = summary_from(folder, words, 3);
  EXPECT_EQ(summary["rows"], 4);
  EXPECT_NEAR(summary["k_means"]["centres"][0][0], 2.25, 1e-12);
  EXPECT_THAT(text_of(folder / "out/assignments.csv"), HasSubstr("\n005,7,2,"));
  EXPECT_THAT(text_of(folder / "out/rejected.csv"), HasSubstr("003,t.csv,length is missing,5"));
}

using PublishedTables = SharedDataTest;

TEST_F(PublishedTables, ClustersIrisAsPublished) {
  const auto summary = summary_from({}, {"cluster", data("reference/iris.csv"), "--clusters", "3", "-o", "out",
                                         "--columns", "sepal_length,sepal_width,petal_length,petal_width"});
  EXPECT_NEAR(summary["objective"], 60.5057, 5e-5);
  EXPECT_NEAR(summary["partition_coefficient"], 0.78340, 5e-6);
  EXPECT_NEAR(summary["centres"][0][1], 3.4141, 5e-5);
  EXPECT_NEAR(summary["k_means"]["objective"], 78.85144, 5e-6);  // As scikit-learn finds
}

TEST_F(PublishedTables, KnowsTheNioshSurveysCodesAndThousands) {
  const ScratchFolder folder;
  std::vector<std::string> words = {"cluster",
                                    data("surveys/RespiratorUsersData-all-subjects.csv"),
                                    "--missing=-9,999",
                                    "--clusters",
                                    "1",
                                    "-o",
                                    "out",
                                    "--columns",
                                    "MENSELL,WEIGHTKG"};
  EXPECT_THAT(run_facewright(folder.path(), words).err, HasSubstr("--missing=-9999.9"));
  words.back() = "NECKCIRC,STATURE";
  EXPECT_NEAR(summary_from(folder, words, 3)["centres"][0][1], 1700, 50);
}

TEST_F(PublishedTables, MakesFourSizesFromTheNioshSurvey) {
  const ScratchFolder folder;
  const auto summary = summary_from(folder, {"cluster", data("surveys/RespiratorUsersData-all-subjects.csv"),
                                             "--columns", "MENSELL,LIPLTH", "--clusters", "4", "-o", "out"});
  EXPECT_EQ(summary["rows"], 3997);
  // As scikit-fuzzy 0.5 finds them.
  const std::vector<std::array<double, 2>> expected = {
      {109.773, 47.064}, {116.162, 51.926}, {123.181, 50.424}, {130.796, 53.451}};
  for (std::size_t i = 0; i < 8; ++i) EXPECT_NEAR(summary["centres"][i / 2][i % 2], expected[i / 2][i % 2], 1e-3);
}

}  // namespace
}  // namespace facewright::test
