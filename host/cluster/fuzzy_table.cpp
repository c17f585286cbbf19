#include "host/cluster/fuzzy_table.hpp"

#include <fmt/format.h>

#include <algorithm>
#include <cmath>
#include <ranges>

#include "facewright/error.hpp"
#include "kernels/core/backend.hpp"
#include "kernels/math/fuzzy.hpp"
#include "kernels/math/random.hpp"

namespace facewright {

using namespace kernels;

namespace {

/// One row from each of `count` equal stretches of the table.
std::vector<Index> draw_sample(Index rows, Index count, std::uint64_t seed) {
  Random random(seed, max_restarts);
  std::vector<Index> sample(count);
  for (Index i = 0; i < count; ++i) {
    const Index first = i * rows / count;
    sample[i] = first + random.below((i + 1) * rows / count - first);
  }
  return sample;
}

/// In order of value, so that the starts do not depend on the order of the rows.
std::vector<std::vector<double>> distinct_rows(const Array<double>& table, int dimensions) {
  std::vector<std::vector<double>> rows;
  for (auto row = table.begin(); row != table.end(); row += dimensions) rows.emplace_back(row, row + dimensions);
  std::ranges::sort(rows);
  rows.erase(std::unique(rows.begin(), rows.end()), rows.end());
  return rows;
}

std::vector<Index> draw_evenly(const std::vector<std::vector<double>>& rows, int count, Random& random) {
  std::vector<Index> chosen;
  while (std::ssize(chosen) < count) {
    if (const Index row = random.below(std::ssize(rows)); !std::ranges::contains(chosen, row)) chosen.push_back(row);
  }
  return chosen;
}

/// Each row's chance goes with its squared distance from those already drawn (Arthur and Vassilvitskii 2007). That
/// finds the optima that give a centre to a few extreme rows.
std::vector<Index> draw_far_apart(const std::vector<std::vector<double>>& rows, int count, Random& random) {
  const int dimensions = static_cast<int>(rows[0].size());
  std::vector<Index> chosen = {random.below(std::ssize(rows))};
  std::vector<double> nearest(rows.size(), infinity), running(rows.size());
  while (std::ssize(chosen) < count) {
    const double* const latest = rows[chosen.back()].data();
    double total = 0;
    for (std::size_t i = 0; i < rows.size(); ++i) {
      nearest[i] = lesser(nearest[i], squared_distance(rows[i].data(), latest, dimensions));
      running[i] = total += nearest[i];
    }
    chosen.push_back(std::upper_bound(running.begin(), running.end() - 1, total * random.uniform()) - running.begin());
  }
  return chosen;
}

}  // namespace

FuzzyTable::FuzzyTable(const Executor& executor, View<const double> rows, const Weights& weights, int dimensions,
                       const FuzzyOptions& options, RowsOf kind)
    : kind_(kind), dimensions_(dimensions), clusters_(options.clusters), seed_(options.seed) {
  const Index count = rows.size() / dimensions;
  mean_ = weighted_mean(executor, held_rows(rows.data(), dimensions, {{0, count}}), weights);
  everyone_ = lay_out(executor, rows, weights.values.data());
  double squares = 0;
  run(executor, SumOfSquaresTask{everyone_.data(), everyone().rows * dimensions, &squares});
  if (!std::isfinite(squares)) throw InputError("the table holds a number that is not finite, or is too large");
  if (squares > 0) radius_ = std::sqrt(squares / static_cast<double>(count));

  if (count > options.search_rows) {
    const std::vector<Index> drawn = draw_sample(count, options.search_rows, seed_);
    const auto selection = upload(executor, drawn);
    const auto sampled = gather_rows(executor, rows.data(), dimensions, selection);
    sample_ = lay_out(executor, sampled, gather_rows(executor, weights.values.data(), 1, selection).data());
    distinct_rows_ = distinct_rows(download(executor, sampled), dimensions);
    if (kind == RowsOf::any_table) sample_with_far_rows(executor, rows, weights, drawn);
  }
  if (std::ssize(distinct_rows_) < clusters_) distinct_rows_ = distinct_rows(download(executor, rows), dimensions);
  if (std::ssize(distinct_rows_) < clusters_) {
    throw OptionError(
        fmt::format("{} clusters need as many distinct rows, but there are only {}", clusters_, distinct_rows_.size()));
  }
}

/// Adds the rows that count most in the sum of squares. Each stands for itself alone, so it weighs less than one drawn.
void FuzzyTable::sample_with_far_rows(const Executor& executor, View<const double> rows, const Weights& weights,
                                      std::vector<Index> drawn) {
  const Array<double> table = download(executor, rows), all_weights = download(executor, weights.values);
  const Index count = std::ssize(all_weights), far_count = divide_up<Index>(std::ssize(drawn), 32);
  const double share = static_cast<double>(drawn.size()) / static_cast<double>(count);
  std::vector<double> squares(count);
  for (Index row = 0; row < count; ++row)
    squares[row] = all_weights[row] * squared_distance(&table[row * dimensions_], mean_.data(), dimensions_);
  std::vector<Index> chosen(far_count);
  const auto is_further = [&](Index a, Index b) { return std::pair(squares[a], a) > std::pair(squares[b], b); };
  std::ranges::partial_sort_copy(std::views::iota(Index{0}, count), chosen, is_further);
  std::erase_if(drawn, [&](Index row) { return !is_further(chosen.back(), row); });
  chosen.append_range(drawn);

  Array<double> sampled, sampled_weights(chosen.size());
  for (Index i = 0; i < std::ssize(chosen); ++i) {
    sampled.append_range(std::span(table).subspan(chosen[i] * dimensions_, dimensions_));
    sampled_weights[i] = (i < far_count ? share : 1) * all_weights[chosen[i]];
  }
  sample_ = lay_out(executor, upload(executor, sampled), upload(executor, sampled_weights).data());
  with_far_rows_ = distinct_rows(sampled, dimensions_);
}

Buffer<double> FuzzyTable::lay_out(const Executor& executor, View<const double> rows, const double* weights) const {
  const Index count = rows.size() / dimensions_;
  const Index padded = divide_up(count, fuzzy_row_multiple) * fuzzy_row_multiple;
  Buffer<double> columns(executor, padded * (dimensions_ + 1));
  const auto mean = upload(executor, mean_);
  run(executor, FuzzyLayoutTask{rows.data(), count, padded, dimensions_, mean.data(), weights, columns.data()});
  return columns;
}

Centres FuzzyTable::start(int restart, double nudge) const {
  Random random(seed_, restart);
  Centres centres;
  const bool is_even = restart % 2 == 0;
  const auto& rows = is_even || std::ssize(with_far_rows_) < clusters_ ? distinct_rows_ : with_far_rows_;
  for (const Index row : (is_even ? draw_evenly : draw_far_apart)(rows, clusters_, random)) {
    for (int j = 0; j < dimensions_; ++j) {
      centres.push_back(rows[row][j] - mean_[j] + nudge * radius_ * (random.uniform() - 0.5));
    }
  }
  return centres;
}

bool FuzzyTable::share_their_rows(const Centres& centres) const {
  const auto centre = [&](int k) { return centres.data() + Index{k} * dimensions_; };
  std::vector<double> squares(clusters_), rows(clusters_), centred(dimensions_), distances(clusters_);
  for (const std::vector<double>& row : distinct_rows_) {
    std::ranges::transform(row, mean_, centred.begin(), std::minus());
    for (int k = 0; k < clusters_; ++k) distances[k] = squared_distance(centred.data(), centre(k), dimensions_);
    const auto nearest = std::ranges::min_element(distances);
    squares[nearest - distances.begin()] += *nearest;
    ++rows[nearest - distances.begin()];
  }
  for (int a = 0; a < clusters_; ++a) {
    for (int b = 0; b < a; ++b) {
      const double spread = root((squares[a] + squares[b]) / std::max(rows[a] + rows[b], 1.0));
      if (root(squared_distance(centre(a), centre(b), dimensions_)) < 0.1 * spread + 1e-10 * radius_) return true;
    }
  }
  return false;
}

}  // namespace facewright
