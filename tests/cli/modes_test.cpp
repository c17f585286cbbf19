#include <fmt/core.h>
#include <gmock/gmock.h>

#include <iterator>
#include <numeric>

#include "tests/cli/process.hpp"
#include "tests/support/linear_algebra.hpp"
#include "tests/support/numbers.hpp"
#include "tests/support/point_sets.hpp"

namespace facewright::test {
namespace {

using testing::AllOf;
using testing::ElementsAre;
using testing::HasSubstr;
using testing::StartsWith;

class ModesCommand : public testing::Test {
 protected:
  ModesCommand() {
    for (const auto [x, y, z] : set.points) rows += fmt::format("{},{},{}\n", x, y, z);
  }

  Finished run(const std::string& table, const std::string& options = "") const {
    scratch.write("points.csv", table);
    std::istringstream words("modes points.csv -o out --range 33.621,17.655 " + options);
    return run_facewright(scratch.path(), {std::istream_iterator<std::string>(words), {}});
  }

  /// The two columns of eigenvalues.csv.
  std::pair<std::vector<int>, std::vector<double>> written() const {
    std::istringstream lines(text_of(scratch / "out/eigenvalues.csv"));
    std::pair<std::vector<int>, std::vector<double>> columns;
    std::string line;
    for (std::getline(lines, line); std::getline(lines, line);) {
      columns.first.push_back(std::stoi(line));
      columns.second.push_back(std::stod(line.substr(line.find(',') + 1)));
    }
    return columns;
  }

  PointSet set = scattered(80, 1);
  std::string rows;
  ScratchFolder scratch;
};

TEST_F(ModesCommand, TakesItsSillFromTheResidualsAndNumbersEachMode) {
  const std::vector<double> residuals = trend_residuals(set.points);
  const double sill = std::inner_product(residuals.begin(), residuals.end(), residuals.begin(), 0.0) / set.size();
  std::vector<double> all = decompose(literal_energy(set.points, sill, thesis_ranges)).values;
  all.resize(77);

  ASSERT_EQ(run("x,y,z\n" + rows, "--count 2").status, 0);
  EXPECT_THAT(written().first, ElementsAre(1, 2, 76, 77));
  EXPECT_LT(relative_error(written().second, std::array{all[0], all[1], all[75], all[76]}), 1e-10);
  EXPECT_THAT(text_of(scratch / "out/modes.csv"), StartsWith("x,y,z,residual,mode_1,mode_2,mode_76,mode_77\n"));
  // With 50 at each end, the ends overlap.
  for (const char* count : {"--count all", "--count 50"}) {
    ASSERT_EQ(run(rows, count).status, 0);
    EXPECT_LT(relative_error(written().second, all), 1e-10) << count;
  }
}

TEST_F(ModesCommand, MergesRepeatsAndLeavesOutNamedCodes) {
  ASSERT_EQ(run(rows).status, 0);
  const auto plain = written();
  const Finished finished = run(rows + rows.substr(0, rows.find('\n') + 1) + "1,2,-9999\n", "--missing=-9999");
  EXPECT_THAT(finished.err,
              AllOf(HasSubstr("from line 81, hold the same point"), HasSubstr("from line 82, hold a missing")));
  EXPECT_EQ(written(), plain);
}

TEST_F(ModesCommand, TakesTheColumnsThatTheHeaderNames) {
  ASSERT_EQ(run(rows).status, 0);
  const auto plain = written();
  std::string table = "id\tnote\tx\ty\tz\n";
  for (int id = 0; const auto [x, y, z] : set.points)
    table += fmt::format("{}\t{}\t{}\t{}\t{}\n", ++id, x > 0 ? "upper lip" : "", x, y, z);
  ASSERT_EQ(run(table + "Total\t\t12.5\t-40\t7\n").status, 0);
  EXPECT_EQ(written(), plain);
}

TEST_F(ModesCommand, NamesTheFileAndTheCause) {
  std::string line, crowd;
  for (int i = 0; i < 9; ++i) line += fmt::format("{0},{0},{1}\n", i, i % 2);
  for (int i = 0; i <= 10'000; ++i) crowd += fmt::format("{},{},{}\n", i / 100, i % 100, i % 7);
  const std::array<std::array<std::string, 3>, 7> cases = {
      {{"1,2,3\n" + rows + "1,2,4\n", "", "line 82: it has the x and y of line 1"},
       {rows + "1,2,-9999\n", "", "give --missing=-9999"},
       {rows + "1,two,3\n", "", "line 81"},
       {line, "", "points.csv: the points lie on one line"},
       {crowd, "--count all", "more than 10000 points"},
       {crowd, "--memory 50M", "10001 points need"},
       {rows, "--count 0", "from 1 to 100, or all"}}};
  for (const auto& [table, options, cause] : cases) {
    const Finished finished = run(table, options);
    EXPECT_EQ(finished.status, 2) << cause;
    EXPECT_THAT(finished.err, HasSubstr(cause));
  }
  EXPECT_FALSE(std::filesystem::exists(scratch / "out"));
}

}  // namespace
}  // namespace facewright::test
