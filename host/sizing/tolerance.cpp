// What real fit tests say of the tolerance.
#include <fmt/core.h>

#include <algorithm>
#include <cmath>

#include "facewright/error.hpp"
#include "facewright/fit.hpp"

namespace facewright {
namespace {

constexpr double z_95 = 1.959964;

/// The Mann-Whitney share, from tests in order of mismatch.
double concordance_of(std::span<const FitTest> sorted, double passes, double failures) {
  double pairs = 0, passes_below = 0;
  for (auto tie = sorted.begin(); tie != sorted.end();) {
    const auto end = std::ranges::upper_bound(tie, sorted.end(), tie->mismatch, {}, &FitTest::mismatch);
    const auto passed = static_cast<double>(std::ranges::count(tie, end, true, &FitTest::passed));
    pairs += (static_cast<double>(end - tie) - passed) * (passes_below + 0.5 * passed);
    passes_below += passed;
    tie = end;
  }
  return pairs / (passes * failures);
}

/// The log odds of a pass are intercept + slope · (mismatch - centre).
struct Logistic {
  double centre, intercept = 0, slope = 0;
  double information[3] = {};  ///< Σ p(1 - p) · (1, x, x²)
  double likelihood = 0;       ///< Its logarithm, with the penalty

  double determinant() const { return information[0] * information[2] - information[1] * information[1]; }
  double log_odds(double x) const { return intercept + slope * x; }
  double chance(double x) const { return 1 / (1 + std::exp(-log_odds(x))); }
  /// Of the log odds at x.
  double variance(double x) const {
    return (information[2] - 2 * x * information[1] + x * x * information[0]) / determinant();
  }
};

Logistic evaluated(std::span<const FitTest> tests, Logistic curve) {
  for (const FitTest& test : tests) {
    const double x = test.mismatch - curve.centre, p = curve.chance(x),
                 against = (test.passed ? -1 : 1) * curve.log_odds(x);
    curve.likelihood -= std::max(against, 0.0) + std::log1p(std::exp(-std::abs(against)));
    curve.information[0] += p * (1 - p);
    curve.information[1] += p * (1 - p) * x;
    curve.information[2] += p * (1 - p) * x * x;
  }
  curve.likelihood += 0.5 * std::log(curve.determinant());
  return curve;
}

/// Fisher scoring on Firth's (1993) modified score, with steps halved until they climb.
Logistic fit_logistic(std::span<const FitTest> tests, double centre) {
  Logistic curve = evaluated(tests, {centre});
  for (int round = 0; round < 500; ++round) {
    double score[2] = {};
    for (const FitTest& test : tests) {
      const double x = test.mismatch - centre, p = curve.chance(x), leverage = p * (1 - p) * curve.variance(x);
      const double residual = (test.passed ? 1 : 0) - p + leverage * (0.5 - p);
      score[0] += residual;
      score[1] += residual * x;
    }
    const auto& [ones, xs, squares] = curve.information;
    const double raise = (squares * score[0] - xs * score[1]) / curve.determinant();
    const double tilt = (ones * score[1] - xs * score[0]) / curve.determinant();
    Logistic next = curve;
    for (int halvings = 0; halvings < 20 && !(next.likelihood > curve.likelihood); ++halvings) {
      const double share = std::ldexp(1, -halvings);
      next = evaluated(tests, {centre, curve.intercept + share * raise, curve.slope + share * tilt});
    }
    if (!(next.likelihood > curve.likelihood)) break;
    curve = next;
  }
  return curve;
}

}  // namespace

ToleranceEstimate estimate_tolerance(std::span<const FitTest> tests) {
  if (!std::ranges::all_of(tests, [](const FitTest& test) { return std::isfinite(test.mismatch); })) {
    throw InputError("a fit test's mismatch is not finite");
  }
  ToleranceEstimate estimate{std::ssize(tests), std::ranges::count(tests, true, &FitTest::passed)};
  const auto without_tolerance = [&](std::string reason) {
    estimate.failure = std::move(reason);
    return estimate;
  };
  const auto passes = static_cast<double>(estimate.passes), failures = static_cast<double>(estimate.tests) - passes;
  if (passes == 0 || failures == 0)
    return without_tolerance(fmt::format("{} of {} passed", estimate.passes, estimate.tests));

  std::vector<FitTest> sorted(tests.begin(), tests.end());
  std::ranges::sort(sorted, {}, &FitTest::mismatch);
  estimate.concordance = concordance_of(sorted, passes, failures);
  const double by_chance = std::sqrt((passes + failures + 1) / (12 * passes * failures));
  if (estimate.concordance < 0.5 + z_95 * by_chance)
    return without_tolerance("the masks that failed have no more mismatch than chance would give");

  const Logistic curve = fit_logistic(sorted, sorted[sorted.size() / 2].mismatch);
  const double even_odds = -curve.intercept / curve.slope, tolerance = curve.centre + even_odds;
  if (!(curve.slope < 0 && tolerance > sorted.front().mismatch && tolerance < sorted.back().mismatch)) {
    return without_tolerance("the pass rate does not fall through a half within the mismatches that were tested");
  }
  const double margin = z_95 * std::sqrt(curve.variance(even_odds)) / -curve.slope;
  estimate.tolerance = tolerance;
  estimate.low = std::max(tolerance - margin, 0.0);
  estimate.high = tolerance + margin;
  return estimate;
}

}  // namespace facewright
