#include <algorithm>
#include <cmath>
#include <numeric>

#include "facewright/clustering.hpp"
#include "host/cluster/fuzzy_search.hpp"
#include "host/cluster/table_features.hpp"
#include "kernels/core/require.hpp"
#include "kernels/core/workers.hpp"
#include "kernels/math/fuzzy.hpp"

namespace facewright {
namespace {

using namespace kernels;

/// Both clusterings for one number of clusters, as they were found.
struct ClusterTrial {
  FuzzyClustering fuzzy;
  CrispClustering crisp;
  Matrix memberships;
  Validity validity;
};

class TableClusterer {
 public:
  TableClusterer(const Executor& executor, std::span<const double> table, int columns, const ClusterOptions& options,
                 Array<double> weights)
      : executor_(executor),
        table_(table),
        columns_(columns),
        options_(options.fuzzy),
        weights_(std::move(weights)),
        total_weight_(std::reduce(weights_.begin(), weights_.end())),
        features_(table_features(executor, table, columns, options, weights_)) {
    Array<Index> rows;
    Array<double> positive;
    for (Index row = 0; row < std::ssize(weights_); ++row) {
      if (weights_[row] > 0) rows.push_back(row), positive.push_back(weights_[row]);
    }
    counted_rows_ = std::ssize(rows);
    if (rows.size() < weights_.size()) training_ = upload(executor, rows);
    training_weights_ = upload(executor, positive);
  }

  ClusterTrial attempt(int clusters) const {
    FuzzyOptions options = options_;
    options.clusters = clusters;
    auto [fuzzy, crisp] =
        cluster_both_ways(executor_, features_.rows, features_.dimensions, options, training_, training_weights_);
    ClusterTrial trial{std::move(fuzzy), std::move(crisp)};
    trial.memberships = {std::ssize(weights_), clusters, download(executor_, trial.fuzzy.memberships)};
    const FuzzyReport& report = trial.fuzzy.report;
    const double within = trial.crisp.objective;
    const double calinski_harabasz =
        clusters > 1 && within > 1e-20 * features_.total_squares
            ? (features_.total_squares / within - 1) * static_cast<double>(counted_rows_ - clusters) / (clusters - 1)
            : NAN;
    trial.validity = {
        clusters,        report.fuzziness, report.objective, report.partition_coefficient, entropy(trial.memberships),
        report.xie_beni, within,           calinski_harabasz};
    return trial;
  }

  TableClustering finish(ClusterTrial trial) && {
    const Validity& validity = trial.validity;
    TableClustering result{
        .fuzzy = {.labels = download(executor_, trial.fuzzy.labels),
                  .restarts_at_best = trial.fuzzy.report.restarts_at_best},
        .crisp = {.labels = download(executor_, trial.crisp.labels), .restarts_at_best = trial.crisp.restarts_at_best},
        .memberships = std::move(trial.memberships),
        .representatives = trial.fuzzy.representatives,
        .validity = validity,
        .klt = std::move(features_.klt),
        .scores = std::move(features_.scores),
        .variance_kept = features_.variance_kept};
    result.fuzzy.centres = means_by(
        validity.clusters, [&](Index row, int k) { return power(result.memberships(row, k), validity.fuzziness); });
    order_by_centres(result);
    result.agreement = number_crisp_clusters_alike(result) / total_weight_;
    result.crisp.centres =
        means_by(validity.clusters, [&](Index row, int k) { return result.crisp.labels[row] == k ? 1.0 : 0.0; });
    for (Partition* partition : {&result.fuzzy, &result.crisp}) tally(*partition);
    return result;
  }

 private:
  /// Calls add(row, sums) for every row. The sums do not depend on the number of threads.
  template <class Add>
  std::vector<double> sum_over_rows(Index width, const Add& add) const {
    const Index rows = std::ssize(weights_), step = std::max<Index>(divide_up<Index>(rows, 64), 1024);
    std::vector<std::vector<double>> blocks(divide_up(rows, step));
    executor_.workers().for_each(std::ssize(blocks), [&](Index block) {
      std::vector<double> sums(width);
      for (Index row = block * step; row < std::min((block + 1) * step, rows); ++row) add(row, sums.data());
      blocks[block] = std::move(sums);
    });
    std::vector<double> totals(width);
    for (const std::vector<double>& sums : blocks) std::ranges::transform(totals, sums, totals.begin(), std::plus());
    return totals;
  }

  double entropy(const Matrix& memberships) const {
    const auto add = [&](Index row, double* sum) {
      for (const double u : memberships.row(row)) *sum -= u > 0 ? weights_[row] * u * std::log(u) : 0;
    };
    return sum_over_rows(1, add)[0] / total_weight_;
  }

  /// Eq. 4.4 on the table itself, which undoes any scaling or projection.
  template <class Pull>
  Matrix means_by(int clusters, const Pull& pull) const {
    const Index width = columns_ + 1;
    const std::vector<double> sums = sum_over_rows(clusters * width, [&](Index row, double* moments) {
      for (int k = 0; k < clusters; ++k, moments += width) {
        const double weight = weights_[row] * pull(row, k);
        for (Index j = 0; j < columns_ && weight > 0; ++j) moments[j] += weight * table_[row * columns_ + j];
        moments[columns_] += weight;
      }
    });
    Matrix centres(clusters, columns_);
    for (int k = 0; k < clusters; ++k) {
      for (Index j = 0; j < columns_; ++j) centres(k, j) = sums[k * width + j] / sums[k * width + columns_];
    }
    return centres;
  }

  static void order_by_centres(TableClustering& result) {
    const Matrix centres = result.fuzzy.centres;
    const std::vector<Index> representatives = result.representatives;
    std::vector<int> order(centres.rows), place(centres.rows);
    std::ranges::iota(order, 0);
    std::ranges::sort(
        order, [&](int a, int b) { return std::ranges::lexicographical_compare(centres.row(a), centres.row(b)); });
    for (int k = 0; k < centres.rows; ++k) {
      place[order[k]] = k;
      std::ranges::copy(centres.row(order[k]), result.fuzzy.centres.row(k).begin());
      result.representatives[k] = representatives[order[k]];
    }
    std::vector<double> old(centres.rows);
    for (Index row = 0; row < result.memberships.rows; ++row) {
      std::ranges::copy(result.memberships.row(row), old.begin());
      for (int k = 0; k < centres.rows; ++k) result.memberships(row, k) = old[order[k]];
      result.fuzzy.labels[row] = place[result.fuzzy.labels[row]];
    }
  }

  /// Pairs the clusters off, greatest overlap first. Returns the weight that then has one label in both.
  double number_crisp_clusters_alike(TableClustering& result) const {
    const Index clusters = result.validity.clusters;
    std::vector<double> overlaps = sum_over_rows(clusters * clusters, [&](Index row, double* sums) {
      sums[result.crisp.labels[row] * clusters + result.fuzzy.labels[row]] += weights_[row];
    });
    std::vector<int> numbers(clusters);
    double agreed = 0;
    for (Index paired = 0; paired < clusters; ++paired) {
      const Index best = std::ranges::max_element(overlaps) - overlaps.begin(), crisp = best / clusters,
                  fuzzy = best % clusters;
      numbers[crisp] = static_cast<int>(fuzzy);
      agreed += overlaps[best];
      for (Index k = 0; k < clusters; ++k) overlaps[crisp * clusters + k] = overlaps[k * clusters + fuzzy] = -1;
    }
    for (int& label : result.crisp.labels) label = numbers[label];
    return agreed;
  }

  void tally(Partition& partition) const {
    partition.counts.resize(partition.centres.rows);
    partition.shares.resize(partition.centres.rows);
    for (std::size_t row = 0; row < weights_.size(); ++row) {
      ++partition.counts[partition.labels[row]];
      partition.shares[partition.labels[row]] += weights_[row];
    }
    for (double& share : partition.shares) share /= total_weight_;
  }

  const Executor& executor_;
  std::span<const double> table_;
  Index columns_;
  FuzzyOptions options_;
  Array<double> weights_;
  double total_weight_;
  TableFeatures features_;
  Index counted_rows_ = 0;
  Buffer<Index> training_;  ///< Empty if every row has a weight
  Buffer<double> training_weights_;
};

void validate_weighting_matrix(const ClusterOptions& options, Index columns) {
  const std::vector<double>& matrix = options.weighting_matrix;
  if (options.metric == Metric::mahalanobis)
    throw OptionError("give a weighting matrix or the Mahalanobis metric, not both");
  require_between("with a weighting matrix, the number of columns", columns, 1, max_cluster_dimensions);
  require_size("the weighting matrix", std::ssize(matrix), columns * columns);
  if (!lower_factor(matrix, columns)) throw OptionError("the weighting matrix must be positive definite");
  for (Index i = 0; i < columns; ++i) {
    for (Index j = 0; j < i; ++j) {
      const double unit = std::sqrt(matrix[i * columns + i] * matrix[j * columns + j]);
      if (!(std::abs(matrix[i * columns + j] - matrix[j * columns + i]) <= 1e-6 * unit))
        throw OptionError(
            fmt::format("the weighting matrix must be symmetric, and is not at row {}, column {}", i + 1, j + 1));
    }
  }
}

Array<double> checked_row_weights(std::span<const double> table, Index columns, std::span<const double> weights) {
  const Index rows = std::ssize(table) / columns;
  require_size("the table", std::ssize(table), std::max<Index>(rows, 1) * columns);
  const auto bad = std::ranges::find_if(table, [](double value) { return !(std::abs(value) <= 1e50); });
  if (bad != table.end()) {
    const Index place = bad - table.begin();
    throw InputError(fmt::format("row {}, column {}: {} is not finite, or is beyond 1e50", place / columns + 1,
                                 place % columns + 1, *bad));
  }
  Array<double> checked(rows, 1.0);
  if (weights.empty()) return checked;
  require_size("the weights", std::ssize(weights), rows);
  if (!std::ranges::all_of(weights, [](double weight) { return weight >= 0 && weight <= 1e50; }))
    throw InputError("each weight must be from 0 to 1e50");
  if (std::ranges::max(weights) == 0) throw InputError("every weight is 0");
  checked.assign_range(weights);
  return checked;
}

std::vector<std::string> clustering_notes(const TableClustering& result, const ClusterOptions& options) {
  std::vector<std::string> notes;
  const double wanted = options.fuzzy.fuzziness.value_or(usual_fuzziness);
  if (result.validity.fuzziness < wanted)
    notes.push_back(
        fmt::format("centres merged at a fuzziness of {}, so it was lowered to {}", wanted, result.validity.fuzziness));
  if (std::ranges::any_of(result.sweep, [&](const Validity& step) { return step.fuzziness < wanted; }))
    notes.emplace_back("the fuzziness was lowered for part of the range; fuzzy indices compare only at one fuzziness");
  if (result.fuzzy.restarts_at_best == 1 && options.fuzzy.restarts > 1)
    notes.emplace_back("only one restart reached the best objective, so more restarts may find a better one");
  return notes;
}

}  // namespace

void validate(const ClusterOptions& options, int columns) {
  validate(options.fuzzy);
  require_between("the number of columns", columns, 1, max_table_columns);
  require_between("the number of components", options.components, 0, std::min(columns, max_cluster_dimensions));
  if (options.components == 0 && columns > max_cluster_dimensions)
    throw OptionError(fmt::format("over {} columns need the KLT: give a number of components", max_cluster_dimensions));
  if (options.choose_from_sweep && !options.sweep) throw OptionError("there is no range of clusters to choose from");
  if (options.sweep) {
    require_between("the fewest clusters", options.sweep->fewest, 1, max_clusters);
    require_between("the most clusters", options.sweep->most, options.sweep->fewest, max_clusters);
  }
  if (!options.weighting_matrix.empty()) validate_weighting_matrix(options, columns);
}

TableClustering cluster_table(const Executor& executor, std::span<const double> table, int columns,
                              const ClusterOptions& options, std::span<const double> weights) {
  validate(options, columns);
  TableClusterer clusterer(executor, table, columns, options, checked_row_weights(table, columns, weights));
  std::optional<ClusterTrial> chosen;
  if (!options.choose_from_sweep) chosen = clusterer.attempt(options.fuzzy.clusters);

  // An index is comparable only with others at its fuzziness, so the highest fuzziness comes first.
  const auto rank = [](const Validity& v) { return std::tuple(v.clusters == 1, -v.fuzziness, v.xie_beni); };
  std::vector<Validity> sweep;
  std::vector<std::string> refusals;
  const ClusterRange range = options.sweep.value_or(ClusterRange{1, 0});
  for (int clusters = range.fewest; clusters <= range.most; ++clusters) {
    if (chosen && chosen->validity.clusters == clusters) {
      sweep.push_back(chosen->validity);
      continue;
    }
    try {
      ClusterTrial trial = clusterer.attempt(clusters);
      sweep.push_back(trial.validity);
      if (options.choose_from_sweep && (!chosen || rank(trial.validity) < rank(chosen->validity)))
        chosen = std::move(trial);
    } catch (const OptionError& error) {
      sweep.push_back({clusters, NAN, NAN, NAN, NAN, NAN, NAN, NAN});
      refusals.emplace_back(error.what());
    }
  }
  if (!chosen) throw OptionError(refusals.at(0));

  TableClustering result = std::move(clusterer).finish(std::move(*chosen));
  result.sweep = std::move(sweep);
  result.notes = clustering_notes(result, options);
  if (!refusals.empty())
    result.notes.push_back(fmt::format("{} of the range's steps have no indices: {}", refusals.size(), refusals[0]));
  return result;
}

std::string_view name(ColumnScaling scaling) {
  constexpr std::array<std::string_view, 3> names = {"none", "standard", "range"};
  return names.at(static_cast<std::size_t>(scaling));
}

std::string_view name(Metric metric) { return metric == Metric::euclidean ? "euclidean" : "mahalanobis"; }

}  // namespace facewright
