// With W the total weight at a person's age and m the mean there, the others' mean misses by W / (W - 1) · (value - m).
#include "host/model/width_trials.hpp"

#include "kernels/core/workers.hpp"
#include "kernels/math/value.hpp"

namespace facewright::model {
namespace {

using namespace kernels;

/// The people of each age as one: their mean, and their squares about it. Very many ages are first rounded.
class AgeCells {
 public:
  explicit AgeCells(const AgeGroup& group) : means_(0, group.sums.columns), overall_(group.sums.columns) {
    constexpr double most_cells = 256;
    const GrowthSample& sample = group.sample;
    const double step =
        static_cast<double>(group.ages.size()) > most_cells ? (group.ages.back() - group.ages.front()) / most_cells : 0;
    for (const Index person : group.people) {
      const double age = step > 0 ? step * std::round(sample.ages[person] / step) : sample.ages[person];
      if (cells_.empty() || cells_.back().age != age) {
        cells_.push_back({age});
        means_.values.resize(++means_.rows * means_.columns, 0);
      }
      Cell& cell = cells_.back();
      ++cell.count, ++people_;
      for (Index j = 0; j < means_.columns; ++j) {
        double& mean = means_(means_.rows - 1, j);
        const double value = sample.values(person, j), before = value - mean;
        mean += before / cell.count;
        cell.squares += before * (value - mean);
        overall_[j] += value / static_cast<double>(group.people.size());
      }
    }
  }

  /// Someone with nobody else in reach is held against the whole group.
  double squared_error(const Smoothness& smoothness) const {
    const double reach = kernel_reach(smoothness);
    std::vector<double> sums(means_.columns);
    double error = 0;
    for (Index own = 0; own < means_.rows; ++own) {
      std::ranges::fill(sums, 0);
      double total = 0;
      for (Index other = 0; other < means_.rows; ++other) {
        const double offset = cells_[other].age - cells_[own].age;
        if (magnitude(offset) > reach) continue;
        const double weight = cells_[other].count * kernel_weight(smoothness, offset);
        total += weight;
        for (Index j = 0; const double mean : means_.row(other)) sums[j++] += weight * mean;
      }
      const bool is_alone = total < 1 + 1e-6;
      double squares = cells_[own].squares;
      for (Index j = 0; j < means_.columns; ++j)
        squares += cells_[own].count * square(means_(own, j) - (is_alone ? overall_[j] : sums[j] / total));
      total = is_alone ? people_ : total;
      error += square(total / (total - 1)) * squares;
    }
    return error;
  }

 private:
  struct Cell {
    double age, count = 0, squares = 0;
  };

  std::vector<Cell> cells_;
  Matrix means_;
  std::vector<double> overall_;
  double people_ = 0;
};

}  // namespace

std::vector<WidthTrial> try_widths(const Executor& executor, std::span<const AgeGroup> groups, AgeKernel kernel,
                                   double span) {
  std::vector<WidthTrial> trials;
  const int top = static_cast<int>(std::floor(std::log10(span)));
  for (int power = top - 3; power <= top; ++power) {
    for (const double digits : {10, 15, 20, 30, 40, 50, 70}) {
      const double width = power < 0 ? digits / std::pow(10, -power) : digits * std::pow(10, power);
      if (width >= span / 50 && width <= 2 * span) trials.push_back({width});
    }
  }
  double people = 0;
  for (const AgeGroup& group : groups) {
    if (!group.fault().empty()) continue;
    executor.report({"trying widths"});
    const AgeCells cells(group);
    executor.workers().for_each(std::ssize(trials),
                                [&](Index i) { trials[i].error += cells.squared_error({kernel, trials[i].width}); });
    people += static_cast<double>(group.people.size());
  }
  for (WidthTrial& trial : trials) trial.error = root(trial.error / people);
  return trials;
}

}  // namespace facewright::model
