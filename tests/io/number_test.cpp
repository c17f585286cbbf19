#include "host/io/number.hpp"

#include <gtest/gtest.h>

#include <cmath>
#include <random>
#include <string>

#include "host/io/short_decimal.hpp"

namespace facewright::io {
namespace {

TEST(Number, TakesTheFormsThatPeopleWrite) {
  for (const char* text : {"-1234.5", "-1234,5", "-1,234.5", "-1.234,5", "\u22121234.5", "-1.2345E+03"}) {
    EXPECT_EQ(parse_number(text, '.'), -1234.5) << text;
    EXPECT_EQ(parse_number(text, ','), -1234.5) << text;
  }
  EXPECT_EQ(parse_number("+.5", '.'), 0.5);
}

TEST(Number, TheTablesMarkSettlesADoubtfulOne) {
  EXPECT_EQ(parse_number("-9,999", '.'), -9999);
  EXPECT_EQ(parse_number("-9,999", ','), -9.999);
}

TEST(Number, SpacesThatDoNotBreakMayGroupThousands) {
  EXPECT_EQ(parse_number("1\u00a0495,970", '.'), 1495.97);
  EXPECT_EQ(parse_number("2\u202f001\u202f495", ','), 2'001'495);
  EXPECT_EQ(mark_evidence("1\u00a0495,970"), MarkEvidence::comma);
  for (const char* text : {"1\u00a049", "100 200", "1_000"}) EXPECT_EQ(parse_number(text, '.'), std::nullopt) << text;
}

TEST(Number, RefusesWhatIsNotAFiniteNumber) {
  for (const char* text : {"", ".", "-", "--1", "+-1", "nan", "inf", "1e999", "12 mm", "1.2.3", "0x10", "(5)"}) {
    EXPECT_EQ(parse_number(text, '.'), std::nullopt) << text;
  }
}

TEST(ShortDecimal, AgreesExactlyWithTheGeneralParser) {
  constexpr std::string_view alphabet = "01234567890123456789012345678901234567890123456789....--,/:e\xB0\xFF";
  std::mt19937 random(1);
  int taken = 0;
  for (int trial = 0; trial < 200'000; ++trial) {
    std::string memory(16, ' ');
    for (char& c : memory) c = alphabet[random() % alphabet.size()];
    const std::string_view text(memory.data(), random() % 11);
    const double value = parse_short_decimal(text, '.');
    if (std::isnan(value)) continue;
    ++taken;
    ASSERT_EQ(parse_number(text, '.'), value) << text;
    ASSERT_EQ(std::signbit(value), text.starts_with('-')) << text;
  }
  EXPECT_GT(taken, 50'000);
}

}  // namespace
}  // namespace facewright::io
