// A resample of a large population draws only m of its n people, and its departure from the whole is scaled by
// √(m/n), which gives it the variance of a full one.
#include "host/sizing/bootstrap.hpp"

#include <algorithm>
#include <cmath>

#include "facewright/fuzzy_c_means.hpp"
#include "kernels/math/random.hpp"

namespace facewright {
namespace {

constexpr Index resamples = 1000;
constexpr Index most_draws = 4096;

/// The percentage in each size, and then that fitted, among draw(0), draw(1), ...
template <class Draw>
void find_percentages(Index count, Draw draw, std::span<double> percentages) {
  std::ranges::fill(percentages, 0);
  double total = 0, fitted = 0;
  for (Index i = 0; i < count; ++i) {
    const Respondent& person = draw(i);
    total += person.weight;
    fitted += person.fits ? person.weight : 0;
    percentages[person.size] += person.weight;
  }
  percentages.back() = fitted;
  for (double& percentage : percentages) percentage = 100 * percentage / total;
}

/// Resampling people who all fit, or of whom none does, would claim certainty. This is Clopper and Pearson's interval
/// for that case, on Kish's effective number of people.
Share unanimous_share(std::span<const Respondent> people) {
  double total = 0, squares = 0;
  for (const Respondent& person : people) total += person.weight;
  for (const Respondent& person : people) squares += (person.weight / total) * (person.weight / total);
  const double least = 100 * std::pow(0.025, squares);
  return people[0].fits ? Share{100, least, 100} : Share{0, 0, 100 - least};
}

}  // namespace

Shares bootstrap_shares(const kernels::Workers& workers, std::span<const Respondent> people, int sizes,
                        std::uint64_t seed) {
  const Index count = std::ssize(people), draws = std::min(count, most_draws);
  std::vector<double> whole(sizes + 1);
  find_percentages(count, [&](Index i) -> const Respondent& { return people[i]; }, whole);

  Matrix resampled(resamples, sizes + 1);
  workers.for_ranges(resamples, 1 + 50'000 / draws, [&](Index first, Index last) {
    for (Index resample = first; resample < last; ++resample) {
      kernels::Random random(seed, Index{2} * max_restarts + resample);
      const auto anyone = [&](Index /*draw*/) -> const Respondent& {
        return people[static_cast<Index>(random.uniform() * static_cast<double>(count))];
      };
      find_percentages(draws, anyone, resampled.row(resample));
    }
  });

  const double scale = std::sqrt(static_cast<double>(draws) / static_cast<double>(count));
  std::vector<double> column(resamples);
  const auto share_of = [&](int k) -> Share {
    for (Index resample = 0; resample < resamples; ++resample) column[resample] = resampled(resample, k);
    const auto bound = [&](Index place) {
      std::ranges::nth_element(column, column.begin() + place);
      return whole[k] + scale * (column[place] - whole[k]);
    };
    constexpr Index tail = resamples / 40;
    return {whole[k], bound(tail - 1), bound(resamples - tail)};
  };
  const bool is_unanimous = !std::ranges::contains(people, !people[0].fits, &Respondent::fits);
  Shares shares{.fitted = is_unanimous ? unanimous_share(people) : share_of(sizes)};
  for (int k = 0; k < sizes; ++k) shares.tariffs.push_back(share_of(k));
  return shares;
}

}  // namespace facewright
