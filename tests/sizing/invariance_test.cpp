// How faces were held, traced and listed does not change their sizes.
#include "tests/support/backends.hpp"
#include "tests/support/shapes.hpp"
#include "tests/support/sizings.hpp"

namespace facewright::test {
namespace {

template <class Change>
void expect_same_sizes_after(Change change) {
  const Population population = simulated({.count = 300});
  Population changed;
  Dice dice(1);
  for (const Face& face : population.faces) changed.add(face.id, change(area_of(population, face), dice));
  for (const SizingOptions& options : {SizingOptions{}, SizingOptions::thesis()}) {
    expect_same_sizing(size_population(cpu(), changed, options), size_population(cpu(), population, options), 1e-6);
  }
}

TEST(SameSizes, InAnyPose) { expect_same_sizes_after(in_random_pose); }

TEST(SameSizes, InEitherDirectionOfTracing) {
  expect_same_sizes_after([](SealArea area, Dice& dice) {
    if (dice.below(2) == 0) std::ranges::reverse(area.seal);
    return area;
  });
}

TEST(SameSizes, FromAnyStartingPoint) {
  expect_same_sizes_after([](const SealArea& traced, Dice& dice) {
    SealArea area = opened(traced);
    std::rotate(area.seal.begin(), area.seal.begin() + dice.below(std::ssize(area.seal)), area.seal.end());
    if (dice.below(2) == 0) area.seal.push_back(area.seal[0]);
    return area;
  });
}

TEST(SameSizes, ToTheLastBitInAnyOrderOfFaces) {
  const Population population = simulated({.count = 300});
  Population shuffled = population;
  Dice dice(2);
  for (Index i = 1; i < std::ssize(shuffled.faces); ++i)
    std::swap(shuffled.faces[i], shuffled.faces[dice.below(i + 1)]);
  const Sizing found = size_population(cpu(), shuffled);
  expect_same_sizing(found, size_population(cpu(), population), 0);
  for (std::size_t i = 0; i < found.faces.size(); ++i) {
    ASSERT_EQ(shuffled.faces[found.faces[i].face].id, population.faces[i].id);
  }
}

// Enough faces for several chunks, and for the search to take a sample.
TEST(SameSizes, ToTheLastBitOnAnyNumberOfThreads) {
  const Population population = simulated({.count = 5000});
  const SizingOptions options{.clustering = {.restarts = 24}};
  const Sizing expected = size_population(cpu({.threads = 1}), population, options);
  for (const int threads : {2, 0})
    expect_same_sizing(size_population(cpu({.threads = threads}), population, options), expected, 0);
}

TEST(SameSizes, FromAnotherSeed) {
  const Population population = simulated({.count = 300});
  // The seed deals the folds, so the held-out fit is left out.
  expect_same_sizing(size_population(cpu(), population, {.clustering = {.seed = 77}, .folds = 0}),
                     size_population(cpu(), population, {.folds = 0}), 1e-7);
}

}  // namespace
}  // namespace facewright::test
