#include <gmock/gmock.h>

#include "facewright/error.hpp"
#include "facewright/survey.hpp"
#include "tests/io/scratch_folder.hpp"
#include "tests/support/backends.hpp"

namespace facewright::test {
namespace {

using testing::ElementsAre;
using testing::HasSubstr;

Survey survey_from(std::string_view table, const SurveyColumns& columns = {},
                   const std::vector<std::string>& ids = {"01", "02", "=3"}) {
  Population population;
  for (const std::string& id : ids) population.faces.push_back({id});
  const ScratchFolder scratch;
  return read_survey(cpu(), scratch.write("people.csv", table), population, columns, {.missing = {"-99"}});
}

std::string survey_refusal(std::string_view table, const SurveyColumns& columns = {}) {
  try {
    survey_from(table, columns);
  } catch (const InputError& error) {
    return error.what();
  }
  return "not refused";
}

TEST(ReadSurvey, JoinsASpreadsheetsTableByID) {
  const Survey survey = survey_from(
      "\xEF\xBB\xBF"
      "Crew list\r\nSex;Face;W "
      "(people);Test;Exclude\r\nm;'=3;2,5;FAIL;\r\nF;01;1;Pass;no\r\nM;02;-99,0;;beard\r\nF;01;1;Pass;no\r\nF;04;1;;"
      "\r\n",
      {.weights = "W", .fit_test = "test"});
  EXPECT_THAT(survey.weights, ElementsAre(1, testing::IsNan(), 2.5));
  EXPECT_THAT(survey.fit_tests, ElementsAre(true, std::nullopt, false));
  EXPECT_THAT(survey.excluded, ElementsAre(false, true, false));
  ASSERT_EQ(survey.groupings.size(), 1);
  EXPECT_THAT(survey.groupings[0].values, ElementsAre("F", "M"));
  EXPECT_THAT(survey.groupings[0].groups, ElementsAre(0, 1, 1));
}

TEST(ReadSurvey, GroupsNumbersByQuartileAndPassesOverNames) {
  std::string table = "face,age,name\n";
  std::vector<std::string> ids = {"absent"};
  for (int age = 1; age <= 40; ++age) {
    ids.push_back("f" + std::to_string(age));
    table += ids.back() + "," + std::to_string(age) + ",n" + ids.back() + "\n";
  }
  const Survey survey = survey_from(table, {}, ids);
  ASSERT_EQ(survey.groupings.size(), 1);
  EXPECT_THAT(survey.groupings[0].values, ElementsAre("1 to 10", "11 to 20", "21 to 30", "31 to 40", "not given"));
  EXPECT_EQ(survey.groupings[0].groups[0], 4);
  EXPECT_EQ(survey.groupings[0].groups[11], 1);
  EXPECT_THAT(survey.notes, ElementsAre(HasSubstr("no row for 1 of the faces")));
  EXPECT_EQ(survey_from(table, {.by = {"Name"}}, ids).groupings.at(0).values.size(), 41);
  EXPECT_THAT(survey_from(table + "absent,unknown,n\n", {}, ids).notes,
              ElementsAre(HasSubstr("age is \"unknown\", which is not a number")));
}

TEST(ReadSurvey, KeepsColumnsOfOneNameApart) {
  constexpr std::string_view table = "face,unit (home),unit (now)\n01,a,x\n02,b,y\n=3,b,x\n";
  EXPECT_THAT(survey_from(table).groupings.at(1).values, ElementsAre("x", "y"));
  EXPECT_THAT(survey_refusal(table, {.by = {"unit (now)"}}), HasSubstr("more than one column"));
}

TEST(ReadSurvey, RefusesAWeightThatLooksLikeACode) {
  EXPECT_THAT(survey_refusal("face,w\n01,1.5\n02,9999\n=3,9999\n", {.weights = "w"}),
              testing::ContainsRegex("face 02 .*\"9999\".*--missing"));
  for (const char* table : {"face,w\n01,1\n02,5000\n", "face,w\n01,800\n02,999\n", "face,w\n01,0\n02,99\n"})
    EXPECT_EQ(survey_refusal(table, {.weights = "w"}), "not refused");
}

TEST(ReadSurvey, TakesFitFactorsOnlyWithAPassMark) {
  constexpr std::string_view table = "face,ff\n01,100\n02,99.5\n=3,NA\n";
  EXPECT_THAT(survey_from(table, {.fit_test = "ff", .pass_mark = 100}).fit_tests,
              ElementsAre(true, false, std::nullopt));
  EXPECT_THAT(survey_refusal(table, {.fit_test = "ff"}), HasSubstr("--pass-mark"));
}

TEST(ReadSurvey, AMarkForABlankExcludesNobody) {
  EXPECT_THAT(survey_from("face,exclude\n01,#N/A\n02,NaN\n=3,.\n").excluded, testing::IsEmpty());
}

TEST(ReadSurvey, NamesTheCauseOfARefusal) {
  EXPECT_THAT(survey_refusal("face,w\n01,1\n02,-1\n", {.weights = "w"}),
              testing::ContainsRegex("face 02 .*people.csv, line 3.*w is \"-1\""));
  EXPECT_THAT(survey_refusal("face,sex\n01,F\n01,M\n"), HasSubstr("at line 2"));
  EXPECT_THAT(survey_refusal("face,sex\n1,F\n=3,M\n"), HasSubstr("leading zeros"));
  EXPECT_THAT(survey_refusal("face,sex\nx,F\n"), HasSubstr("none of the faces"));
  EXPECT_THAT(survey_refusal("face,sex\n01,F\n", {.by = {"rank"}}), HasSubstr("no column \"rank\"; it has face, sex"));
}

}  // namespace
}  // namespace facewright::test
