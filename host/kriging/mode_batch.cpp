#include "host/kriging/mode_batch.hpp"

#include <algorithm>

#include "host/kriging/close_pairs.hpp"
#include "host/kriging/correlation_envelope.hpp"
#include "host/kriging/grid_bound.hpp"
#include "host/kriging/lanczos.hpp"
#include "host/kriging/orthonormal.hpp"
#include "kernels/math/spectrum.hpp"

namespace facewright {
namespace {

constexpr Index basis_blocks = 6;

Index widest_block(const ModeOptions& options) { return lanczos_block(std::max(options.leading, options.global)); }

class ModeBatch {
 public:
  ModeBatch(const Executor& executor, std::span<const OrderedSet> sets, const Envelope& envelope, const Ranges& ranges,
            const ModeOptions& options, const std::function<void()>& pulse)
      : executor_(executor),
        sets_(sets),
        order_(envelope.order()),
        ranges_(ranges),
        options_(options),
        sites_(executor, sets, order_, ranges),
        matrices_(executor, sites_, envelope, pulse),
        modes_(sets.size()) {}

  std::vector<Modes> solve() && {
    if (options_.global > 0) find_global();
    if (options_.leading > 0) find_leading();
    for (Modes& modes : modes_) {
      if (modes.status != Status::ok) modes = {modes.status};
    }
    return std::move(modes_);
  }

 private:
  LanczosSettings settings_for(int count) const {
    return {.count = count,
            .tolerance = options_.vectors ? 1e-8 : 1e-6,
            .value_tolerance = options_.vectors ? 0 : 1e-10,
            .blocks = basis_blocks,
            .greatest_gain = 30,
            .with_vectors = options_.vectors};
  }

  std::vector<Matrix> no_guesses() const {
    std::vector<Matrix> guesses;
    for (const Index size : sites_.sizes()) guesses.emplace_back(0, size);
    return guesses;
  }

  void find_global() {
    const MatrixBatch drift = sites_.drift();
    const auto found = leading_eigenpairs(executor_, order_, no_guesses(), settings_for(options_.global),
                                          [&](const MatrixBatch& block) {
                                            project_out(executor_, drift.view(), block.view());
                                            MatrixBatch images = matrices_.times(block.view());
                                            project_out(executor_, drift.view(), images.view());
                                            return images;
                                          });
    for (Index item = 0; item < sites_.count(); ++item)
      keep(item, found[item], &Modes::global, [](double value) { return value; });
  }

  // Evenly spaced points crowd the smallest eigenvalues together, and a shift to just below them spreads them out.
  void find_leading() {
    // Passes after which a better shift repays another factorisation.
    constexpr Index patience[] = {24, 60, LanczosSettings{}.max_passes};
    std::vector<double> shifts(sets_.size()), safe_shifts(sets_.size());
    std::vector<Matrix> guesses = no_guesses();
    executor_.workers().for_each(sites_.count(), [&](Index item) {
      shifts[item] = grid_eigenvalue_bound(sets_[item].set.points, ranges_);
      if (shifts[item] == 0) guesses[item] = close_pair_guesses(sets_[item], ranges_, lanczos_block(options_.leading));
    });
    std::vector<Eigenpairs> found;
    for (const Index passes : patience) {
      if (found.empty() || shifts != safe_shifts) factor_at_or_below(shifts, safe_shifts);
      if (!std::ranges::contains(modes_, Status::ok, &Modes::status)) return;
      safe_shifts = shifts;
      found = iterate_on_inverse(guesses, passes);
      if (std::ranges::all_of(found, &Eigenpairs::converged)) break;
      for (Index item = 0; item < sites_.count(); ++item) {
        const std::vector<double>& values = found[item].values;
        guesses[item] = found[item].vectors;
        // No shift can pass an eigenvalue that stands apart from the crowd, as that of two close points does.
        if (!found[item].converged && values.front() < 2 * values.back()) shifts[item] += 0.95 / values.front();
      }
    }
    for (Index item = 0; item < sites_.count(); ++item) {
      keep(item, found[item], &Modes::leading,
           [&](double value) { return value > 0 ? safe_shifts[item] + 1 / value : 0; });
    }
  }

  /// Lowers each shift that proves too high, at last to the safe one.
  void factor_at_or_below(std::vector<double>& shifts, const std::vector<double>& safe_shifts) {
    for (const double share : {0.8, 0.0, 0.0}) {
      const Array<int> failed = matrices_.factor(shifts);
      bool again = false;
      for (Index item = 0; item < sites_.count(); ++item) {
        if (failed[item] == 0) continue;
        if (shifts[item] == safe_shifts[item]) modes_[item].status = Status::coincident_points;
        again = again || shifts[item] > safe_shifts[item];
        shifts[item] = safe_shifts[item] + share * (shifts[item] - safe_shifts[item]);
      }
      if (!again) return;
    }
  }

  /// Z (ZᵀLLᵀZ)⁻¹ Zᵀ = L⁻ᵀ (I - QQᵀ) L⁻¹, where Q is an orthonormal basis of L⁻¹ times the drift.
  std::vector<Eigenpairs> iterate_on_inverse(std::span<const Matrix> guesses, Index passes) const {
    // Products are quicker on a whole block of columns than on three.
    const MatrixBatch solved_block = matrices_.solve_forward(sites_.drift(lanczos_block(1)));
    const MatrixBatch solved_drift =
        Orthonormaliser(executor_, sites_.sizes())(solved_block.view().column_range(0, kernels::drift_terms));
    LanczosSettings settings = settings_for(options_.leading);
    settings.max_passes = passes;
    return leading_eigenpairs(executor_, order_, guesses, settings, [&](MatrixBatch block) {
      MatrixBatch halfway = matrices_.solve_forward(std::move(block));
      project_out(executor_, solved_drift.view(), halfway.view());
      return matrices_.solve_backward(std::move(halfway));
    });
  }

  /// to_correlation(value) is the eigenvalue of ZᵀRZ.
  template <class Convert>
  void keep(Index item, const Eigenpairs& pairs, ModeSeries Modes::* end, Convert to_correlation) {
    Modes& modes = modes_[item];
    if (modes.status == Status::ok && !pairs.converged) modes.status = Status::not_converged;
    ModeSeries& series = modes.*end;
    for (const double value : pairs.values) {
      const double eigenvalue = to_correlation(value);
      if (modes.status == Status::ok && eigenvalue <= kernels::least_correlation_pivot)
        modes.status = Status::coincident_points;
      series.values.push_back(kernels::energy_eigenvalue(eigenvalue, sets_[item].set.sill));
    }
    if (!options_.vectors) return;
    series.vectors = {pairs.vectors.rows, pairs.vectors.columns};
    for (Index k = 0; k < pairs.vectors.rows; ++k) {
      for (Index i = 0; i < pairs.vectors.columns; ++i) series.vectors(k, sets_[item].order[i]) = pairs.vectors(k, i);
    }
  }

  const Executor& executor_;
  std::span<const OrderedSet> sets_;
  Index order_;
  Ranges ranges_;
  ModeOptions options_;
  DenseSites sites_;
  CorrelationEnvelope matrices_;
  std::vector<Modes> modes_;
};

}  // namespace

Index least_iterated_size(const ModeOptions& options) { return (basis_blocks + 2) * widest_block(options); }

std::size_t bytes_for_modes(const Envelope& envelope, const ModeOptions& options) {
  // Two bases during a restart, the blocks in hand, and the sites and their drift.
  const Index columns = (2 * basis_blocks + 6) * widest_block(options) + 16;
  return sizeof(double) * (CorrelationEnvelope::entries_needed(envelope) + columns * envelope.order());
}

std::vector<Modes> iterate_modes(const Executor& executor, std::span<const OrderedSet> sets, const Envelope& envelope,
                                 const Ranges& ranges, const ModeOptions& options, const std::function<void()>& pulse) {
  return ModeBatch(executor, sets, envelope, ranges, options, pulse).solve();
}

}  // namespace facewright
