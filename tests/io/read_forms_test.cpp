#include <gmock/gmock.h>

#include "facewright/error.hpp"
#include "facewright/form_io.hpp"
#include "tests/io/scratch_folder.hpp"
#include "tests/support/backends.hpp"
#include "tests/support/shared_data.hpp"

namespace facewright::test {
namespace {

using testing::ElementsAre;
using testing::HasSubstr;

FormSample forms_in(std::string_view text, std::string_view name = "forms.csv", const ReadOptions& options = {},
                    const FormSelection& selection = {}) {
  const ScratchFolder folder;
  return read_forms(cpu(), folder.write(name, text), options, selection);
}

std::string refusal_of(std::string_view text, const ReadOptions& options = {}) {
  try {
    forms_in(text, "forms.csv", options);
  } catch (const InputError& error) {
    return error.what();
  }
  return "";
}

TEST(ReadForms, MatchesLandmarksByLabelInAnyOrderOfRows) {
  const FormSample sample = forms_in("Y;Form;X;Label;sex\n1,5;a;0;tip;f\n4;b;3;Base;m\n2;a;1;base;f\n6;b;5;tip;m\n");
  EXPECT_THAT(sample.ids, ElementsAre("a", "b"));
  EXPECT_EQ(sample.labels[0], "tip");
  EXPECT_EQ(sample.dimensions, 2);
  EXPECT_THAT(sample.coordinates, ElementsAre(0, 1.5, 1, 2, 5, 6, 3, 4));
  EXPECT_THAT(sample.columns, ElementsAre("form", "sex"));
  EXPECT_THAT(sample.fields, ElementsAre("a", "f", "b", "m"));
}

TEST(ReadForms, TakesATableOfOneFormWithAnyHeaderOrNone) {
  for (const char* text : {"x,y\n1,2\n3,4\n", "1 2\n3 4\n", "p,1,2\nq,3,4\n", "id,x,y\n7,1,2\n8,3,4\n",
                           ",x,y\n0,1,2\n1,3,4\n", "id,label,x,y\n1,p,1,2\n2,q,3,4\n", "# x y\n1 2\n3 4\n"}) {
    const FormSample sample = forms_in(text);
    EXPECT_THAT(sample.ids, ElementsAre("forms")) << text;
    EXPECT_THAT(sample.coordinates, ElementsAre(1, 2, 3, 4)) << text;
  }
  EXPECT_THAT(forms_in("1 2 3\n4 5 6\n", "a.txt", {.units = Units::cm}).coordinates,
              ElementsAre(10, 20, 30, 40, 50, 60));
}

TEST(ReadForms, SetsBadFormsAside) {
  const FormSample sample = forms_in(
      "form,label,x,y\nshort,p,0,0\nshort,q,1,0\n"
      "a,p,0,0\na,q,1,0\na,r,0,1\nb,p,0,0\nb,q,2,0\nb,r,0,1\n"
      "word,p,0,0\nword,q,one,0\nword,r,0,1\ncode,p,0,0\ncode,q,1,-77\ncode,r,0,1\n"
      "twice,p,0,0\ntwice,p,1,0\ntwice,r,0,1\ndot,p,1,1\ndot,q,1,1\ndot,r,1,1\n",
      "forms.csv", {.missing = {"-77"}});
  EXPECT_THAT(sample.ids, ElementsAre("a", "b"));
  ASSERT_EQ(sample.rejected.size(), 5U);
  for (int i = 0; const char* reason : {"lacks landmark", "not a finite", "code -77", "given twice", "one point"})
    EXPECT_THAT(sample.rejected[i++].reason, HasSubstr(reason));
  EXPECT_EQ(sample.rejected[1].line, 11);
}

TEST(ReadForms, RefusesACodeThatWasNotNamed) {
  EXPECT_THAT([] { forms_in("x,y\n0,0\n1,-9999\n0,1\n"); },
              testing::ThrowsMessage<InputError>(HasSubstr("--missing=-9999")));
  for (const Units units : {Units::mm, Units::cm}) {
    for (const std::string code : {"-9999.9", "999.99", "-99.9"})
      EXPECT_THAT(refusal_of("x,y\n0,0\n1," + code + "\n0,1\n", {.units = units}), HasSubstr("--missing=" + code));
  }
  EXPECT_EQ(refusal_of("x,y\n0,0\n1,-9999.5\n0,1\n"), "");
}

TEST(ReadForms, FindsLabelsUnderAnyHeading) {
  EXPECT_THAT(forms_in("specimen,Landmark_ID,x,y\ns,70,0,0\ns,30,1,0\n").labels, ElementsAre("70", "30"));
  EXPECT_THAT(forms_in("specimen,pt,x,y,error\ns,2,0,0,0.5\ns,1,1,0,0.7\n").labels, ElementsAre("2", "1"));
  EXPECT_THAT(forms_in(",pt,x,y\n0,tip,0,0\n1,base,1,0\n").labels, ElementsAre("tip", "base"));
  EXPECT_THAT(forms_in("row,specimen,pt,x,y\n1,a,p,0,0\n2,a,q,1,0\n3,b,q,2,0\n4,b,p,0,3\n").coordinates,
              ElementsAre(0, 0, 1, 0, 0, 3, 2, 0));
  const char* two = "x,y,old,new\n0,0,p,u\n1,0,q,v\n";
  EXPECT_THAT(refusal_of(two), HasSubstr("either old or new could label"));
  EXPECT_THAT(forms_in(two, "a.csv", {}, {.label_column = "new"}).labels, ElementsAre("u", "v"));
  EXPECT_FALSE(forms_in(two, "a.csv", {}, {.label_column = "none"}).is_labelled);
}

TEST(ReadForms, RefusesRowsThatCouldMakeFormsInTwoWays) {
  const char* crossed = "no,skull,x,y\n1,a,0,0\n2,a,1,0\n3,a,0,1\n2,b,2,0\n1,b,0,0\n3,b,0,1\n";
  EXPECT_THAT(refusal_of(crossed), HasSubstr("--form no or --form skull"));
  EXPECT_THAT(forms_in(crossed, "a.csv", {}, {{"skull"}}).coordinates, ElementsAre(0, 0, 1, 0, 0, 1, 0, 0, 2, 0, 0, 1));

  const std::string rows = "F,1,0,0\nF,1,1,0\nF,1,0,1\nF,2,0,0\nF,2,2,0\nF,2,0,1\nM,1,0,0\nM,1,3,0\nM,1,0,1\n";
  EXPECT_THAT(refusal_of("sex,specimen,x,y\n" + rows), HasSubstr("--form specimen,sex"));
  EXPECT_THAT(forms_in("sex,specimen,x,y\n" + rows, "a.csv", {}, {{"specimen", "sex"}}).ids,
              ElementsAre("1/F", "2/F", "1/M"));
  EXPECT_THAT(refusal_of("no,x,y\n1,0,0\n2,1,0\n1,0,0\n2,2,0\n"), HasSubstr("the same no comes back"));

  const char* sides = "x,y,side\n1,0,r\n2,0,r\n1,1,r\n-1,0,l\n-2,0,l\n-1,1,l\n";
  EXPECT_THAT(refusal_of(sides), HasSubstr("--form none"));
  EXPECT_EQ(forms_in(sides, "a.csv", {}, {{"none"}}).labels.size(), 6U);
}

TEST(ReadForms, RefusesBareRowsThatMayBeNumbered) {
  const char* text = "1 0.5 2\n2 4 1\n3 7 3\n";
  EXPECT_THAT(refusal_of(text), HasSubstr("--label 1"));
  EXPECT_THAT(forms_in(text, "a.txt", {}, {.label_column = "1"}).coordinates, ElementsAre(0.5, 2, 4, 1, 7, 3));
  EXPECT_EQ(forms_in(text, "a.txt", {}, {.label_column = "none"}).dimensions, 3);
  EXPECT_EQ(forms_in("0 0 0\n1 0 0\n0 1 0\n2 2 1\n").dimensions, 3);
}

TEST(ReadForms, SetsAsideTheSpecimensWhoseScalingIsOdd) {
  const std::string scaled = "LM=2\n0 0\n100 100\nSCALE=0.01\n", plain = "LM=2\n0 0\n100 100\n";
  EXPECT_THAT(forms_in(plain + scaled, "s.tps").ids, ElementsAre("2"));
  const FormSample sample = forms_in(plain + scaled + plain, "s.tps");
  EXPECT_THAT(sample.ids, ElementsAre("1", "3"));
  EXPECT_THAT(sample.rejected.at(0).reason, HasSubstr("SCALE="));
}

TEST(ReadForms, MatchesAbbreviationsWithinASample) {
  EXPECT_THAT(forms_in("form,label,x,y\na,exR,1,0\na,gn,2,0\nb,gnathion,4,0\nb,exocanthion_right,3,0\n").coordinates,
              ElementsAre(1, 0, 2, 0, 3, 0, 4, 0));
}

TEST(ReadForms, TakesTheDecimalMarkFromOtherColumnsWhenInDoubt) {
  EXPECT_THAT(forms_in("x,y,kg\n\"1,250\",\"1,689\",77.3\n\"1,300\",\"1,780\",81.5\n").coordinates,
              ElementsAre(1250, 1689, 1300, 1780));
  EXPECT_THAT(forms_in("x;y;kg\n1,250;2;77,3\n1,500;3;81,5\n").coordinates, ElementsAre(1.25, 2, 1.5, 3));
  EXPECT_THAT(refusal_of("x\ty\tkg\n1,250\t1,689\t77.3\n1,300\t1,780\t81.5\n"), HasSubstr("decimals or thousands"));
}

TEST(ReadForms, GoesOnAfterABadSpecimenOfATpsFile) {
  const FormSample sample = forms_in(
      "LM=2\n0 0\n1 1\nID=a\nSCALE=2\nLM=2\n0 0\nID=cut\nLM=2\n0 x\n1 1\nID=word\nLM=2\n0 0\nLM=2\n5 6\n7 "
      "8\nSCALE=1\nLM=2\n1 "
      "1\n",
      "s.tps");
  EXPECT_THAT(sample.ids, ElementsAre("a", "5"));
  EXPECT_THAT(sample.coordinates, ElementsAre(0, 0, 2, 2, 5, 6, 7, 8));
  ASSERT_EQ(sample.rejected.size(), 4U);
  EXPECT_EQ(sample.rejected[0].face, "cut");
  EXPECT_EQ(sample.rejected[1].face, "word");
}

TEST(ReadForms, TakesAFolderOfMixedFormats) {
  const ScratchFolder folder;
  folder.write("a.csv", "label,x,y,z\np,1,2,3\nq,4,5,6\n");
  folder.write("b.csv", "label,x,y,z\nq,0,0,1\nr,9,9,9\np,0,0,2\n");
  folder.write("c.tps", "LM3=2\n1 1 1\n2 2 2\n");
  folder.write("d.mrk.json", "{");
  folder.write("e.csv", "label,x,y,z\np,1,2,3\nq,4,5,7\n");
  folder.write("subjects.csv", "face,age\na,3\n");
  const FormSample sample = read_forms(cpu(), folder.path());
  EXPECT_THAT(sample.ids, ElementsAre("a", "b", "c", "e"));
  EXPECT_EQ(sample.coordinates[8], 2);
  ASSERT_EQ(sample.rejected.size(), 1U);
  EXPECT_EQ(sample.rejected[0].face, "d");
  EXPECT_EQ(sample.notes.size(), 2U);
}

using PublishedForms = SharedDataTest;

TEST_F(PublishedForms, ReadsTheRatsWholeOrByAge) {
  const FormSample all = read_forms(cpu(), data("reference/rats.csv"));
  EXPECT_EQ(all.ids.size(), 144U);
  EXPECT_EQ(all.coordinates.size(), 144U * 8 * 2);
  EXPECT_THAT(all.columns, ElementsAre("specimen", "rat", "age_days"));
  EXPECT_EQ(read_forms(cpu(), data("reference/rats.csv"), {}, {{"Rat"}, {"age_days=7"}}).ids.size(), 18U);
}

}  // namespace
}  // namespace facewright::test
