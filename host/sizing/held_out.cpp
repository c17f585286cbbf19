#include "host/sizing/held_out.hpp"

#include <algorithm>

#include "facewright/error.hpp"
#include "kernels/core/find_all.hpp"
#include "kernels/math/random.hpp"

namespace facewright {
namespace {

using namespace kernels;

/// Folds of even size, dealt at random. A rejected row is in none.
std::vector<int> deal_folds(const Cohort& cohort, int folds, std::uint64_t seed) {
  const Array<Index> rows = cohort.kept_rows();
  std::vector<int> fold_of(cohort.rows(), -1);
  Random random(seed, max_restarts + 1);
  for (Index i = 0; i < std::ssize(rows); ++i) {
    fold_of[rows[i]] = static_cast<int>(i % folds);
    std::swap(fold_of[rows[i]], fold_of[rows[random.below(i + 1)]]);
  }
  return fold_of;
}

/// Optima that are close in the objective are close in fit, so a fold needs no exhaustive search.
FuzzyOptions shorter_search(const SizingSystem& system) {
  FuzzyOptions options = system.options.clustering;
  options.restarts = std::min(options.restarts, 16);
  options.search_rows = std::min<Index>(options.search_rows, 1024);
  return options;
}

}  // namespace

Choices hold_out(Cohort& cohort, const Features& features, const SizingSystem& system) {
  const Executor& executor = cohort.executor;
  const int folds = system.options.folds;
  if (folds == 0) return {};
  const std::vector<int> fold_of = deal_folds(cohort, folds, system.options.clustering.seed);
  Choices choices(cohort.rows(), Choice{});
  for (int fold = 0; fold < folds; ++fold) {
    executor.report({"cross-validating", fold, folds});
    const Array<Index> held =
        find_all(executor.workers(), cohort.rows(), [&](Index row) { return fold_of[row] == fold; });
    if (held.empty()) continue;
    const Training rest = cohort.training_of([&](Index row) { return fold_of[row] != fold; });
    if (rest.rows.size() < system.sizes.size()) return {};
    try {
      const SizingSystem without =
          make_system(cohort, rest, try_features(cohort, rest, features, shorter_search(system)), system);
      const auto scores = gather_rows(executor, features.table.data(), features.dimensions, upload(executor, held));
      const RowSource curves = selected_rows(executor, cohort.curves.source(), held, Budget());
      const Choices found = download(executor, choose_sizes(executor, without, curves, scores));
      for (std::size_t i = 0; i < held.size(); ++i) choices[held[i]] = found[i];
    } catch (const OptionError&) {
      return {};
    }
  }
  return choices;
}

}  // namespace facewright
