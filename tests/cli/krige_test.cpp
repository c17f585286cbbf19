#include <gmock/gmock.h>

#include <iterator>

#include "tests/cli/process.hpp"

namespace facewright::test {
namespace {

class KrigeCommand : public testing::Test {
 protected:
  Finished run(const std::string& table, const std::string& options) const {
    scratch.write("wells.csv", table);
    scratch.write("at.csv", "Y;X\n3;3\n4;3\n");
    std::istringstream words("krige wells.csv -o out --value level " + options);
    return run_facewright(scratch.path(), {std::istream_iterator<std::string>(words), {}});
  }

  std::string wells = "well,x,y,Level (m)\na,3,4,120\nb,6.3,3.4,103\nc,2,1.3,142\n";
  ScratchFolder scratch;
};

TEST_F(KrigeCommand, KrigesThePlacesInOrderAndLeavesOutTotalsAndBlanks) {
  const Finished finished = run(wells + "d,9,9,\nTotal,11.3,8.7,365\n", "--model linear --sill 4 --at at.csv");
  ASSERT_EQ(finished.status, 0) << finished.err;
  EXPECT_THAT(finished.err, testing::HasSubstr("from line 6, hold a total"));
  EXPECT_THAT(text_of(scratch / "out/predictions.csv"),
              testing::MatchesRegex("x,y,estimate,variance\n3,3,125\\.3[0-9]*,5\\.28[0-9]*\n3,4,120,0\n"));
}

TEST_F(KrigeCommand, NamesTheFileAndTheCause) {
  const std::array<std::array<std::string, 3>, 7> cases = {
      {{wells + "d,3,4,121\n", "--sill 1 --range 5", "line 5: it has the x and y of line 2"},
       {wells + "d,5,5,0\n", "--log", "line 5: level is 0, which has no logarithm"},
       {"x,y,level\n0,0,1\n1,1,2\n2,2,1\n3,3,5\n", "--drift linear", "wells.csv: the points lie on one line"},
       {"x,y,level\n0,0,1\n1,0,1\n2,2,1\n3,1,1\n", "", "wells.csv: the surface is flat"},
       {"x,y,level\n0,0,1\n1,0,2\n", "", "wells.csv: there are too few points"},
       {wells, "--model thin-plate --drift constant", "needs a linear drift"},
       {wells, "--nugget -1", "the nugget must be"}}};
  for (const auto& [table, options, cause] : cases) {
    const Finished finished = run(table, options);
    EXPECT_EQ(finished.status, 2) << cause;
    EXPECT_THAT(finished.err, testing::HasSubstr(cause));
  }
  EXPECT_FALSE(std::filesystem::exists(scratch / "out"));
}

}  // namespace
}  // namespace facewright::test
