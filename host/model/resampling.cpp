#include "host/model/resampling.hpp"

#include <algorithm>

#include "facewright/buffer.hpp"
#include "kernels/core/backend.hpp"
#include "kernels/math/value.hpp"

namespace facewright::model {
namespace {

using namespace kernels;

/// A group as the kernels read it. Ages and values are centred, so that sums of them lose few digits.
struct PeopleTable {
  PeopleTable(const Executor& executor, const AgeGroup& people)
      : group(people),
        width(
            static_cast<int>(divide_up<Index>(smoothing_lead + group.sums.columns, smoothing_block) * smoothing_block)),
        middle_age((group.ages.front() + group.ages.back()) / 2) {
    const Index count = std::ssize(group.people), columns = group.sums.columns;
    std::vector<double> centre(columns), rows(count * (width + 1));
    for (Index place = 0; place < group.sums.rows; ++place) {
      for (Index j = 0; j < columns; ++j) centre[j] += group.sums(place, j) / static_cast<double>(count);
    }
    for (Index place = 0; const Index person : group.people) {
      const auto entry = [&](Index column) -> double& {
        return rows[(column / smoothing_block * count + place) * smoothing_block + column % smoothing_block];
      };
      entry(0) = 1;
      rows[count * width + place] = entry(1) = group.sample.ages[person] - middle_age;
      for (Index j = 0; j < columns; ++j) entry(smoothing_lead + j) = group.sample.values(person, j) - centre[j];
      ++place;
    }
    entries = upload(executor, rows);
  }

  const AgeGroup& group;
  int width;
  double middle_age;
  Buffer<double> entries;
};

/// A Gaussian goes in straight pieces, half a deviation long, on a grid that all ages share.
constexpr double gaussian_pieces_in_a_width = 5;

/// Chords through the curve itself would all lie inside its bends. These lie as much outside, so their errors cancel.
double weight_at_corner(const Smoothness& smoothness, double offset) {
  const double weight = kernel_weight(smoothness, offset), step = smoothness.width / gaussian_pieces_in_a_width;
  if (smoothness.kernel == AgeKernel::triangular) return weight;
  const double bend = kernel_weight(smoothness, offset - step) - 2 * weight + kernel_weight(smoothness, offset + step);
  return greater(weight - bend / 12, 0.0);
}

/// Where the kernel about t bends.
std::vector<double> corners_of(const Smoothness& smoothness, double t, AgeSpan ages) {
  if (smoothness.kernel == AgeKernel::triangular) return {t - smoothness.width, t, t + smoothness.width};
  const double step = smoothness.width / gaussian_pieces_in_a_width, reach = 1.6 * smoothness.width;
  const auto place = [&](double age) { return static_cast<Index>(std::floor((age - ages.from) / step)); };
  std::vector<double> corners;
  for (Index k = place(greater(t - reach, ages.from)) - 1; k <= place(lesser(t + reach, ages.to)) + 2; ++k)
    corners.push_back(ages.from + static_cast<double>(k) * step);
  return corners;
}

/// Owns what a Smoothing points to.
class SmoothingPlan {
 public:
  SmoothingPlan(const Executor& executor, const PeopleTable& table, const Smoothness& smoothness,
                std::span<const AgeMean* const> means)
      : table_(table) {
    const AgeGroup& group = table.group;
    const AgeSmoother smoother(group, smoothness);
    std::vector<std::vector<double>> corners(means.size());
    std::vector<double> places, ages(means.size()), slopes(means.size() * table.width);
    executor.workers().for_ranges(
        std::ssize(means), 1 + 20'000 / std::ssize(group.sums.values), [&](Index first, Index last) {
          for (Index i = first; i < last; ++i) {
            corners[i] = corners_of(smoothness, means[i]->t, {group.ages.front(), group.ages.back()});
            ages[i] = means[i]->age - table.middle_age;
            std::ranges::copy(smoother.slopes_at(means[i]->t), &slopes[i * table.width + smoothing_lead]);
          }
        });
    for (const std::vector<double>& own : corners) places.append_range(own);
    // A ramp that ends below everyone is zero.
    std::erase_if(places, [&](double place) { return place <= group.ages.front(); });
    std::ranges::sort(places);
    places.erase(std::unique(places.begin(), places.end()), places.end());

    std::vector<RampTerm> terms;
    std::vector<int> starts = {0};
    for (std::size_t i = 0; i < means.size(); ++i) {
      add_ramps(smoothness, means[i]->t, corners[i], places, terms);
      starts.push_back(static_cast<int>(terms.size()));
    }
    std::vector<AgeNode> nodes(places.size());
    for (std::size_t i = 0; i < places.size(); ++i) {
      const auto older = std::ranges::lower_bound(group.people, places[i], {},
                                                  [&](Index person) { return group.sample.ages[person]; });
      nodes[i] = {places[i] - table.middle_age, static_cast<int>(older - group.people.begin())};
    }
    nodes_ = upload(executor, nodes);
    terms_ = upload(executor, terms);
    starts_ = upload(executor, starts);
    ages_ = upload(executor, ages);
    slopes_ = upload(executor, slopes);
  }

  Smoothing view() const {
    return {.table = table_.entries.data(),
            .people = static_cast<int>(table_.group.people.size()),
            .width = table_.width,
            .nodes = nodes_.data(),
            .node_count = static_cast<int>(nodes_.size()),
            .terms = terms_.data(),
            .term_starts = starts_.data(),
            .ages = ages_.data(),
            .slopes = slopes_.data(),
            .age_count = static_cast<int>(ages_.size())};
  }

 private:
  /// Each corner's ramp has the change of slope there. The weight is zero at the first corner and the last.
  static void add_ramps(const Smoothness& smoothness, double t, std::span<const double> corners,
                        std::span<const double> places, std::vector<RampTerm>& terms) {
    const auto weight = [&](std::size_t k) {
      return k == 0 || k + 1 == corners.size() ? 0 : weight_at_corner(smoothness, corners[k] - t);
    };
    double before = 0;
    for (std::size_t k = 0; k < corners.size(); ++k) {
      const double after = k + 1 < corners.size() ? (weight(k + 1) - weight(k)) / (corners[k + 1] - corners[k]) : 0;
      if (corners[k] >= places.front())
        terms.push_back(
            {static_cast<int>(std::ranges::lower_bound(places, corners[k]) - places.begin()), after - before});
      before = after;
    }
  }

  const PeopleTable& table_;
  Buffer<AgeNode> nodes_;
  Buffer<RampTerm> terms_;
  Buffer<int> starts_;
  Buffer<double> ages_, slopes_;
};

/// Runs the resamples in waves of about a second at most, and returns their totals.
template <class Resampling>
Array<double> resample(const Executor& executor, Resampling task, Index total_count, const PeopleTable& table,
                       std::string_view stage) {
  constexpr Index entries_per_thread = Index{1} << 30, least_per_thread = 256;
  const Index threads = executor.device() == Device::cpu ? executor.workers().threads() : 64;
  const Index wave = threads * least_per_thread *
                     std::clamp<Index>(entries_per_thread / least_per_thread / table.entries.size(), 1, 32);
  Buffer<double> totals = upload(executor, std::vector<double>(total_count));
  task.totals = totals.data();
  const Draws all = task.draws;
  for (Index done = 0; done < all.count; done += wave) {
    executor.report({stage, done, all.count});
    task.draws = {all.seed, all.first + done, std::min(wave, all.count - done)};
    run(executor, task);
  }
  return download(executor, totals);
}

Draws draws_of(const GrowthOptions& options, int stream, int count) {
  return {options.seed, Index{stream} * max_resamples, count};
}

/// Hotelling's, for a covariance that is itself estimated from these people. It tends to √(-2 ln 0.05) = 2.45.
double region_radius(double effective) {
  const double freedom = effective - 1;
  return root(effective * (std::pow(0.05, -2 / (freedom - 1)) - 1));
}

void read_errors(std::span<const double> totals, TrajectoryPoint& point) {
  constexpr double fewest_people = 4;
  const double count = totals[0];
  if (count < 2 || point.effective < fewest_people) return;
  const auto mean = [&](std::size_t j) { return totals[2 * (smoothing_lead + j)] / count; };
  const auto covariance = [&](double products, std::size_t j, std::size_t k) {
    return (products - count * mean(j) * mean(k)) / (count - 1);
  };
  for (std::size_t j = 0; j < point.values.size(); ++j)
    point.errors.push_back(root(greater(covariance(totals[2 * (smoothing_lead + j) + 1], j, j), 0.0)));
  for (std::size_t pair = 0; pair < point.correlations.size(); ++pair) {
    const std::size_t j = pair / 2, k = 1 + (pair + 1) / 2;
    const double scale = k < point.errors.size() ? point.errors[j] * point.errors[k] : 0;
    point.correlations[pair] = scale > 0 ? std::clamp(covariance(totals[1 + pair], j, k) / scale, -1.0, 1.0) : 0;
  }
  point.radius = region_radius(point.effective);
}

/// Labels are shuffled only among people of about one age, so groups of different ages do not seem to differ for it.
std::vector<Stratum> strata_of(const AgeGroup& pooled, std::span<const int> labels, double width) {
  constexpr int enough = 8;
  const double span = lesser(width / 4, (pooled.ages.back() - pooled.ages.front()) / 10);
  std::vector<Stratum> strata;
  double start = -infinity;
  for (std::size_t i = 0; i < labels.size(); ++i) {
    const double age = pooled.sample.ages[pooled.people[i]];
    const bool is_full = i > 0 && strata.back().people >= enough && age > pooled.sample.ages[pooled.people[i - 1]];
    if (is_full || age >= start + span) {
      strata.emplace_back();
      start = age;
    }
    ++strata.back().people;
    strata.back().in_first += labels[i];
  }
  return strata;
}

}  // namespace

void bootstrap(const Executor& executor, const AgeGroup& group, const GrowthOptions& options, int stream,
               std::span<TrajectoryPoint> points) {
  if (points.empty() || options.resamples == 0) return;
  std::vector<const AgeMean*> means(points.size());
  for (std::size_t i = 0; i < points.size(); ++i) means[i] = &points[i];
  const PeopleTable table(executor, group);
  const SmoothingPlan plan(executor, table, options.smoothness, means);
  const Index each = Index{2} * table.width;
  const Array<double> totals =
      resample(executor, BootstrapTask{plan.view(), draws_of(options, stream, options.resamples)},
               each * std::ssize(points), table, "bootstrap");
  for (Index i = 0; i < std::ssize(points); ++i) read_errors(std::span(totals).subspan(i * each, each), points[i]);
}

void test_by_permutation(const Executor& executor, const std::array<const AgeGroup*, 2>& groups,
                         const std::array<std::vector<const AgeMean*>, 2>& means, const GrowthOptions& options,
                         int stream, GroupDistance& distance) {
  const Index ages = std::ssize(distance.by_age);
  if (ages == 0 || options.permutations == 0) return;
  const GrowthSample& sample = groups[0]->sample;
  std::vector<Index> everyone = groups[0]->people;
  everyone.append_range(groups[1]->people);
  const AgeGroup pooled(sample, {}, std::move(everyone));
  std::vector<int> labels(pooled.people.size());
  std::ranges::transform(pooled.people, labels.begin(),
                         [&](Index person) { return sample.grouping.groups[person] == distance.first ? 1 : 0; });

  const PeopleTable table(executor, pooled);
  const SmoothingPlan first(executor, table, options.smoothness, means[0]),
      second(executor, table, options.smoothness, means[1]);
  const Buffer<Stratum> strata = upload(executor, strata_of(pooled, labels, options.smoothness.width));
  const auto totals_of = [&](int count, const int* fixed_labels, std::span<const double> observed) {
    const Buffer<double> squares = upload(executor, observed);
    const PermutationTask task{
        first.view(), second.view(), draws_of(options, stream, count), strata.data(), static_cast<int>(strata.size()),
        fixed_labels, squares.data()};
    return Matrix(ages + 1, permutation_totals,
                  resample(executor, task, (ages + 1) * permutation_totals, table, "permutation test"));
  };
  // The true labels go through the same arithmetic as the shuffled ones.
  std::vector<double> observed(ages);
  const Matrix unshuffled = totals_of(1, upload(executor, labels).data(), observed);
  for (Index age = 0; age < ages; ++age) observed[age] = unshuffled(age, 2);
  const Matrix totals = totals_of(options.permutations, nullptr, observed);
  const auto p_value = [&](Index row) { return (totals(row, 1) + 1) / (totals(row, 0) + 1); };
  for (Index age = 0; age < ages; ++age) distance.by_age[age].p_value = p_value(age);
  distance.p_value = p_value(ages);
}

}  // namespace facewright::model
