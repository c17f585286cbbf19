// Each feature set is worked out again, literally, from the prepared points.
#include <numeric>

#include "tests/support/backends.hpp"
#include "tests/support/linear_algebra.hpp"
#include "tests/support/shapes.hpp"
#include "tests/support/sizings.hpp"
#include "tests/support/textbook_fuzzy.hpp"

namespace facewright::test {
namespace {

/// Largest first.
std::vector<double> magnitudes(const SealArea& area, double sill, Ranges ranges) {
  std::vector<double> values = decompose(literal_energy(all_points(area), sill, ranges)).values;
  values.resize(values.size() - 3);
  for (double& value : values) value = -value;
  return values;
}

std::vector<double> reciprocals(std::vector<double> values) {
  for (double& value : values) value = 1 / value;
  return values;
}

std::vector<double> largest(std::vector<double> values, int count) {
  std::ranges::sort(values, std::greater());
  values.resize(count);
  return values;
}

std::vector<double> percentiles(std::vector<double> values, int count) {
  std::ranges::sort(values);
  const Index last = std::ssize(values) - 1;
  std::vector<double> picked;
  for (int k = 1; k <= count; ++k) {
    const double place = static_cast<double>(last * k) / count;
    const auto below = static_cast<Index>(place);
    picked.push_back(std::lerp(values[below], values[std::min(below + 1, last)], place - std::floor(place)));
  }
  return picked;
}

/// Before any KLT.
std::vector<double> describe(const Inspection& face, const Sizing& sizing, int count) {
  const double sill = face.measures.sill;
  const auto spectrum = [&](const SealArea& area) { return magnitudes(area, sill, sizing.ranges); };
  const auto extent = [&](double Point::* axis) {
    const auto [low, high] = std::ranges::minmax(all_points(face.oriented), {}, axis);
    return high.*axis - low.*axis;
  };
  switch (sizing.model.set) {
    case FeatureSet::eigen_percentiles: return percentiles(spectrum(face.oriented), count);
    case FeatureSet::eigen_top: return largest(spectrum(face.oriented), count);
    case FeatureSet::eigen_inverse: return largest(reciprocals(spectrum(face.oriented)), count);
    case FeatureSet::eigen_inverse_percentiles: return percentiles(reciprocals(spectrum(face.sparsed)), count);
    case FeatureSet::eigen_klt: return spectrum(face.sparsed);
    case FeatureSet::length_width: return {extent(&Point::x), extent(&Point::y)};
    case FeatureSet::form: return flattened(umeyama_aligned(all_points(face.sparsed), sizing.model.mean_form));
    case FeatureSet::energy_klt: break;
  }
  const Matrix energy = literal_energy(all_points(face.sparsed), sill, sizing.ranges);
  return {energy.values.begin(), energy.values.end()};
}

/// From the Gram matrix, whose eigenvectors are the scores but for their scale.
Matrix principal_scores(Matrix table, int count) {
  centre_columns(table);
  Matrix gram(table.rows, table.rows), scores(table.rows, count);
  for (Index i = 0; i < table.rows; ++i) {
    const auto row = table.row(i);
    for (Index j = 0; j < table.rows; ++j)
      gram(i, j) = std::inner_product(row.begin(), row.end(), table.row(j).begin(), 0.0);
  }
  const Decomposition found = decompose(gram);
  for (Index i = 0; i < table.rows; ++i) {
    for (int k = 0; k < count; ++k) scores(i, k) = std::sqrt(found.values[k]) * found.vectors(k, i);
  }
  return scores;
}

/// Memberships and the objective depend on no axis's sign or order, and hold only for the right features.
void expect_clustered_on_literal_features(const Population& population, const SizingOptions& options) {
  const FeatureSet set = options.features[0];
  SCOPED_TRACE(name(set));
  const Sizing sizing = size_population(cpu(), population, options);
  Matrix features;
  for (const Face& face : population.faces) {
    const auto row =
        describe(inspect(cpu(), area_of(population, face), options.preparation), sizing, options.components);
    features.values.append_range(row);
    features.columns = std::ssize(row);
    ++features.rows;
  }
  if (set == FeatureSet::eigen_klt || set == FeatureSet::energy_klt || set == FeatureSet::form) {
    features = principal_scores(features, options.components);
  }
  const double m = sizing.model.fuzziness;
  const TextbookPartition expected =
      textbook_memberships(features, textbook_centres(features, sizing.memberships, m), m);
  EXPECT_LT(largest_difference(sizing.memberships.values, expected.memberships.values), 1e-6);
  EXPECT_NEAR(sizing.candidates[0].clustering.objective / expected.objective, 1, 1e-8);
  EXPECT_EQ(sizing.candidates[0].components, features.columns);
}

TEST(Features, AllEightEqualTheirDefinitions) {
  const Population population = simulated({.count = 15});
  for (const FeatureSet set : all_feature_sets)
    expect_clustered_on_literal_features(population, quick({.features = {set}}));
}

TEST(Features, FollowTheNumbersOfComponentsAndPointsAndTheGivenRanges) {
  const Population population = simulated({.count = 15, .seed = 2});
  for (const FeatureSet set : {FeatureSet::eigen_inverse_percentiles, FeatureSet::energy_klt, FeatureSet::form}) {
    expect_clustered_on_literal_features(
        population,
        quick({.preparation = {.points = 25}, .ranges = Ranges{40, 30}, .features = {set}, .components = 3}));
  }
}

TEST(Features, OfTheThesissMethodEqualTheirDefinition) {
  expect_clustered_on_literal_features(simulated({.count = 20}), quick(SizingOptions::thesis()));
}

TEST(Features, FormsAreAlignedToTheirProcrustesMean) {
  const Population population = simulated({.count = 60});
  const std::vector<Point> mean =
      size_population(cpu(), population, quick({.features = {FeatureSet::form}})).model.mean_form;
  std::vector<std::vector<Point>> aligned;
  aligned.reserve(population.faces.size());
  for (const Face& face : population.faces) {
    aligned.push_back(umeyama_aligned(all_points(inspect(cpu(), area_of(population, face)).sparsed), mean));
  }
  // A digitiser reads to 0.01 mm.
  EXPECT_LT(rms_distance(mean_shape(aligned), mean), 0.01);
}

}  // namespace
}  // namespace facewright::test
