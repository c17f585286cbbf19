#include "host/sizing/sweep.hpp"

#include <fmt/format.h>

#include <algorithm>

#include "facewright/error.hpp"
#include "host/sizing/held_out.hpp"
#include "host/sizing/tallies.hpp"

namespace facewright {
namespace {

SweepStep make_step(const Cohort& cohort, const Design& design, const Choices& choices) {
  const Array<Index> rows = cohort.kept_rows();
  const Candidate& winning = design.winning;
  SweepStep step{.sizes = static_cast<int>(design.system.sizes.size()),
                 .features = std::string(name(winning.set)),
                 .fit = tally_fit(cohort, rows, choices, design.system.limits),
                 .xie_beni = winning.clustering.xie_beni,
                 .partition_coefficient = winning.clustering.partition_coefficient,
                 .safety_factor = winning.safety_factor,
                 .counts = std::vector<Index>(design.system.sizes.size())};
  if (!design.held_out.empty()) step.held_out = tally_fit(cohort, rows, design.held_out, design.system.limits);
  for (const Index row : rows) ++step.counts[choices[row].first];
  return step;
}

Matrix count_flow(const Cohort& cohort, const Choices& from, Index from_sizes, const Choices& to, Index to_sizes) {
  Matrix flow(from_sizes, to_sizes, Array<double>(from_sizes * to_sizes, 0));
  for (const Index row : cohort.kept_rows()) ++flow(from[row].first, to[row].first);
  return flow;
}

bool accommodates(const FitFigures& fit, const SizingOptions& options) {
  return options.accommodate && fit.percent_fitted >= *options.accommodate - 1e-9;
}

/// Whether a step, which has more sizes, is to be kept instead.
bool is_preferred(const SweepStep& step, const SweepStep& kept, const SizingOptions& options) {
  if (options.accommodate) return !accommodates(kept.fit, options) && step.fit.percent_fitted > kept.fit.percent_fitted;
  return std::abs(step.sizes - options.clustering.clusters) < std::abs(kept.sizes - options.clustering.clusters);
}

}  // namespace

Design design_system(Cohort& cohort, std::span<const Features> sets, const SizingSystem& settled, int sizes,
                     Stopwatch& stopwatch) {
  Contest contest = compare_features(cohort, sets, sizes, stopwatch);
  Design design{make_system(cohort, cohort.training, contest.winner, settled), contest.winner.features, contest.winning,
                std::move(contest.candidates), std::move(contest.notes)};
  stopwatch.lap(cohort.executor, "prototypes");
  return design;
}

SizeRange sizes_to_try(const SizingOptions& options) {
  const int sizes = options.clustering.clusters;
  return options.sweep.value_or(options.accommodate ? SizeRange{} : SizeRange{sizes, sizes});
}

Design sweep_sizes(Cohort& cohort, std::span<const Features> sets, const SizingSystem& settled,
                   std::vector<SweepStep>& steps, Stopwatch& stopwatch) {
  const SizingOptions& options = cohort.options;
  const auto [fewest, most] = sizes_to_try(options);
  std::optional<Design> kept;
  std::size_t kept_step = 0;
  std::vector<std::string> gaps;
  Choices before;
  for (int sizes = fewest; sizes <= most; ++sizes) {
    if (std::ssize(cohort.training.rows) < least_faces(sizes)) {
      gaps.push_back(fmt::format("the sweep stops short of {} sizes, which need {} faces", sizes, least_faces(sizes)));
      break;
    }
    Design design;
    try {
      design = design_system(cohort, sets, settled, sizes, stopwatch);
    } catch (const OptionError& error) {
      gaps.push_back(fmt::format("the sweep leaves out {} sizes: {}", sizes, error.what()));
      continue;
    }
    design.held_out = hold_out(cohort, *design.features, design.system);
    Choices choices = download(
        cohort.executor, choose_sizes(cohort.executor, design.system, cohort.curves.source(), design.features->table));
    SweepStep step = make_step(cohort, design, choices);
    if (!steps.empty()) step.flow = count_flow(cohort, before, steps.back().sizes, choices, sizes);
    if (!kept || is_preferred(step, steps[kept_step], options)) {
      kept = std::move(design);
      kept_step = steps.size();
    }
    steps.push_back(std::move(step));
    before = std::move(choices);
    stopwatch.lap(cohort.executor, "sweep");
    if (!options.sweep && accommodates(steps.back().fit, options)) break;
  }
  if (!kept) throw OptionError(gaps.front());
  std::ranges::move(gaps, std::back_inserter(kept->notes));
  return std::move(*kept);
}

std::string describe_accommodation(const Sizing& sizing) {
  const SizingOptions& options = sizing.options;
  if (!options.accommodate || sizing.sweep.empty()) return {};
  const auto count = [](std::size_t sizes) { return fmt::format("{} size{}", sizes, sizes == 1 ? "" : "s"); };
  const GroupFit& everyone = sizing.everyone;
  const std::string aim = fmt::format("{}% within {}", *options.accommodate, describe(sizing.limits));
  if (!accommodates(everyone.fit, options)) {
    return fmt::format("No system of {} to {} fits {}. These results are for the best, which fits {:.1f}% with {}.",
                       sizing.sweep.front().sizes, count(sizing.sweep.back().sizes), aim, everyone.fit.percent_fitted,
                       count(sizing.sizes.size()));
  }
  std::string text = fmt::format("The fewest that fit {} are {}, which fit {:.1f}%.", aim, count(sizing.sizes.size()),
                                 everyone.fit.percent_fitted);
  if (everyone.held_out && !accommodates(*everyone.held_out, options)) {
    text += fmt::format(" Expect only {:.1f}% of new faces to be fitted.", everyone.held_out->percent_fitted);
  }
  return text;
}

bool is_accommodated(const Sizing& sizing) { return accommodates(sizing.everyone.fit, sizing.options); }

}  // namespace facewright
