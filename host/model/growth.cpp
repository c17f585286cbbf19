#include "facewright/growth.hpp"

#include <fmt/format.h>

#include <map>

#include "host/model/resampling.hpp"
#include "host/model/width_trials.hpp"
#include "host/sizing/stopwatch.hpp"
#include "kernels/core/require.hpp"
#include "kernels/core/round_step.hpp"
#include "kernels/core/workers.hpp"
#include "kernels/math/value.hpp"

namespace facewright {
namespace model {
namespace {

using namespace kernels;

/// Whether each is marked.
using Stops = std::map<double, bool>;

void add_multiples(AgeSpan span, double step, bool is_marked, Stops& stops) {
  // Dividing by a whole number gives 0.3, where multiplying by 0.1 would not.
  const double per_unit = std::round(1 / step);
  for (auto k = static_cast<Index>(std::ceil(span.from / step)); static_cast<double>(k) * step <= span.to; ++k)
    stops[step < 1 ? static_cast<double>(k) / per_unit : static_cast<double>(k) * step] |= is_marked;
}

void widen(std::optional<AgeSpan>& span, AgeSpan more) {
  span = span ? AgeSpan{lesser(span->from, more.from), greater(span->to, more.to)} : more;
}

/// Round ages in fine steps, and those of a study that measured at only a few, among which a gap may leave no others.
Stops choose_stops(std::span<const AgeGroup> groups, const GrowthOptions& options, AgeSpan ages, AgeSpan reach) {
  constexpr std::size_t few_ages = 20;
  const double reached = greater(reach.to - reach.from, (ages.to - ages.from) / 1000);
  const bool marks_own = options.ages.empty();
  Stops stops;
  add_multiples(reach, round_step(lesser((ages.to - ages.from) / 60, reached / 10)), false, stops);
  add_multiples(reach, round_step(reached / 8), marks_own, stops);
  for (const AgeGroup& group : groups) {
    if (group.ages.size() > few_ages || group.people.size() < 2 * group.ages.size()) continue;
    for (const double age : group.ages) stops[age] |= false;
  }
  for (const double age : options.ages) stops[age] = true;
  return stops;
}

SmoothedPath path_of(const AgeGroup& group, const Smoothness& smoothness) {
  constexpr int steps = 50;
  SmoothedPath path{smoothness};
  const AgeSmoother smoother(group, smoothness);
  for (int step = 0; step <= steps; ++step) {
    AgeMean mean = smoother.mean_at(std::lerp(group.ages.front(), group.ages.back(), 1.0 * step / steps));
    if (!mean.values.empty()) path.means.push_back(std::move(mean));
  }
  return path;
}

void trace(const Executor& executor, const AgeGroup& group, const Stops& stops, Growth& growth,
           Trajectory& trajectory) {
  const auto [kernel, width] = growth.options.smoothness;
  const AgeSmoother smoother(group, growth.options.smoothness);
  const std::vector<std::pair<double, bool>> ages(stops.begin(), stops.end());
  const AgeKernel other = kernel == AgeKernel::triangular ? AgeKernel::gaussian : AgeKernel::triangular;
  trajectory.paths = {
      {{kernel, width}}, {{other, width}}, {{kernel, 0.75 * width}}, {{kernel, 0.5 * width}}, {{kernel, 0.25 * width}}};
  std::vector<std::expected<AgeMean, std::string>> means(ages.size());
  executor.workers().for_each(std::ssize(trajectory.paths) + std::ssize(ages), [&](Index item) {
    if (const Index stop = item - std::ssize(trajectory.paths); stop >= 0) {
      means[stop] = smoother.mean_of_age(ages[stop].first);
    } else {
      trajectory.paths[item] = path_of(group, trajectory.paths[item].smoothness);
    }
  });

  trajectory.gaps = smoother.gaps();
  if (const std::vector<AgeSpan>& gaps = trajectory.gaps; !gaps.empty()) {
    growth.notes.push_back(
        fmt::format("the group {:?} has nobody between the ages of {} and {}, a gap wider than the kernel{}; its "
                    "trajectory leaves those ages out",
                    group.name, gaps[0].from, gaps[0].to,
                    gaps.size() > 1 ? fmt::format(", and {} more like it", gaps.size() - 1) : ""));
  }
  for (std::size_t stop = 0; stop < ages.size(); ++stop) {
    const auto [age, is_marked] = ages[stop];
    if (means[stop]) {
      trajectory.points.push_back({std::move(*means[stop]), is_marked});
    } else if (std::ranges::contains(growth.options.ages, age)) {
      trajectory.refused.push_back(age);
      growth.notes.push_back(fmt::format("age {} is left out: {}", age, means[stop].error()));
    }
  }
}

GroupDistance measure_between(const Executor& executor, std::span<const AgeGroup> groups, const Growth& growth,
                              int first, int second) {
  GroupDistance between{first, second};
  std::array<std::vector<const AgeMean*>, 2> means;
  const std::vector<TrajectoryPoint>& others = growth.trajectories[second].points;
  for (const TrajectoryPoint& one : growth.trajectories[first].points) {
    const auto other = std::ranges::find(others, one.age, &AgeMean::age);
    if (other == others.end()) continue;
    double squares = 0;
    for (std::size_t j = 0; j < one.values.size(); ++j) squares += square(one.values[j] - other->values[j]);
    between.by_age.push_back({one.age, one.is_marked, root(squares)});
    means[0].push_back(&one);
    means[1].push_back(&*other);
  }
  test_by_permutation(executor, {&groups[first], &groups[second]}, means, growth.options,
                      max_growth_groups * (first + 1) + second, between);
  return between;
}

void note_missing_regions(const Trajectory& trajectory, Growth& growth) {
  const auto lacks_one = [](const TrajectoryPoint& point) { return point.is_marked && point.errors.empty(); };
  if (growth.options.resamples > 1 && std::ranges::any_of(trajectory.points, lacks_one))
    growth.notes.push_back(
        fmt::format("the group {:?} has too few people near some ages to give them a 95% region", trajectory.group));
}

void require_a_marked_age(const Growth& growth) {
  for (const Trajectory& trajectory : growth.trajectories) {
    if (std::ranges::any_of(trajectory.points, [&](const TrajectoryPoint& point) {
          return point.is_marked || growth.options.ages.empty();
        }))
      return;
  }
  throw OptionError(growth.options.ages.empty()
                        ? fmt::format("no age can be reached with a width of {}", growth.options.smoothness.width)
                        : "none of the ages can be reached; " + growth.notes.back());
}

}  // namespace
}  // namespace model

void validate(const GrowthOptions& options) {
  validate(options.smoothness);
  require_between("the number of ages", std::ssize(options.ages), 0, max_growth_ages);
  if (!std::ranges::all_of(options.ages, kernels::is_finite<double>))
    throw OptionError("an age must be a finite number");
  require_between("the number of resamples", options.resamples, 0, max_resamples);
  require_between("the number of permutations", options.permutations, 0, max_resamples);
}

Growth find_growth(const Executor& executor, const GrowthSample& sample, const GrowthOptions& options) {
  using namespace model;
  validate(options);
  Stopwatch stopwatch;
  const std::vector<AgeGroup> groups = age_groups(sample);
  Growth growth{options};
  std::optional<AgeSpan> ages, reach;
  for (const AgeGroup& group : groups) {
    Trajectory& trajectory = growth.trajectories.emplace_back(group.name, std::ssize(group.people), group.fault());
    if (!trajectory.fault.empty()) {
      growth.notes.push_back(trajectory.fault);
      continue;
    }
    trajectory.reach = AgeSmoother(group, options.smoothness).reach();
    widen(ages, {group.ages.front(), group.ages.back()});
    widen(reach, trajectory.reach);
  }
  if (!ages || !reach) throw InputError(growth.notes.front());
  const double span = ages->to - ages->from;
  require_above("the kernel's width", options.smoothness.width, 1e-6 * span, 1e6 * span);

  const Stops stops = choose_stops(groups, options, *ages, *reach);
  const auto count = static_cast<int>(groups.size());
  for (int group = 0; group < count; ++group) {
    executor.report({"smoothing", group, count});
    if (growth.trajectories[group].fault.empty())
      trace(executor, groups[group], stops, growth, growth.trajectories[group]);
  }
  require_a_marked_age(growth);
  stopwatch.lap("smoothing");
  for (int group = 0; group < count; ++group)
    bootstrap(executor, groups[group], options, group, growth.trajectories[group].points);
  for (const Trajectory& trajectory : growth.trajectories) note_missing_regions(trajectory, growth);
  stopwatch.lap("bootstrap");
  for (int group = 0; group < count; ++group) {
    for (int second = group + 1; second < count; ++second) {
      GroupDistance between = measure_between(executor, groups, growth, group, second);
      if (!between.by_age.empty()) growth.distances.push_back(std::move(between));
    }
  }
  stopwatch.lap("permutations");
  growth.trials = try_widths(executor, groups, options.smoothness.kernel, span);
  growth.suggested_width = std::ranges::min(growth.trials, {}, &WidthTrial::error).width;
  stopwatch.lap("cross-validation");
  growth.stages = stopwatch.stages();
  return growth;
}

}  // namespace facewright
