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
  folder.write("elements.csv", "a,b,c\n<p>,2,R\n");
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
