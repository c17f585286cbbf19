#include "host/jobs/mirrored_forms.hpp"

#include <algorithm>
#include <cmath>
#include <numeric>

namespace facewright::jobs {
namespace {

/// Each form's distance in shape from a target, and from its mirror image.
struct HandedFits {
  HandedFits(const Executor& executor, const Forms& forms, std::span<const double> target)
      : direct(procrustes(executor, forms, target, {.scale = true}).distances) {
    std::vector<double> image(target.begin(), target.end());
    mirror_form(image, forms.dimensions);
    mirrored = procrustes(executor, forms, image, {.scale = true}).distances;
  }

  Array<double> direct, mirrored;
};

/// The mean of some of the forms, once they all have the hand of the first.
std::vector<double> one_handed_mean(const Executor& executor, const Forms& forms) {
  const Index count = std::min<Index>(forms.count(), 256);
  std::vector<double> some;
  for (Index i = 0; i < count; ++i) some.append_range(forms.form(i * forms.count() / count).coordinates);
  const HandedFits fits(executor, forms.like(some), forms.form(0).coordinates);
  for (Index i = 0; i < count; ++i) {
    if (fits.mirrored[i] < fits.direct[i])
      mirror_form(std::span(some).subspan(i * forms.columns(), forms.columns()), forms.dimensions);
  }
  return procrustes_mean(executor, forms.like(some), {.scale = true}).mean;
}

/// Noise alone turns over a form that is nearly flat, so a misfit counts only far beyond the usual one.
double least_telling_misfit(const HandedFits& fits, std::span<const double> mean) {
  std::vector<double> best(fits.direct.size());
  std::ranges::transform(fits.direct, fits.mirrored, best.begin(), [](double a, double b) { return std::min(a, b); });
  const auto median = best.begin() + std::ssize(best) / 2;
  std::ranges::nth_element(best, median);
  return 4 * *median + 1e-9 * std::sqrt(std::inner_product(mean.begin(), mean.end(), mean.begin(), 0.0));
}

}  // namespace

void mirror_form(std::span<double> coordinates, int dimensions) {
  for (std::size_t x = 0; x < coordinates.size(); x += dimensions) coordinates[x] = -coordinates[x];
}

std::vector<bool> find_mirrored_forms(const Executor& executor, const Forms& forms,
                                      std::span<const double> tie_breaker) {
  std::vector<bool> is_mirrored(forms.count());
  if (forms.count() < 2) return is_mirrored;
  const std::vector<double> mean = one_handed_mean(executor, forms);
  HandedFits fits(executor, forms, mean);
  const double least_misfit = least_telling_misfit(fits, mean);
  Index lead = 0;
  for (Index i = 0; i < forms.count(); ++i) lead += fits.mirrored[i] < fits.direct[i] ? -1 : 1;
  const HandedFits breaker(executor, forms.like(tie_breaker), mean);
  if (lead < 0 || (lead == 0 && breaker.mirrored[0] < breaker.direct[0])) std::swap(fits.direct, fits.mirrored);
  for (Index i = 0; i < forms.count(); ++i)
    is_mirrored[i] = fits.direct[i] > std::max(2 * fits.mirrored[i], least_misfit);
  return is_mirrored;
}

}  // namespace facewright::jobs
