// Euclidean distance matrix analysis (thesis 2.2.3).
#include <algorithm>
#include <cmath>

#include "host/forms/batches.hpp"
#include "kernels/core/backend.hpp"
#include "kernels/core/require.hpp"
#include "kernels/math/form_matrix.hpp"

namespace facewright {
namespace {

using namespace kernels;

/// Calls body(i, j, ratio) for each pair that has one.
template <class Body>
void for_each_ratio(std::span<const double> ratios, int landmarks, const Body& body) {
  auto ratio = ratios.begin();
  for (int i = 0; i < landmarks; ++i) {
    for (int j = i + 1; j < landmarks; ++j, ++ratio) {
      if (!std::isnan(*ratio)) body(i, j, *ratio);
    }
  }
}

struct RatioRange {
  double least = HUGE_VAL, greatest = 0;
  std::array<int, 4> landmarks{};  ///< Of those two pairs

  double t() const { return greatest > 0 ? greatest / least : NAN; }
};

RatioRange range_without(std::span<const double> ratios, int landmarks, int left_out) {
  RatioRange range;
  for_each_ratio(ratios, landmarks, [&](int i, int j, double ratio) {
    if (i == left_out || j == left_out) return;
    if (ratio < range.least) range.least = ratio, range.landmarks[0] = i, range.landmarks[1] = j;
    if (ratio > range.greatest) range.greatest = ratio, range.landmarks[2] = i, range.landmarks[3] = j;
  });
  return range;
}

double median_of_logarithms(std::vector<double> logarithms) {
  const auto middle = logarithms.begin() + std::ssize(logarithms) / 2;
  std::ranges::nth_element(logarithms, middle);
  return logarithms.size() % 2 == 1 ? *middle : (*middle + *std::max_element(logarithms.begin(), middle)) / 2;
}

std::vector<LandmarkInfluence> rank_landmarks(std::span<const double> ratios, int landmarks, const RatioRange& range,
                                              double median) {
  std::vector<double> sums(landmarks), pairs(landmarks);
  for_each_ratio(ratios, landmarks, [&](int i, int j, double ratio) {
    const double departure = std::abs(std::log(ratio) - median);
    for (const int landmark : {i, j}) sums[landmark] += departure, ++pairs[landmark];
  });
  std::vector<LandmarkInfluence> influences(landmarks);
  for (int i = 0; i < landmarks; ++i) {
    const bool is_extreme = std::ranges::contains(range.landmarks, i);
    influences[i] = {i, sums[i] / std::max(pairs[i], 1.0),
                     is_extreme ? range_without(ratios, landmarks, i).t() : range.t()};
  }
  std::ranges::stable_sort(influences, std::greater(), &LandmarkInfluence::influence);
  return influences;
}

double squared_relative_error(const MeanFormMatrix& sample, std::size_t pair) {
  return sample.forms > 1 ? square(sample.deviations[pair] / sample.means[pair]) / static_cast<double>(sample.forms)
                          : 0;
}

}  // namespace

Matrix form_matrices(const Executor& executor, const Forms& forms) {
  require_forms(forms, max_paired_landmarks);
  const Index pairs = pair_count(forms.landmarks);
  Matrix matrices(forms.count(), pairs);
  FormBatches(executor, forms, 10 * pairs, pairs).for_each("form matrices", [&](const FormRows& rows, Index first) {
    HostResult distances(executor, &matrices(first, 0), rows.count * pairs);
    run(executor, FormMatrixTask{rows, distances.data()});
    distances.fetch();
  });
  return matrices;
}

MeanFormMatrix mean_form_matrix(const Executor& executor, const Forms& forms) {
  require_forms(forms, max_paired_landmarks);
  const Index pairs = pair_count(forms.landmarks);
  const auto reference = upload(executor, forms.form(0).coordinates);
  auto totals = upload(executor, std::vector<double>(2 * pairs));
  const FormBatches batches(executor, forms, 10 * pairs, divide_up(2 * pairs, forms_in_a_block));
  batches.for_each("form matrices", [&](const FormRows& rows, Index /*first*/) {
    run(executor, FormMomentsTask{rows, reference.data(), totals.data()});
  });
  const Array<double> sums = download(executor, totals);
  const Matrix first = form_matrices(executor, forms.form(0));
  require_finite_results(forms, sums);
  require_finite_results(forms, first.values);

  MeanFormMatrix result{forms.count(), forms.landmarks, std::vector<double>(pairs), std::vector<double>(pairs, NAN)};
  const auto count = static_cast<double>(forms.count());
  for (Index pair = 0; pair < pairs; ++pair) {
    const double shift = sums[2 * pair] / count;
    result.means[pair] = first.values[pair] + shift;
    if (count > 1)
      result.deviations[pair] = std::sqrt(std::max(sums[2 * pair + 1] - count * square(shift), 0.0) / (count - 1));
  }
  return result;
}

FormDifference form_difference(const MeanFormMatrix& a, const MeanFormMatrix& b) {
  require_between("the number of landmarks", a.landmarks, 2, max_paired_landmarks);
  const std::size_t pairs = pair_count(a.landmarks);
  for (const auto* values : {&a.means, &a.deviations, &b.means, &b.deviations})
    require_size("a mean form matrix", std::ssize(*values), pair_count(a.landmarks));

  FormDifference result{std::vector<double>(pairs, NAN), std::vector<double>(pairs, NAN)};
  std::vector<double> logarithms;
  double sum = 0;
  for (std::size_t pair = 0; pair < pairs; ++pair) {
    if (!(a.means[pair] > 0 && b.means[pair] > 0)) continue;
    const double ratio = result.ratios[pair] = a.means[pair] / b.means[pair];
    sum += logarithms.emplace_back(std::log(ratio));
    if (a.forms + b.forms > 2)
      result.standard_errors[pair] =
          ratio * std::sqrt(squared_relative_error(a, pair) + squared_relative_error(b, pair));
  }
  if (logarithms.empty()) throw InputError("no two landmarks are apart on both forms");
  const RatioRange range = range_without(result.ratios, a.landmarks, -1);
  result.t = range.t();
  result.size_ratio = std::exp(sum / static_cast<double>(logarithms.size()));
  result.influences = rank_landmarks(result.ratios, a.landmarks, range, median_of_logarithms(std::move(logarithms)));
  return result;
}

}  // namespace facewright
