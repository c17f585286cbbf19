// The share fitted is a sum of steps, so each is softened to σ((1 - strain) / softness), where a face's strain is 1
// at the limits. The gradient of that sum draws each form to a weighted mean of its faces, in which those near the
// limits count most. The softness falls gradually, and stops while enough faces still count to keep out their noise.
#include "host/sizing/coverage.hpp"

#include <algorithm>
#include <cmath>

#include "host/geometry/shapes.hpp"
#include "host/sizing/trial.hpp"
#include "kernels/math/point.hpp"

namespace facewright {
namespace {

using namespace kernels;

double strain(const Choice& choice, const FitLimits& limits) {
  return std::max(choice.mismatch / limits.tolerance, choice.max_gap / limits.max_gap.value_or(infinity));
}

/// The slope of the softened step, over the mismatch.
double pull(double strain, double softness) {
  constexpr double least_strain = 0.25;
  return 1 /
         (square(std::cosh(std::min(0.5 * magnitude(1 - strain) / softness, 100.0))) * std::max(strain, least_strain));
}

void move_towards(std::vector<Point>& points, const std::vector<Point>& aims, double share) {
  for (std::size_t i = 0; i < points.size(); ++i) points[i] = between(points[i], aims[i], share);
}

}  // namespace

std::vector<SealArea> cover_most(Cohort& cohort, const Training& training, std::vector<SealArea> forms,
                                 const FitLimits& limits) {
  constexpr Index most_faces = 16'384;
  constexpr int steps = 40;
  constexpr double first_softness = 0.2, last_softness = 0.05, stride = 0.6;
  const Executor& executor = cohort.executor;
  const Array<Index> rows = thinned(training.rows, most_faces);
  const RowSource curves = selected_rows(executor, cohort.aligned, rows, cohort.budget);
  const Index count = std::ssize(forms);

  std::vector<SealArea> best = forms;
  double most_fitted = -1;
  for (int step = 0; step <= steps; ++step) {
    executor.report({"covering", step, steps});
    const double softness = first_softness * std::pow(last_softness / first_softness, 1.0 * step / steps);
    const Array<Choice> choices = download(executor, Targets(executor, seal_lines(forms)).choose(curves, limits));
    Array<double> pulls(rows.size() * count, 0);
    double fitted = 0;
    for (Index i = 0; i < std::ssize(rows); ++i) {
      const double weight = cohort.weight(rows[i]), strained = strain(choices[i], limits);
      pulls[i * count + choices[i].first] = weight * pull(strained, softness);
      fitted += weight / (1 + std::exp((strained - 1) / last_softness));
    }
    if (fitted > most_fitted) {
      best = forms;
      most_fitted = fitted;
    }

    std::vector<SealArea> means = forms;
    move_to_means(executor, curves, upload(executor, pulls), means);
    for (Index k = 0; k < count; ++k) {
      move_towards(forms[k].seal, means[k].seal, stride);
      move_towards(forms[k].delineators, means[k].delineators, stride);
    }
  }
  return best;
}

}  // namespace facewright
