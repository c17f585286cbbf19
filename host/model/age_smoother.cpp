#include "host/model/age_smoother.hpp"

#include <fmt/format.h>

#include <algorithm>
#include <cctype>

#include "kernels/core/require.hpp"
#include "kernels/math/value.hpp"

namespace facewright {
namespace model {

using namespace kernels;

AgeGroup::AgeGroup(const GrowthSample& whole, std::string label, std::vector<Index> members)
    : sample(whole), name(std::move(label)), people(std::move(members)), sums(0, whole.values.columns) {
  // Ties go by their values, so that the order of the rows cannot change who a resample draws.
  std::ranges::sort(people, [&](Index a, Index b) {
    return sample.ages[a] != sample.ages[b]
               ? sample.ages[a] < sample.ages[b]
               : std::ranges::lexicographical_compare(sample.values.row(a), sample.values.row(b));
  });
  for (const Index person : people) {
    if (ages.empty() || ages.back() != sample.ages[person]) {
      ages.push_back(sample.ages[person]);
      counts.push_back(0);
      sums.values.resize(++sums.rows * sums.columns, 0);
    }
    ++counts.back();
    for (Index j = 0; j < sums.columns; ++j) sums(sums.rows - 1, j) += sample.values(person, j);
  }
}

std::string AgeGroup::fault() const {
  if (ages.size() > 1) return {};
  const char* const cause = people.empty()       ? "has nobody"
                            : people.size() == 1 ? "has only one person"
                                                 : "is all of one age";
  return fmt::format("the group {:?} {}, so it has no trajectory", name, cause);
}

std::vector<AgeGroup> age_groups(const GrowthSample& sample) {
  const Index count = sample.values.rows;
  require_between("the number of people", count, 1, max_growth_people);
  require_between("the number of columns", sample.values.columns, 1, max_growth_columns);
  require_size("the values", std::ssize(sample.values.values), count * sample.values.columns);
  require_size("the ages", std::ssize(sample.ages), count);
  const bool is_divided = !sample.grouping.values.empty();
  const std::vector<std::string> names = is_divided ? sample.grouping.values : std::vector<std::string>{"all"};
  require_between("the number of groups", std::ssize(names), 1, max_growth_groups);
  if (is_divided) require_size("the groups", std::ssize(sample.grouping.groups), count);

  std::vector<std::vector<Index>> members(names.size());
  for (Index person = 0; person < count; ++person) {
    const auto is_usable = [](double number) { return magnitude(number) < 1e100; };
    if (!is_usable(sample.ages[person]) || !std::ranges::all_of(sample.values.row(person), is_usable))
      throw InputError(fmt::format("row {} has a number that is not finite", person + 1));
    const int group = is_divided ? sample.grouping.groups[person] : 0;
    require_between("a group's place", group, 0, std::ssize(names) - 1);
    members[group].push_back(person);
  }
  std::vector<AgeGroup> groups;
  groups.reserve(names.size());
  for (std::size_t group = 0; group < names.size(); ++group)
    groups.emplace_back(sample, names[group], std::move(members[group]));
  return groups;
}

double kernel_weight(const Smoothness& smoothness, double offset) {
  const double widths = magnitude(offset) / smoothness.width;
  return smoothness.kernel == AgeKernel::triangular ? greater(1 - widths, 0.0) : std::exp(-3 * square(widths));
}

double kernel_reach(const Smoothness& smoothness) {
  return smoothness.width * (smoothness.kernel == AgeKernel::triangular ? 1 : 3.5);
}

/// Calls use(place, weight) for each distinct age within reach.
template <class Use>
void AgeSmoother::for_each_near(double t, Use use) const {
  const std::vector<double>& ages = group_.ages;
  const double reach = kernel_reach(smoothness_);
  for (auto age = std::ranges::lower_bound(ages, t - reach); age != ages.end() && *age <= t + reach; ++age)
    use(age - ages.begin(), kernel_weight(smoothness_, *age - t));
}

/// Both kernels are log-concave, so this never falls as t rises. Where nobody is near, t itself keeps that true.
double AgeSmoother::age_at(double t) const {
  double total = 0, offsets = 0;
  for_each_near(t, [&](Index place, double weight) {
    total += weight * group_.counts[place];
    offsets += weight * group_.counts[place] * (group_.ages[place] - t);
  });
  return total > 0 ? t + offsets / total : t;
}

AgeMean AgeSmoother::mean_at(double t) const {
  AgeMean mean{age_at(t), t, 0, std::vector<double>(group_.sums.columns)};
  double total = 0, squares = 0;
  for_each_near(t, [&](Index place, double weight) {
    total += weight * group_.counts[place];
    squares += square(weight) * group_.counts[place];
    for (Index j = 0; const double sum : group_.sums.row(place)) mean.values[j++] += weight * sum;
  });
  if (total == 0) return {t, t};
  for (double& value : mean.values) value /= total;
  mean.effective = square(total) / squares;
  return mean;
}

std::vector<AgeSpan> AgeSmoother::gaps() const {
  std::vector<AgeSpan> gaps;
  for (std::size_t i = 1; i < group_.ages.size(); ++i) {
    if (group_.ages[i] - group_.ages[i - 1] > smoothness_.width) gaps.push_back({group_.ages[i - 1], group_.ages[i]});
  }
  return gaps;
}

std::expected<AgeMean, std::string> AgeSmoother::mean_of_age(double age) const {
  double low = group_.ages.front(), high = group_.ages.back();
  const double close = 1e-11 * (high - low) + 1e-15 * magnitude(age);
  if (const auto [from, to] = reach(); !(age >= from - close && age <= to + close)) {
    return std::unexpected(fmt::format("the group {:?} reaches only ages {:.4g} to {:.4g} with a width of {}{}",
                                       group_.name, from, to, smoothness_.width,
                                       age > low && age < high ? "; a narrower one reaches further" : ""));
  }
  const auto older = std::ranges::lower_bound(group_.ages, age);
  if (older != group_.ages.begin() && older != group_.ages.end() && *older != age &&
      *older - older[-1] > smoothness_.width) {
    return std::unexpected(
        fmt::format("the group {:?} has nobody between the ages of {} and {}, a gap wider than the kernel", group_.name,
                    older[-1], *older));
  }
  // Secant steps, since the mean age is nearly linear in t; with a halving wherever one would leave the bracket.
  constexpr int max_steps = 200;
  double t = std::clamp(age, low, high), slope = 1, excess = age_at(t) - age;
  for (int step = 0; step < max_steps && magnitude(excess) > close; ++step) {
    (excess < 0 ? low : high) = t;
    const double secant = t - excess / slope;
    const double next = secant > low && secant < high && step % 8 != 7 ? secant : (low + high) / 2;
    const double next_excess = age_at(next) - age;
    slope = (next_excess - excess) / (next - t);
    t = next, excess = next_excess;
  }
  AgeMean mean = mean_at(t);
  if (mean.values.empty()) return std::unexpected(fmt::format("the group {:?} has nobody near that age", group_.name));
  mean.age = age;
  return mean;
}

std::vector<double> AgeSmoother::slopes_at(double t) const {
  const double step = smoothness_.width / 20;
  const AgeMean before = mean_at(t - step), after = mean_at(t + step);
  std::vector<double> slopes(group_.sums.columns);
  if (before.values.empty() || after.values.empty() || after.age - before.age < 1e-9 * step) return slopes;
  for (std::size_t j = 0; j < slopes.size(); ++j)
    slopes[j] = (after.values[j] - before.values[j]) / (after.age - before.age);
  return slopes;
}

}  // namespace model

struct GrowthNorms::Groups {
  GrowthSample sample;
  Smoothness smoothness;
  std::vector<model::AgeGroup> groups = model::age_groups(sample);
};

GrowthNorms::GrowthNorms(const GrowthSample& sample, const Smoothness& smoothness)
    : groups_(std::make_unique<Groups>(sample, smoothness)) {
  validate(smoothness);
}

GrowthNorms::~GrowthNorms() = default;

AgeMean GrowthNorms::at(std::string_view group, double age) const {
  const auto folded = [](unsigned char c) { return std::tolower(c); };
  std::vector<std::string_view> names;
  for (const model::AgeGroup& each : groups_->groups) {
    names.push_back(each.name);
    if (!std::ranges::equal(each.name, group, {}, folded, folded)) continue;
    if (const std::string fault = each.fault(); !fault.empty()) throw InputError(fault);
    auto mean = model::AgeSmoother(each, groups_->smoothness).mean_of_age(age);
    if (!mean) throw InputError(fmt::format("there is no mean of age {}: {}", age, mean.error()));
    return std::move(*mean);
  }
  throw InputError(fmt::format("there is no group {:?}; there are {}", group, fmt::join(names, ", ")));
}

void validate(const Smoothness& smoothness) { require_above("the kernel's width", smoothness.width, 0, 1e9); }

std::string_view name(AgeKernel kernel) { return kernel == AgeKernel::triangular ? "triangular" : "gaussian"; }

}  // namespace facewright
