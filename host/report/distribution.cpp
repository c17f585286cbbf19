#include "host/report/distribution.hpp"

#include <algorithm>

namespace facewright::report {

Distribution::Distribution(std::vector<double> values) : sorted_(std::move(values)) {
  std::erase_if(sorted_, [](double value) { return !std::isfinite(value); });
  std::ranges::sort(sorted_);
}

double Distribution::quantile(double share) const {
  if (sorted_.empty()) return NAN;
  const double place = share * static_cast<double>(count() - 1);
  const auto below = static_cast<Index>(place);
  return std::lerp(sorted_[below], sorted_[std::min(below + 1, count() - 1)], place - std::floor(place));
}

Plot Distribution::histogram(Frame frame, std::string value_title, std::string count_title) const {
  const double most_bins = std::min(2 * std::sqrt(count()), 40.0);
  Plot plot("A histogram", frame, {std::move(value_title)},
            {.title = std::move(count_title), .covers = {0, 0}, .whole = true});
  if (sorted_.empty()) return plot;
  const double spread = sorted_.back() - sorted_.front();
  const double step = round_step(std::max(spread / most_bins, 0.01 * std::abs(sorted_.back()) + 1e-9));
  double bin = std::floor(sorted_.front() / step);
  for (auto first = sorted_.begin(); first != sorted_.end(); ++bin) {
    const auto end = std::lower_bound(first, sorted_.end(), (bin + 1) * step);
    plot.bar({(bin + 0.04) * step, (bin + 0.96) * step}, {0, static_cast<double>(end - first)}, Colour::blue);
    first = end;
  }
  return plot;
}

}  // namespace facewright::report
