#include "host/cluster/fuzzy_search.hpp"

#include <algorithm>
#include <cmath>

#include "kernels/core/backend.hpp"
#include "kernels/math/fuzzy.hpp"

namespace facewright {
namespace {

using namespace kernels;

constexpr double objective_tie = 1e-9;
constexpr double polished_tolerance = 1e-12;

/// Moves each to its optimum, and returns the steps taken.
Index converge(const Executor& executor, FuzzyData data, const FuzzySettings& settings, std::span<Optimum> optima) {
  Centres all;
  for (const Optimum& optimum : optima) all.append_range(optimum.centres);
  auto centres = upload(executor, all);
  auto runs = upload(executor, std::vector<FuzzyRun>(optima.size()));
  run(executor, FuzzyTask{data, settings, static_cast<int>(optima.size()), centres.data(), runs.data()});
  download(executor, centres.view(), all.data());

  Index steps = 0;
  auto next = all.begin();
  auto optimum = optima.begin();
  for (const FuzzyRun& finished : download(executor, runs)) {
    std::copy_n(next, optimum->centres.size(), optimum->centres.begin());
    next += std::ssize(optimum->centres);
    (optimum++)->objective = finished.objective;
    steps += finished.steps;
  }
  return steps;
}

/// On a large table each goes some steps at a time, so that a stop request is answered. A pause drops the momentum.
void converge_on_everyone(const Executor& executor, const FuzzyTable& table, const FuzzySettings& settings,
                          const FuzzyOptions& options, std::span<Optimum> optima) {
  constexpr Index work_between_reports = Index{1} << 32;
  const FuzzyData data = table.everyone();
  const Index steps =
      std::max<Index>(work_between_reports / (data.rows * settings.clusters * (data.dimensions + 1)), 16);
  const auto report = [&] { executor.report({"clustering", options.restarts, options.restarts}); };
  if (table.kind() == RowsOf::faces || steps >= settings.max_steps) {
    report();
    converge(executor, data, settings, optima);
    return;
  }
  FuzzySettings stretch = settings;
  stretch.max_steps = static_cast<int>(steps);
  for (Optimum& optimum : optima) {
    for (Index done = 0; done < settings.max_steps; done += steps) {
      report();
      if (converge(executor, data, stretch, {&optimum, 1}) < steps) break;
    }
  }
}

/// Objectives that tie, or centres that pair off, as they do when a loose tolerance stops two runs short of one
/// optimum.
bool are_same(const Optimum& a, const Optimum& b, const FuzzySettings& settings) {
  const double difference = std::abs(a.objective - b.objective);
  if (difference <= objective_tie * a.objective) return true;
  const int dimensions = static_cast<int>(a.centres.size()) / settings.clusters;
  // An exact fit's objective is all rounding, so centres that coincide are enough.
  const double reach = square((difference > 1e-3 * a.objective ? 1e-8 : 0.1) * settings.least_separation);
  for (std::size_t k = 0; k < a.centres.size(); k += dimensions) {
    bool paired = false;
    for (std::size_t other = 0; other < b.centres.size() && !paired; other += dimensions) {
      paired = squared_distance(&a.centres[k], &b.centres[other], dimensions) < reach;
    }
    if (!paired) return false;
  }
  return true;
}

/// Each in the place of the lowest restart that reached it.
std::vector<Optimum> distinct(std::vector<Optimum> optima, const FuzzySettings& settings) {
  std::vector<Optimum> kept;
  for (Optimum& optimum : optima) {
    const auto known =
        std::ranges::find_if(kept, [&](const Optimum& other) { return are_same(other, optimum, settings); });
    if (known == kept.end()) {
      kept.push_back(std::move(optimum));
      continue;
    }
    optimum.restarts = known->restarts += optimum.restarts;
    // K-means has many optima that differ only by a row or two.
    if (settings.fuzziness == 1 && optimum.objective < (1 - objective_tie) * known->objective)
      *known = std::move(optimum);
  }
  return kept;
}

std::vector<Optimum> run_restarts(const Executor& executor, const FuzzyTable& table, const FuzzySettings& settings,
                                  int restarts, Index& steps) {
  // Batches are small enough to answer a stop request, and large enough to fill a GPU.
  const int batch = executor.device() == Device::cuda ? 1024 : 64 * executor.workers().threads();
  // K-means needs no nudge, and one could leave a centre with no rows.
  const double nudge = settings.fuzziness == 1 ? 0 : 0.05;
  std::vector<Optimum> optima(restarts);
  for (int first = 0; first < restarts; first += batch) {
    executor.report({"clustering", first, restarts});
    const int count = std::min(batch, restarts - first);
    executor.workers().for_each(
        count, [&](Index i) { optima[first + i].centres = table.start(first + static_cast<int>(i), nudge); });
    steps += converge(executor, table.sample(), settings, std::span(optima).subspan(first, count));
  }
  return distinct(std::move(optima), settings);
}

Optimum best_on_everyone(const Executor& executor, const FuzzyTable& table, const FuzzySettings& settings,
                         const FuzzyOptions& options, std::vector<Optimum> optima, const Centres& hint = {}) {
  if (table.is_sampled()) {
    if (std::ssize(optima) > options.finalists) {
      std::ranges::stable_sort(optima, {}, &Optimum::objective);
      optima.resize(options.finalists);
    }
    converge_on_everyone(executor, table, settings, options, optima);
    optima = distinct(std::move(optima), settings);
  }
  Optimum best = *std::ranges::min_element(optima, {}, &Optimum::objective);
  if (hint.empty()) return best;
  Optimum hinted{hint};
  converge_on_everyone(executor, table, settings, options, {&hinted, 1});
  return hinted.objective < best.objective && !are_same(best, hinted, settings) ? hinted : best;
}

}  // namespace

FuzzySettings fuzzy_settings(const FuzzyTable& table, const FuzzyOptions& options, double fuzziness) {
  return {.clusters = options.clusters,
          .fuzziness = fuzziness,
          .tolerance = options.tolerance,
          .least_separation = 0.1 * table.radius(),
          .least_square = square(1e-15 * table.radius()),
          .max_steps = options.accelerate ? 2'000 : 20'000,
          .accelerate = options.accelerate};
}

std::optional<Optimum> search(const Executor& executor, const FuzzyTable& table, const FuzzySettings& settings,
                              const FuzzyOptions& options, const Centres& hint, Index& steps) {
  Optimum best = best_on_everyone(executor, table, settings, options,
                                  run_restarts(executor, table, settings, options.restarts, steps), hint);
  const auto has_merged = [&] {
    const double closest = separation(Serial(), best.centres.data(), settings.clusters, table.everyone().dimensions);
    return options.merge_by_own_rows ? table.share_their_rows(best.centres) : closest < settings.least_separation;
  };
  if (has_merged()) return {};
  FuzzySettings polish = settings;
  polish.tolerance = polished_tolerance;
  converge_on_everyone(executor, table, polish, options, {&best, 1});
  if (has_merged()) return {};
  return best;
}

Optimum search_crisply(const Executor& executor, const FuzzyTable& table, const FuzzyOptions& options) {
  FuzzySettings exact = fuzzy_settings(table, options, 1);
  exact.tolerance = polished_tolerance;
  // On many rows, Lloyd's steps creep for long after it is plain which optimum is best.
  FuzzySettings rough = exact;
  rough.tolerance = 1e-3;
  FuzzySettings plain = exact;
  plain.accelerate = false;
  plain.max_steps = 20'000;

  Index steps = 0;
  Optimum best =
      best_on_everyone(executor, table, rough, options, run_restarts(executor, table, plain, options.restarts, steps));
  if (table.is_sampled()) converge_on_everyone(executor, table, exact, options, {&best, 1});
  converge_on_everyone(executor, table, plain, options, {&best, 1});
  return best;
}

}  // namespace facewright
