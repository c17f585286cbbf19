#include <gmock/gmock.h>

#include "facewright/error.hpp"
#include "facewright/scan_io.hpp"
#include "tests/io/scratch_folder.hpp"
#include "tests/support/shared_data.hpp"

namespace facewright {
namespace {

using testing::AllOf;
using testing::ElementsAre;
using testing::FieldsAre;
using testing::HasSubstr;
using testing::ThrowsMessage;

class ReadLandmarks : public testing::Test {
 protected:
  LandmarkSet read(const std::string& name, const std::string& text, const ReadOptions& options = {}) const {
    return read_landmarks(scratch.write(name, text), options).at(0);
  }

  void expect_refused(const std::string& name, const std::string& text, const char* cause) const {
    EXPECT_THAT([&] { read(name, text); }, ThrowsMessage<InputError>(AllOf(HasSubstr(name), HasSubstr(cause))));
  }

  /// Each file of these tests has one point that is placed and one that is not.
  static void expect_tip_and_gap(const LandmarkSet& set, const char* tip = "prn", const char* gap = "gn") {
    EXPECT_THAT(set.landmarks, ElementsAre(FieldsAre(tip, Point{1.5, -2, 3}), FieldsAre(gap, std::nullopt)));
  }

  test::ScratchFolder scratch;
};

TEST_F(ReadLandmarks, FromTables) {
  expect_tip_and_gap(read("a.csv", "label,x,y,z\nprn,1.5,-2,3\ngn,,,\n"));
  expect_tip_and_gap(read("a.csv", "Scan 7\r\nZ;Y;X;Name\r\n3;-2;1,5;prn\r\nNaN;NaN;NaN;gn\r\n"));
  expect_tip_and_gap(read("a.csv", "prn,1.5,-2,3\ngn,-99,-99,-99\n", {.missing = {"-99"}}));
  expect_tip_and_gap(read("a.csv", "0.15,-0.2,0.3\nNA,NA,NA\n", {.units = Units::cm}), "", "");
  expect_tip_and_gap(read("a.csv", "prn,1.5,-2,3,\ngn,,,,\n"));
  expect_tip_and_gap(read("a.csv", "1.5,-2,3,\nNA,NA,NA,\n"), "", "");
  expect_refused("a.csv", "label,l,p,s,defined\nprn,1,2,3,1\n", "line 2: with no header that names x, y and z");
  expect_refused("a.csv", "label,x,y,z\nprn,1,two,3\n", "line 2: \"two\" is not a finite number");
  expect_refused("a.csv", "label,x,y,z\nprn,1,5,2,3\n", "line 2: the row has more than 4 fields");
  expect_refused("a.csv", "label,x,y\nprn,1,2\n", "no column named z");
}

TEST_F(ReadLandmarks, FromSlicerOnTheAxesOfTheMesh) {
  const LandmarkSet old = read("a.fcsv",
                               "# Markups fiducial file version = 5.0\n# CoordinateSystem = RAS\n"
                               "# columns = id,x,y,z,ow,ox,oy,oz,vis,sel,lock,label,desc,associatedNodeID\n"
                               "1,-1.5,2,3,0,0,0,1,1,1,0,prn,\"a, b\",,2,0\n2,0,0,0,0,0,0,1,1,1,0,gn,,,0,0\n");
  expect_tip_and_gap(in_space_of_mesh(old, Space::undeclared));
  EXPECT_EQ(in_space_of_mesh(old, Space::ras).landmarks[0].position, (Point{-1.5, 2, 3}));

  const LandmarkSet markups = read("a.mrk.json", R"({"markups": [
      {"type": "Fiducial", "coordinateUnits": ["um", "UCUM", "micrometer"], "controlPoints": [
        {"label": "prn", "position": [1500, -2000, 3000], "positionStatus": "defined"},
        {"label": "gn", "position": "", "positionStatus": "undefined"}]},
      {"type": "ClosedCurve", "coordinateSystem": "RAS", "coordinateUnits": "mm",
       "controlPoints": [{"position": [1, 2, 3]}]}]})");
  expect_tip_and_gap(in_space_of_mesh(markups, Space::lps));
  EXPECT_THAT(markups.curves, ElementsAre(ElementsAre(Point{-1, -2, 3})));
  expect_refused("a.mrk.json", R"({"markups": [)", "not Slicer's markups");
  expect_refused("a.mrk.json",
                 R"({"markups": [{"controlPoints": )" + std::string(500'000, '[') + std::string(500'000, ']') + "}]}",
                 "nests over");
  expect_refused("a.fcsv", "# CoordinateSystem = IJK\n", "RAS or LPS");
}

TEST_F(ReadLandmarks, FromMeshLab) {
  expect_tip_and_gap(read("a_picked_points.pp",
                          "<!DOCTYPE PickedPoints>\n<PickedPoints><DocumentData/>"
                          "<point z='3' name='prn' active='1' y='-2' x='1.5'/>"
                          "<point x='0' y='0' z='0' active='0' name='gn'/></PickedPoints>"));
  expect_refused("a.pp", "<PickedPoints><point x='1' y='2'/></PickedPoints>", "z of point 1");
}

TEST_F(ReadLandmarks, FromTps) {
  const auto sets = read_landmarks(scratch.write("a.TPS",
                                                 "lm3=2\r\n3 -4 6\r\nNA NA NA\r\nCURVES=1\r\nPOINTS=1\r\n2 2 2\r\n"
                                                 "ID=first one \r\nScale = 0,5\r\n\r\nLM=1\r\n7 8\r\n"));
  ASSERT_EQ(sets.size(), 2);
  expect_tip_and_gap(sets[0], "", "");
  EXPECT_EQ(sets[0].id, "first one");
  EXPECT_THAT(sets[0].curves, ElementsAre(ElementsAre(Point{1, 1, 1})));
  EXPECT_EQ(sets[1].landmarks[0].position, (Point{7, 8, 0}));
  expect_refused("a.tps", "LM3=1\n1 2 3\nSCALE=\n", "line 3: SCALE is \"\"");
  expect_refused("a.tps", "LM3=2000000000\n1 2 3\n", "cut short");
}

std::vector<Landmark> numbered(std::initializer_list<const char*> labels) {
  std::vector<Landmark> landmarks;
  for (const char* label : labels) landmarks.push_back({label, Point{static_cast<double>(landmarks.size()), 0, 0}});
  return landmarks;
}

std::vector<double> numbers_matched(const std::vector<Landmark>& landmarks) {
  std::vector<double> numbers;
  for (const Point point : match_landmarks(landmarks)) numbers.push_back(point.x);
  return numbers;
}

TEST(MatchLandmarks, ByLabelOrElseByOrder) {
  EXPECT_THAT(numbers_matched(numbered({"Menton", "chL", "Right Cheilion", "pn", "nasion", "se", "tragion", "ex-L",
                                        "en_l", "enR", "exocanthion_right"})),
              ElementsAre(10, 9, 8, 7, 5, 3, 2, 1, 0));
  EXPECT_THAT(numbers_matched(numbered({"F-1", "F-2", "F-3", "", "", "", "", "", ""})),
              ElementsAre(0, 1, 2, 3, 4, 5, 6, 7, 8));
  for (const auto& [landmarks, cause] :
       {std::pair{numbered({"1", "2"}), "must be just 9"},
        {numbered({"exR", "enR", "enL", "exL", "se", "prn", "chR"}), "lack cheilion_left, gnathion"},
        {numbered({"prn", "pronasale"}), "two landmarks are labelled as pronasale"}}) {
    EXPECT_THAT([&given = landmarks] { match_landmarks(given); }, ThrowsMessage<InputError>(HasSubstr(cause)));
  }
}

using SampleLandmarks = test::SharedDataTest;

TEST_F(SampleLandmarks, AreRead) {
  const LandmarkSet slicer = read_landmarks(data("landmarks/SCP1_Endo.fcsv")).at(0);
  EXPECT_EQ(slicer.space, Space::ras);
  EXPECT_THAT(slicer.landmarks.at(4), FieldsAre("SCP1_Endo-5", Point{109.008, 105.572, 17.332}));
  const LandmarkSet tps = read_landmarks(data("landmarks/allo1.tps")).at(0);
  EXPECT_EQ(tps.landmarks.size(), 12);
  EXPECT_EQ(tps.curves.size(), 4);
  EXPECT_DOUBLE_EQ(tps.landmarks[0].position->x, 1404 * 0.00389);
}

}  // namespace
}  // namespace facewright
