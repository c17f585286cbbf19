#include "host/sizing/tallies.hpp"

#include <algorithm>
#include <cmath>
#include <numeric>

#include "host/sizing/bootstrap.hpp"

namespace facewright {
namespace {

bool has_weight(const Cohort& cohort, std::span<const Index> rows) {
  return std::ranges::any_of(rows, [&](Index row) { return cohort.weight(row) > 0; });
}

GroupFit tally_group(const Cohort& cohort, std::span<const Index> rows, const Choices& choices, const Choices& held_out,
                     const Sizing& sizing) {
  GroupFit group{.faces = std::ssize(rows), .fit = tally_fit(cohort, rows, choices, sizing.limits)};
  if (!held_out.empty()) group.held_out = tally_fit(cohort, rows, held_out, sizing.limits);
  std::vector<Respondent> people;
  people.reserve(rows.size());
  for (const Index row : rows) {
    group.custom += choices[row].any_fits ? 0 : 1;
    if (cohort.weight(row) > 0) people.push_back({cohort.weight(row), choices[row].first, choices[row].fits});
  }
  Shares shares = bootstrap_shares(cohort.executor.workers(), people, static_cast<int>(sizing.sizes.size()),
                                   sizing.options.clustering.seed);
  group.fitted = shares.fitted;
  group.tariffs = std::move(shares.tariffs);
  return group;
}

}  // namespace

FitFigures tally_fit(const Cohort& cohort, std::span<const Index> rows, const Choices& choices,
                     const FitLimits& limits) {
  FitFigures figures;
  auto& by_tolerance = figures.percent_by_tolerance;
  double total = 0;
  for (const Index row : rows) {
    const kernels::Choice& choice = choices[row];
    const double weight = cohort.weight(row), step = std::ceil(choice.mismatch / FitFigures::step);
    total += weight;
    figures.mean_mismatch += weight * choice.mismatch;
    figures.percent_fitted += choice.fits ? weight : 0;
    if (step < FitFigures::steps && choice.max_gap <= limits.max_gap.value_or(HUGE_VAL))
      by_tolerance[static_cast<std::size_t>(step)] += weight;
  }
  figures.mean_mismatch /= total;
  figures.percent_fitted = 100 * figures.percent_fitted / total;
  std::partial_sum(by_tolerance.begin(), by_tolerance.end(), by_tolerance.begin());
  for (double& percent : by_tolerance) percent = std::min(100 * percent / total, 100.0);
  return figures;
}

const GroupFit& worst_served(std::span<const GroupFit> groups) {
  return *std::ranges::min_element(groups, {}, [](const GroupFit& group) { return group.fitted.high; });
}

void tally_groups(const Cohort& cohort, const Choices& choices, const Choices& held_out, Sizing& sizing) {
  const Array<Index> rows = cohort.kept_rows();
  sizing.everyone = tally_group(cohort, rows, choices, held_out, sizing);
  for (std::size_t k = 0; k < sizing.sizes.size(); ++k) {
    sizing.sizes[k].count = 0;
    sizing.sizes[k].tariff_percent = sizing.everyone.tariffs[k].percent;
  }
  for (const Index row : rows) ++sizing.sizes[choices[row].first].count;

  for (const Grouping& grouping : cohort.survey.groupings) {
    cohort.executor.report({"comparing groups", std::ssize(sizing.groups), 0});
    std::vector<std::vector<Index>> members(grouping.values.size());
    for (const Index row : rows) members[grouping.groups[cohort.order[row]]].push_back(row);
    for (std::size_t value = 0; value < members.size(); ++value) {
      if (!has_weight(cohort, members[value])) continue;
      GroupFit& group = sizing.groups.emplace_back(tally_group(cohort, members[value], choices, held_out, sizing));
      group.column = grouping.column;
      group.value = grouping.values[value];
      group.badly_served = group.fitted.high < sizing.everyone.fitted.percent - 1e-9;
    }
  }
}

}  // namespace facewright
