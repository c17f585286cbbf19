#include <gmock/gmock.h>

#include <cstring>
#include <limits>

#include "host/io/csv_writer.hpp"
#include "host/io/npy_writer.hpp"
#include "tests/io/scratch_folder.hpp"

namespace facewright::io {
namespace {

using testing::ElementsAre;
using testing::HasSubstr;

template <class... Values>
std::string row_of(const Values&... values) {
  CsvText csv;
  csv.row(values...);
  return std::string(csv.text());
}

TEST(CsvText, NumbersAreExactAndNeverNan) {
  EXPECT_EQ(row_of(3, true, 0.1, std::numeric_limits<double>::quiet_NaN(), 1.0 / 3),
            "3,true,0.1,,0.3333333333333333\n");
}

TEST(CsvText, TextStaysTextInASpreadsheet) {
  EXPECT_EQ(row_of("=1+1", "@a", "-a", "a,\"b\""), "'=1+1,'@a,'-a,\"a,\"\"b\"\"\"\n");
  EXPECT_EQ(row_of("0002", "-7", "a-1", "Zoë"), "0002,-7,a-1,Zoë\n");
}

class Writers : public testing::Test {
 protected:
  OutputFile create() const { return {scratch / "file", "file"}; }
  std::string written() const { return test::text_of(scratch / "file"); }

  /// The numbers after a header of 128 bytes.
  std::vector<double> npy_values() const {
    const std::string bytes = written().substr(128);
    std::vector<double> values(bytes.size() / sizeof(double));
    std::memcpy(values.data(), bytes.data(), bytes.size());
    return values;
  }

  Executor executor{{.device = Device::cpu}};
  test::ScratchFolder scratch;
};

TEST_F(Writers, RowsKeepTheirOrderAcrossThreads) {
  constexpr Index count = 20'001;
  write_csv(executor, create(), "n", count, [](Index row, CsvText& csv) { csv.row(row); });
  std::string expected = "n\n";
  for (Index row = 0; row < count; ++row) expected += std::to_string(row) + '\n';
  EXPECT_TRUE(written() == expected);
}

TEST_F(Writers, NpyHoldsAMatrixRowByRow) {
  write_npy(executor, create(), Matrix(2, 3, {1, 2, 3, 4, 5, 6}));
  EXPECT_EQ(written().substr(0, 10), std::string("\x93NUMPY\x01\x00\x76\x00", 10));
  EXPECT_THAT(written(), HasSubstr("{'descr': '<f8', 'fortran_order': False, 'shape': (2, 3), }"));
  EXPECT_THAT(npy_values(), ElementsAre(1, 2, 3, 4, 5, 6));
}

TEST_F(Writers, NpyUnpacksSymmetricMatrices) {
  write_symmetric_npy(executor, create(), Matrix(2, 3, {1, 2, 3, 4, 5, 6}));
  EXPECT_THAT(written(), HasSubstr("'shape': (2, 2, 2)"));
  EXPECT_THAT(npy_values(), ElementsAre(1, 2, 2, 3, 4, 5, 5, 6));
}

}  // namespace
}  // namespace facewright::io
