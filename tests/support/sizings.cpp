#include "tests/support/sizings.hpp"

#include "tests/support/backends.hpp"
#include "tests/support/numbers.hpp"

namespace facewright::test {
namespace {

std::vector<double> numbers_of(const Size& size) {
  std::vector<double> numbers = {size.length, size.width, size.tariff_percent};
  for (const auto* part : {&size.prototype.seal, &size.prototype.delineators}) {
    for (const Point& point : *part) numbers.insert(numbers.end(), {point.x, point.y, point.z});
  }
  return numbers;
}

std::vector<double> numbers_of(const SizedFace& face) {
  const Measures& measures = face.measures;
  std::vector<double> numbers = {face.mismatch, face.max_gap,     measures.length, measures.width,
                                 measures.sill, measures.range_x, measures.range_y};
  for (const Offset& offset : face.offsets) numbers.insert(numbers.end(), {offset.off_face, offset.outward});
  return numbers;
}

void expect_same_candidate(const Candidate& found, const Candidate& expected, double tolerance) {
  SCOPED_TRACE(name(expected.set));
  EXPECT_EQ(found.set, expected.set);
  EXPECT_EQ(found.clustering.fuzziness, expected.clustering.fuzziness);
  EXPECT_NEAR(found.clustering.objective / expected.clustering.objective, 1, tolerance);
  EXPECT_NEAR(found.mismatch_to_mean_form, expected.mismatch_to_mean_form, tolerance);
  EXPECT_NEAR(found.mismatch_to_representative, expected.mismatch_to_representative, tolerance);
}

}  // namespace

Population simulated(const SynthesisOptions& options) { return synthesise_population(cpu(), options); }

SealArea area_of(const Population& population, const Face& face) {
  const auto seal = population.seal(face);
  const auto delineators = population.delineators(face);
  return {{seal.begin(), seal.end()}, {delineators.begin(), delineators.end()}};
}

SizingOptions quick(SizingOptions options) {
  options.clustering.clusters = 3;
  options.clustering.restarts = 8;
  if (options.folds == SizingOptions{}.folds) options.folds = 2;
  return options;
}

void expect_same_sizing(const Sizing& found, const Sizing& expected, double tolerance) {
  ASSERT_EQ(found.faces.size(), expected.faces.size());
  ASSERT_EQ(found.sizes.size(), expected.sizes.size());
  ASSERT_EQ(found.candidates.size(), expected.candidates.size());
  EXPECT_EQ(found.model.set, expected.model.set);
  EXPECT_NEAR(found.everyone.held_out.value_or(FitFigures{}).mean_mismatch,
              expected.everyone.held_out.value_or(FitFigures{}).mean_mismatch, tolerance);
  EXPECT_NEAR(found.ranges.x, expected.ranges.x, tolerance);
  EXPECT_NEAR(found.ranges.y, expected.ranges.y, tolerance);
  EXPECT_LE(relative_error(found.eigenvalues.values, expected.eigenvalues.values), tolerance);
  EXPECT_LE(relative_error(found.model.centres.values, expected.model.centres.values), tolerance);
  EXPECT_LE(largest_difference(found.memberships.values, expected.memberships.values), tolerance);
  for (std::size_t k = 0; k < found.candidates.size(); ++k) {
    expect_same_candidate(found.candidates[k], expected.candidates[k], tolerance);
  }
  for (std::size_t k = 0; k < found.sizes.size(); ++k) {
    EXPECT_EQ(found.sizes[k].representative, expected.sizes[k].representative);
    EXPECT_LE(largest_difference(numbers_of(found.sizes[k]), numbers_of(expected.sizes[k])), tolerance) << "size " << k;
  }
  for (std::size_t i = 0; i < found.faces.size(); ++i) {
    ASSERT_EQ(found.faces[i].size, expected.faces[i].size) << "face " << i;
    ASSERT_LE(largest_difference(numbers_of(found.faces[i]), numbers_of(expected.faces[i])), tolerance) << "face " << i;
  }
}

}  // namespace facewright::test
