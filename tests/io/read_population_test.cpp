#include <fmt/core.h>
#include <gmock/gmock.h>

#include <cmath>
#include <numbers>

#include "facewright/error.hpp"
#include "facewright/io.hpp"
#include "facewright/synthesis.hpp"
#include "host/io/table.hpp"
#include "tests/io/scratch_folder.hpp"

namespace facewright {
namespace {

using testing::ElementsAre;
using testing::HasSubstr;
using testing::ThrowsMessage;

const std::string header = "face,part,x,y,z\n";

/// A circle of 40 points, with each row's text starting with `prefix`.
std::string ring(std::string_view prefix, double radius = 50, char separator = ',') {
  std::string rows;
  for (int i = 0; i < 40; ++i) {
    const double angle = std::numbers::pi * i / 20;
    rows += fmt::format("{0}{1:.4f}{3}{2:.4f}{3}0\n", prefix, radius * std::cos(angle), radius * std::sin(angle),
                        separator);
  }
  return rows;
}

/// Every face and point, on one line.
std::string listing(const Population& population) {
  std::string text;
  for (const Face& face : population.faces) {
    text += fmt::format("[{}]", face.id);
    for (const auto& [x, y, z] : population.seal(face)) text += fmt::format(" s({} {} {})", x, y, z);
    for (const auto& [x, y, z] : population.delineators(face)) text += fmt::format(" d({} {} {})", x, y, z);
  }
  return text;
}

class ReadPopulation : public testing::Test {
 protected:
  Population read(std::string_view text, const ReadOptions& options = {}) {
    return read_population(executor, scratch.write("crew.csv", text), options);
  }
  Population read_folder() { return read_population(executor, scratch.path()); }

  /// Puts the rows after a good face, and returns the one rejection that they must cause.
  std::string rejection_for(const std::string& rows, const ReadOptions& options = {}) {
    const Population population = read(header + "good,seal,1,2,3\n" + rows, options);
    EXPECT_EQ(population.faces.size(), 1) << rows;
    if (population.rejected.size() != 1) return fmt::format("{} rejections", population.rejected.size());
    const Rejection& rejection = population.rejected.front();
    EXPECT_EQ(rejection.file, scratch / "crew.csv");
    return fmt::format("{}:{}: {}", rejection.face, rejection.line, rejection.reason);
  }

  void expect_refused(std::string_view text, const char* cause) {
    EXPECT_THAT([&] { read(text); }, ThrowsMessage<InputError>(HasSubstr(cause)));
  }

  Executor executor{{.device = Device::cpu}};
  test::ScratchFolder scratch;
};

TEST_F(ReadPopulation, EveryWayOfSavingATableGivesTheSameFaces) {
  for (const char* text : {
           "face,part,x,y,z\n0002,seal,1.5,-2,1234.25\n0002,delineator,4,5,6\n",
           "face;part;x;y;z\n0002;seal;1,5;-2;1234,25\n0002;delineator;4;5;6",
           "face;part;x;y;z\n0002;seal;1,5;-2;1.234,25\n0002;delineator;4;5;6",
           "face\tpart\tx\ty\tz\n0002\tseal\t1.5\t-2\t1234.25\n0002\tdelineator\t4\t5\t6\n",
           "\uFEFFface,part,x,y,z\r\n0002,seal,1.5,-2,1234.25\r\n0002,delineator,4,5,6\r\n",
           "face,part,x,y,z\r0002,seal,1.5,-2,1234.25\r0002,delineator,4,5,6\r",
           "\"face\",\"part\",x,y,z\n\"0002\",\"seal\",\"1.5\",-2,\"1,234.25\"\n\"0002\",delineator,4,5,6\n",
           "Z (mm),Y,X,PART,Face\n1234.25,-2,1.5,Seal,0002\n6,5,4,DELINEATORS,0002\n",
           "Crew, 1993\n\nface,part,x,y,z,,\n\n0002,seal,1.5,-2,1234.25,,\n,,,,,,\n0002,delineator,4,5,6\n\n",
           "face, part, x, y, z\n 0002 , seal , +1.5 , -2e0 , 1234.25 \n0002, delineator, 4, 5, 6\n",
           ("note,face,part,x,y,z\n\"two\nlines, \"\"\xE9\"\"\",0002,seal,1.5,-2,1234.25\n5\" "
            "\xFF,0002,delineator,4,5,6\n"),
           "face,part,x,y,z\n0002,delineator,4,5,6\nface,part,x,y,z\n0002,seal,1.5,-2,1234.25\n",
       }) {
    const Population population = read(text);
    EXPECT_EQ(listing(population), "[0002] s(1.5 -2 1234.25) d(4 5 6)") << text;
    EXPECT_TRUE(population.rejected.empty()) << text;
  }
}

TEST_F(ReadPopulation, IdsAreText) {
  EXPECT_EQ(listing(read(header + "2,seal,1,1,1\n0002,seal,2,2,2\nZoë 李,seal,3,3,3\n")),
            "[2] s(1 1 1)[0002] s(2 2 2)[Zoë 李] s(3 3 3)");
}

TEST_F(ReadPopulation, ThreeDecimalsAfterACommaAreNotThousands) {
  EXPECT_EQ(listing(read("face;part;x;y;z\na;seal;1,250;2,500;3,125\n")), "[a] s(1.25 2.5 3.125)");
}

TEST_F(ReadPopulation, AFileThatCannotBeUsedIsRefusedWithTheCause) {
  expect_refused("", "is empty");
  expect_refused(header, "holds no faces");
  expect_refused("face,part,x,y\na,seal,1,2\n", "line 1: the header has no column named z");
  expect_refused("a,seal,1,2,3\n", "has no header");
  expect_refused("face,part,x,y,z,X\n", "more than one column is named x");
  expect_refused(std::string_view("\xFF\xFE"
                                  "f\0a\0c\0e\0",
                                  10),
                 "is not UTF-8 text");
  expect_refused("face;part;x;y;z\na;seal;1,250;7;8\n",
                 "line 2: the comma in \"1,250\" could mark decimals or thousands");
  expect_refused(header + std::string(io::max_row_bytes + 1, 'a'), "line 2: the row is longer than");
  expect_refused(header + "a,seal,1,2,\n", "line 2): z is missing");
  EXPECT_THAT([&] { read_population(executor, scratch / "absent.csv"); },
              ThrowsMessage<InputError>(HasSubstr("absent.csv: No such file")));
}

TEST_F(ReadPopulation, ABadRowSetsAsideItsOneFace) {
  EXPECT_EQ(rejection_for("b,seal,1,2,3\n\nb,seal,n/a,2,3\n"), "b:5: x is \"n/a\", which is not a finite number");
  EXPECT_EQ(rejection_for("b,seal,1,NaN,3\n"), "b:3: y is \"NaN\", which is not a finite number");
  EXPECT_EQ(rejection_for("b,seal,1,2\n"), "b:3: z is missing");
  EXPECT_EQ(rejection_for("b,seel,1,2,3\n"), "b:3: part is \"seel\"; it must be seal or delineator");
  EXPECT_EQ(rejection_for("b,seal,1,2,3\n,seal,1,2,3\nb,seal,1,2,3\n"), "b:4: the row has no face ID");
  EXPECT_THAT(rejection_for("b,seal,1,5,2,5,3,5\n"), HasSubstr("b:3: the row has more than 5 fields"));
  EXPECT_THAT(rejection_for("b,seal,\"1,2,3\n"), HasSubstr("b:3: x is"));
  EXPECT_THAT(rejection_for("Zo\xEB,seal,1,2,3\n"), HasSubstr("Zo\\xeb:3: its ID is not UTF-8"));
}

TEST_F(ReadPopulation, MissingValueCodesAreNeverTakenForCoordinates) {
  EXPECT_THAT(rejection_for(ring("b,seal,") + "b,delineator,1,\"-9,999\",3\n"),
              HasSubstr("b:43: y is -9999, far outside"));
  EXPECT_EQ(rejection_for("b,seal,1,2,-99.0\n", {.missing = {"NA", "-99"}}),
            "b:3: z is missing: it holds the code -99.0");
  EXPECT_EQ(listing(read(header + "a,seal,998,0,0\na,seal,999,0,0\n")), "[a] s(998 0 0) s(999 0 0)");
}

TEST_F(ReadPopulation, UnitsAreConvertedAndNeverGuessed) {
  EXPECT_EQ(read(header + ring("a,seal,", 2), {.units = Units::in}).points.front(), (Point{50.8, 0, 0}));
  expect_refused(header + ring("a,seal,", 2), "--units in");
  EXPECT_EQ(read(header + ring("twice round,seal,") + ring("twice round,seal,")).faces.size(), 1);
  expect_refused(header + ring("a,seal,", 0.05), "--units m");
  EXPECT_THAT(rejection_for(ring("b,seal,", 5)),
              HasSubstr("b:3: it is 10 mm across, which is impossible for a face; the file seems to be in cm"));
  EXPECT_THAT(rejection_for(ring("b,seal,"), {.units = Units::cm}), HasSubstr("--units mm"));
  EXPECT_THAT(rejection_for(ring("b,seal,", 5000)), HasSubstr("no choice of --units"));
}

TEST_F(ReadPopulation, AFacesRowsMayLieApart) {
  EXPECT_EQ(listing(read(header + "a,seal,1,1,1\nb,seal,2,2,2\na,seal,3,3,3\nb,delineator,4,4,4\n")),
            "[a] s(1 1 1) s(3 3 3)[b] s(2 2 2) d(4 4 4)");
}

TEST_F(ReadPopulation, TwoFacesWithOneIdAreNotMerged) {
  const std::string face = ring("b,seal,") + "b,delineator,1,2,3\n";
  EXPECT_EQ(rejection_for(face + face), "b:44: a second seal line has the same ID as the one from line 3");
}

TEST_F(ReadPopulation, LineNumbersAndQuotedLineBreaksSurviveBlocksAndThreads) {
  std::string text = "face,part,x,y,z,note\n";
  Index faces = 0;
  while (std::ssize(text) < 10 * io::Table::block_bytes) {
    text += fmt::format("{0},seal,{0}.5,2,3,\"a note that looks like rows:\nfalse,seal,1,2,3,\nfalse,seal,1,2,3,\"\r\n",
                        faces++);
  }
  const std::filesystem::path file = scratch.write("crew.csv", text + "bad,seal,1,2,?\n");
  for (const int threads : {1, 0}) {
    const Population population = read_population(Executor({.device = Device::cpu, .threads = threads}), file);
    ASSERT_EQ(population.faces.size(), faces);
    for (Index i = 0; i < faces; ++i) {
      ASSERT_EQ(population.faces[i].line, 2 + 3 * i);
      ASSERT_THAT(population.seal(population.faces[i]), ElementsAre(Point{static_cast<double>(i) + 0.5, 2, 3}));
    }
    EXPECT_THAT(population.rejected, ElementsAre(testing::Field(&Rejection::line, 2 + 3 * faces)));
  }
}

TEST_F(ReadPopulation, AFolderOfTables) {
  scratch.write("b.CSV", "face;part;x;y;z\nb;seal;2;2;2\ntwice;delineator;0;0;0\n");
  scratch.write("a.csv", header + "a,seal,1,1,1\ntwice,seal,0,0,0\n");
  scratch.write("subjects.csv", "face,age\n");
  scratch.write("._a.csv", "not a table");
  const Population population = read_folder();
  EXPECT_EQ(listing(population), "[a] s(1 1 1)[b] s(2 2 2)");
  ASSERT_EQ(population.rejected.size(), 1);
  EXPECT_THAT(describe(population.rejected[0]),
              testing::ContainsRegex("face twice .*b.CSV, line 3.*also used in .*a.csv"));
}

TEST_F(ReadPopulation, TheDigitisersPairsOfFiles) {
  scratch.write("a.seal.txt", "Subject a\r\n  1.5   2\t3\r\n");
  scratch.write("a.delineators.txt", "4,5,6\n");
  scratch.write("b.seal.txt", "Z (mm) Y (mm) X (mm)\n3 2 1,5\n");
  scratch.write("b.delineators.txt", "point;x;y;z\n1;4;5;6\n");
  scratch.write("c.seal.txt", "1 2 3\n");
  scratch.write("d.seal.txt", "1 2 3\n");
  scratch.write("d.delineators.txt", "title\n1 2 3\n1 2\n");
  const Population population = read_folder();
  EXPECT_EQ(listing(population), "[a] s(1.5 2 3) d(4 5 6)[b] s(1.5 2 3) d(4 5 6)");
  ASSERT_EQ(population.rejected.size(), 2);
  EXPECT_EQ(population.rejected[0].reason, "c.delineators.txt is missing");
  EXPECT_THAT(describe(population.rejected[1]), HasSubstr("d.delineators.txt, line 3): z is missing"));
}

TEST_F(ReadPopulation, TheDigitisersSingleFileEndsInTheDelineators) {
  std::string text = ring("", 50, ' ');
  for (int i = 1; i <= 14; ++i) text += fmt::format("{} 0 0\n", i);
  scratch.write("0002.txt", text);
  scratch.write("short.txt", "1 2 3\n");
  const Population population = read_folder();
  ASSERT_EQ(population.faces.size(), 1);
  EXPECT_EQ(population.faces[0].id, "0002");
  EXPECT_EQ(population.faces[0].seal.count, 40);
  EXPECT_EQ(population.delineators(population.faces[0]).front(), (Point{1, 0, 0}));
  EXPECT_THAT(population.rejected, ElementsAre(testing::Field(&Rejection::reason, HasSubstr("too few"))));
}

TEST_F(ReadPopulation, WhatIsWrittenReadsBackExactly) {
  Population population = synthesise_population(executor, {.count = 300});
  for (const char* id : {"0002", "-7", "=1+1", "Smith, \"J\"", "a;b", "two\nlines", "李"})
    population.add(id, {{{1e-7, 2, 3}}, {}});
  write_population(executor, population, scratch / "new/crew.csv");
  EXPECT_TRUE(listing(read_population(executor, scratch / "new/crew.csv")) == listing(population));
}

TEST_F(ReadPopulation, ACancelledWriteLeavesTheEarlierFile) {
  const std::stop_source stop;
  stop.request_stop();
  const Executor cancelled({.device = Device::cpu, .stop = stop.get_token()});
  const Population population = read(header + "a,seal,1,2,3\n");
  const auto before = test::contents_of(scratch.path());
  EXPECT_THROW(write_population(cancelled, population, scratch / "crew.csv"), Cancelled);
  EXPECT_EQ(test::contents_of(scratch.path()), before);
}

}  // namespace
}  // namespace facewright
