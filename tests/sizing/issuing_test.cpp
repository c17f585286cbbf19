// Prototypes, fits and tariffs, worked out again from each face's seal line.
#include <map>

#include "tests/support/backends.hpp"
#include "tests/support/linear_algebra.hpp"
#include "tests/support/shapes.hpp"
#include "tests/support/sizings.hpp"

namespace facewright::test {
namespace {

using Line = std::vector<Point>;
constexpr int fit_points = 64;

Line at_even_steps(Line line) {
  line.push_back(line[0]);
  std::vector<double> arcs = {0};
  for (std::size_t i = 1; i < line.size(); ++i) arcs.push_back(arcs.back() + distance(line[i - 1], line[i]));
  Line steps;
  for (int k = 0; k < fit_points; ++k) {
    const double arc = arcs.back() * k / fit_points;
    const auto i = std::ranges::upper_bound(arcs, arc) - arcs.begin() - 1;
    const double t = (arc - arcs[i]) / (arcs[i + 1] - arcs[i]);
    const Point a = line[i], b = line[i + 1];
    steps.push_back({std::lerp(a.x, b.x, t), std::lerp(a.y, b.y, t), std::lerp(a.z, b.z, t)});
  }
  return steps;
}

double mismatch(const Line& mask, const Line& face) { return rms_distance(umeyama_aligned(mask, face), face); }

struct Sized {
  explicit Sized(const SizingOptions& options) : sizing(size_population(cpu(), population, options)) {
    for (const Size& size : sizing.sizes) masks.push_back(at_even_steps(size.prototype.seal));
    for (const Face& face : population.faces) {
      faces.push_back(inspect(cpu(), area_of(population, face), {options.preparation.orientation, {}, fit_points}));
    }
  }

  const Line& line(Index face) const { return faces[face].sparsed.seal; }
  Index cluster(Index face) const {
    const auto memberships = sizing.memberships.row(face);
    return std::ranges::max_element(memberships) - memberships.begin();
  }
  Index representative(Index size) const {
    Index best = 0;
    for (Index i = 0; i < count; ++i) best = sizing.memberships(i, size) > sizing.memberships(best, size) ? i : best;
    return best;
  }

  static constexpr Index count = 120;
  Population population = simulated({.count = count});
  Sizing sizing;
  std::vector<Line> masks;
  std::vector<Inspection> faces;
};

TEST(Issuing, EachPersonGetsThePrototypeOfLeastMismatch) {
  const Sized sized({.tolerance = 2});
  for (Index i = 0; i < Sized::count; ++i) {
    const SizedFace& face = sized.sizing.faces[i];
    const Line seated = umeyama_aligned(sized.masks[face.size], sized.line(i));
    EXPECT_NEAR(face.mismatch, rms_distance(seated, sized.line(i)), 1e-9);
    EXPECT_NEAR(face.max_gap, largest_distance(seated, sized.line(i)), 1e-9);
    EXPECT_EQ(face.fits, face.mismatch <= 2);
    EXPECT_EQ(face.indeterminate, sized.sizing.memberships(i, sized.cluster(i)) < 0.8);
    for (const Line& mask : sized.masks) EXPECT_GT(mismatch(mask, sized.line(i)), face.mismatch - 1e-9);
  }
}

TEST(Issuing, SizesRunFromShortestAndTheirTariffsAreTheirShares) {
  const Sized sized({});
  const std::vector<Size>& sizes = sized.sizing.sizes;
  ASSERT_EQ(sizes.size(), 6);
  EXPECT_TRUE(std::ranges::is_sorted(sizes, {}, &Size::length));
  for (int k = 0; k < 6; ++k) {
    EXPECT_EQ(sizes[k].count, std::ranges::count(sized.sizing.faces, k, &SizedFace::size));
    EXPECT_DOUBLE_EQ(sizes[k].tariff_percent, 100.0 * sizes[k].count / Sized::count);
    EXPECT_EQ(sizes[k].representative, sized.population.faces[sized.representative(k)].id);
    const auto [chin, bridge] = std::ranges::minmax(all_points(sizes[k].prototype), {}, &Point::x);
    EXPECT_NEAR(sizes[k].length, bridge.x - chin.x, 1e-9);
    EXPECT_NEAR(sizes[k].prototype.seal[0].x, bridge.x, 0.5);
  }
}

TEST(Issuing, DepthRunsFromTheCheeksToTheNoseTip) {
  const Population one = simulated({.count = 1});
  const SealArea face = inspect(cpu(), area_of(one, one.faces[0])).oriented;
  const Sizing sizing = size_population(cpu(), one, {.clustering = {.clusters = 1}});
  EXPECT_NEAR(sizing.sizes[0].depth, face.delineators[4].z - std::ranges::min(face.seal, {}, &Point::z).z, 0.2);
}

TEST(Issuing, APrototypeIsTheProcrustesMeanOfItsCluster) {
  const Sized sized({});
  std::map<Index, std::vector<Line>> members;
  for (Index i = 0; i < Sized::count; ++i) {
    members[sized.cluster(i)].push_back(umeyama_aligned(sized.line(i), sized.masks[sized.cluster(i)]));
  }
  ASSERT_EQ(members.size(), 6);
  for (const auto& [size, lines] : members) {
    // The prototype is a spline through the mean's 64 points.
    const Line& prototype = sized.sizing.sizes[size].prototype.seal;
    Line knots;
    for (std::size_t i = 0; i < prototype.size(); i += prototype.size() / fit_points) knots.push_back(prototype[i]);
    EXPECT_LT(mismatch(knots, mean_shape(lines)), 0.01) << "size " << size;
  }
}

TEST(Issuing, TheBestFittingFeaturesWinAndRangesAreThePopulationsMeans) {
  const Sized sized({});
  const Sizing& sizing = sized.sizing;
  ASSERT_EQ(sizing.candidates.size(), 3);
  const Candidate best = std::ranges::min(sizing.candidates, {}, &Candidate::mismatch_to_mean_form);
  EXPECT_EQ(sizing.model.set, best.set);
  EXPECT_DOUBLE_EQ(best.safety_factor, Sized::count / (6.0 * best.components));

  Ranges ranges;
  double to_representative = 0;
  for (Index i = 0; i < Sized::count; ++i) {
    ranges.x += sized.faces[i].measures.range_x / Sized::count;
    ranges.y += sized.faces[i].measures.range_y / Sized::count;
    to_representative += mismatch(sized.line(sized.representative(sized.cluster(i))), sized.line(i)) / Sized::count;
  }
  EXPECT_NEAR(sizing.ranges.x, ranges.x, 1e-9);
  EXPECT_NEAR(sizing.ranges.y, ranges.y, 1e-9);
  EXPECT_NEAR(best.mismatch_to_representative, to_representative, 1e-9);
}

TEST(Issuing, TheThesisCopiesARealFaceAndIssuesByMembership) {
  const Sized sized(SizingOptions::thesis());
  EXPECT_EQ(sized.sizing.model.set, FeatureSet::energy_klt);
  for (Index i = 0; i < Sized::count; ++i) {
    EXPECT_EQ(sized.sizing.faces[i].size, sized.cluster(i));
    EXPECT_NEAR(sized.sizing.faces[i].mismatch, mismatch(sized.masks[sized.cluster(i)], sized.line(i)), 1e-9);
  }
  for (Index size = 0; size < 6; ++size) {
    const SealArea& prototype = sized.sizing.sizes[size].prototype;
    const SealArea face = area_of(sized.population, sized.population.faces[sized.representative(size)]);
    const SealArea dense =
        inspect(cpu(), face, {Orientation::pca, {}, static_cast<int>(prototype.seal.size())}).sparsed;
    EXPECT_LT(mismatch(all_points(prototype), all_points(dense)), 1e-9);
  }
}

TEST(Issuing, OneFaceMakesOneSizeThatFitsIt) {
  const Sizing sizing = size_population(cpu(), simulated({.count = 1}), {.clustering = {.clusters = 1}});
  EXPECT_EQ(sizing.sizes.at(0).tariff_percent, 100);
  EXPECT_EQ(sizing.memberships(0, 0), 1);
  // Only the spline through its 64 points stands between them.
  EXPECT_LT(sizing.faces[0].mismatch, 0.15);
}

}  // namespace
}  // namespace facewright::test
