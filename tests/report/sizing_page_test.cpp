#include "host/report/sizing_page.hpp"

#include <gmock/gmock.h>

#include "host/geometry/shapes.hpp"
#include "host/report/wording.hpp"
#include "tests/support/sizings.hpp"

namespace facewright::report {
namespace {

using testing::AllOf;
using testing::HasSubstr;
using testing::Not;

class SizingPage : public testing::Test {
 protected:
  std::string page() const { return sizing_page({sizing, population}); }

  /// Every list at its longest, and every name long and made of characters that swell when escaped.
  void inflate(int sizes, Index faces) {
    const std::string long_name(5000, '<');
    for (Face& face : population.faces) face.id = long_name;
    sizing.sizes[0].representative = long_name;
    sizing.sizes[0].prototype.seal = resampled(sizing.sizes[0].prototype.seal, max_seal_points);
    sizing.sizes.resize(sizes, Size(sizing.sizes[0]));
    sizing.model.centres = {sizes, 2, Array<double>(std::size_t{2} * sizes, 1)};
    sizing.faces.resize(faces, SizedFace(sizing.faces[0]));
    for (Index row = 0; row < faces; ++row) {
      sizing.faces[row].size = static_cast<int>(row % sizes);
      sizing.faces[row].custom = true;
    }
    sizing.sample.resize(sizing.options.sample_faces, SampledFace(sizing.sample[0]));
    for (Index row = 0; SampledFace& face : sizing.sample) face.row = row++;
    sizing.everyone.faces = sizing.everyone.custom = faces;
    sizing.everyone.tariffs.assign(sizes, {100.0 / sizes, 0, 5});
    sizing.groups.assign(1000, sizing.everyone);
    for (GroupFit& group : sizing.groups) group.column = group.value = long_name;
    for (int count = 1; count <= sizes; ++count) {
      // As many ribbons as can be wide enough to draw.
      Matrix flow(count - 1, count, Array<double>(Index{count - 1} * count, 0));
      std::fill_n(flow.values.begin(), std::min<std::size_t>(flow.values.size(), 229),
                  static_cast<double>(faces) / 229);
      sizing.sweep.push_back({.sizes = count, .counts = std::vector(count, faces / count), .flow = flow});
    }
    sizing.rejected.assign(1000, {long_name, long_name, 1, long_name});
    sizing.notes.assign(1000, long_name);
  }

  Executor executor{{.device = Device::cpu}};
  Population population = test::simulated({.count = 60});
  Sizing sizing = size_population(executor, population, test::quick({.features = {FeatureSet::form}}));
};

TEST_F(SizingPage, LeadsWithTheAnswer) {
  const std::string whole = page(), start = whole.substr(0, whole.find(">Prototypes</h2>"));
  const GroupFit& everyone = sizing.everyone;
  for (const FitFigures& fit : {everyone.fit, everyone.held_out.value_or(FitFigures{})}) {
    std::string cells;
    for (const int mm : {2, 3, 4, 5}) cells += "<td>" + percent(fit.percent_within(mm)) + "</td>";
    EXPECT_THAT(start, HasSubstr(cells + "<td>" + decimal(fit.mean_mismatch, 2) + " mm"));
  }
  for (const auto [tariff, low, high] : everyone.tariffs)
    EXPECT_THAT(start, HasSubstr(percent(tariff) + "</b></td><td>" + percent(low) + " to " + percent(high)));
  EXPECT_THAT(start, AllOf(HasSubstr("4 mm (a convention"), HasSubstr("does not replace a leak test")));
}

TEST_F(SizingPage, LeavesOutWhatThereIsNoDataFor) {
  for (const char* absent : {"Groups", "How many sizes", "Fit tests", "Library", "Set aside", "skin", "are simulated"})
    EXPECT_THAT(page(), Not(HasSubstr(absent)));
  EXPECT_THAT(page(), AllOf(HasSubstr("Held-out"), HasSubstr("Xie-Beni")));
  sizing = assign_sizes(executor, sizing, population);
  EXPECT_THAT(page(), AllOf(HasSubstr("3 saved sizes"), Not(HasSubstr("Held-out")), Not(HasSubstr("Xie-Beni"))));
}

TEST_F(SizingPage, ListsTheWorstServedWhenItMustCut) {
  for (SizedFace& face : sizing.faces) face.custom = true;
  sizing.everyone.custom = 60;
  sizing.faces[41].mismatch = 77;
  sizing.groups.assign(100, sizing.everyone);
  sizing.groups[70] = {.column = "trade", .value = "pilot", .fitted = {12, 5, 20}, .badly_served = true};
  EXPECT_THAT(page(), AllOf(HasSubstr("</thead>\n<tr><td class=\"text\">simulated-0000041<"),
                            HasSubstr("10 of 60 are shown; all are in <code>custom.csv"),
                            HasSubstr("<tr class=\"marked\"><td class=\"text\">trade: pilot<"),
                            HasSubstr("30 of 100 are shown; all are in <code>groups.csv")));
}

TEST_F(SizingPage, WeighsEachSizesFit) {
  std::vector<double> weights(60, 0);
  weights[sizing.faces[7].face] = 2;
  sizing.faces[7].mismatch = 33;
  EXPECT_THAT(sizing_page({.sizing = sizing, .population = population, .weights = weights}), HasSubstr("<td>33.00<"));
}

TEST_F(SizingPage, SumsUpTheSkinGapsThatCouldBeMeasured) {
  sizing.skin_gaps.assign(60, {NAN, NAN, NAN});
  std::ranges::copy(std::array<SkinGap, 3>{{{1, 2, -3}, {2, 3, -4}, {9, 9, -9}}}, sizing.skin_gaps.begin());
  EXPECT_THAT(page(), AllOf(HasSubstr("RMS gap <small>median 2.00 mm"), HasSubstr("median −4.00 mm"),
                            HasSubstr("measured on 3 scans")));
}

TEST_F(SizingPage, SaysWhetherTheTargetWasMet) {
  for (const auto& [tolerance, verdict] : {std::pair(9.0, "Target met"), {0.5, "Target missed"}}) {
    sizing = size_population(
        executor, population,
        test::quick({.features = {FeatureSet::form}, .tolerance = tolerance, .sweep = {{1, 2}}, .accommodate = 90}));
    EXPECT_THAT(page(), AllOf(HasSubstr(verdict), HasSubstr(describe_accommodation(sizing))));
  }
}

TEST_F(SizingPage, StaysUnderFiveMegabytesWhenAllIsLarge) {
  inflate(max_clusters, 1'000'000);
  const std::string text = sizing_page({sizing, population, {.notes = sizing.notes}});
  EXPECT_THAT(text, HasSubstr("25 of 1,000 are shown; all are in <code>rejected.csv"));
  RecordProperty("bytes", std::to_string(text.size()));
  EXPECT_LT(text.size(), 5'000'000);
}

}  // namespace
}  // namespace facewright::report
