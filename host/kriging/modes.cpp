#include "facewright/modes.hpp"

#include <algorithm>
#include <atomic>
#include <thread>

#include "host/kriging/lanczos.hpp"
#include "host/kriging/mode_batch.hpp"
#include "kernels/core/require.hpp"
#include "kernels/math/trend.hpp"

namespace facewright {
namespace {

/// Takes both ends from the kernels for small sets.
Modes modes_of_small_set(const Executor& executor, const DenseSet& set, const Ranges& ranges,
                         const ModeOptions& options) {
  const Index size = std::ssize(set.points), count = size - 3;
  const auto points = upload(executor, std::span(&set.points[0].x, 3 * size));
  const auto sills = upload(executor, std::span(&set.sill, 1));
  Buffer<double> placed_values(executor, count), placed_vectors;
  if (options.vectors) placed_vectors = {executor, count * size};
  Buffer<Status> status(executor, 1);
  energy_spectra(executor, {points, 1, static_cast<int>(size)}, {sills, ranges}, placed_values, placed_vectors, status);
  if (const Status found = download(executor, status)[0]; found != Status::ok) return {found};

  const Array<double> values = download(executor, placed_values), vectors = download(executor, placed_vectors);
  const auto series = [&](Index wanted, bool from_the_end) {
    wanted = std::min(wanted, count);
    ModeSeries taken{std::vector<double>(wanted), options.vectors ? Matrix(wanted, size) : Matrix()};
    for (Index k = 0; k < wanted; ++k) {
      const Index mode = from_the_end ? count - 1 - k : k;
      taken.values[k] = values[mode];
      if (!options.vectors) continue;
      std::copy_n(&vectors[mode * size], size, taken.vectors.row(k).begin());
      make_largest_entry_positive(taken.vectors.row(k));
    }
    return taken;
  };
  return {Status::ok, series(options.leading, false), series(options.global, true)};
}

/// Sets that go in step.
struct SetGroup {
  std::vector<Index> members;
  Envelope envelope;
};

/// Reports progress from the caller's thread alone, and passes a request to stop on to the others.
class SharedProgress {
 public:
  SharedProgress(const Executor& executor, Index total) : executor_(executor), total_(total) {}

  void add(Index done) { done_ += done; }
  void stop() { stopped_ = true; }
  void pulse() const {
    if (stopped_) throw Cancelled();
    if (std::this_thread::get_id() == caller_) executor_.report({"bending modes", done_, total_ > 1 ? total_ : 0});
  }

 private:
  const Executor& executor_;
  Index total_;
  std::thread::id caller_ = std::this_thread::get_id();
  std::atomic<Index> done_ = 0;
  std::atomic<bool> stopped_ = false;
};

class ModeJob {
 public:
  ModeJob(const Executor& executor, std::span<const DenseSet> sets, const Ranges& ranges, const ModeOptions& options)
      : executor_(executor),
        sets_(sets),
        ranges_(ranges),
        options_(options),
        orderings_(sets.size()),
        modes_(sets.size()) {}

  std::vector<Modes> run() && {
    executor_.workers().for_each(std::ssize(sets_), [&](Index set) { plan(set); });
    std::vector<Index> small, large;
    for (Index set = 0; set < std::ssize(sets_); ++set) {
      if (modes_[set].status == Status::ok)
        (size_of(set) < least_iterated_size(options_) ? small : large).push_back(set);
    }
    if (!large.empty()) iterate(std::move(large));
    for (const Index set : small) modes_[set] = modes_of_small_set(executor_, sets_[set], ranges_, options_);
    return std::move(modes_);
  }

 private:
  Index size_of(Index set) const { return std::ssize(sets_[set].points); }
  OrderedSet ordered(Index set) const { return {sets_[set], orderings_[set].points}; }
  std::size_t bytes_for(Index set) const { return bytes_for_modes(orderings_[set].envelope, options_); }

  void plan(Index set) {
    Ordering& ordering = orderings_[set];
    ordering = size_of(set) > max_mode_points ? Ordering{Status::too_many_points}
                                              : order_points(sets_[set].points, ranges_, executor_.device());
    modes_[set].status = ordering.status == Status::ok ? check_sites(ordered(set), ranges_) : ordering.status;
  }

  void iterate(std::vector<Index> members) {
    // Like sizes then share an envelope, and the longest work starts first.
    std::ranges::stable_sort(members, std::greater(), [&](Index set) { return bytes_for(set); });
    require_memory(executor_, size_of(members[0]), bytes_for(members[0]));
    const std::size_t limit = executor_.backend()->memory_limit();
    const bool on_cpu = executor_.device() == Device::cpu;
    // The CPU gives each thread a set, which idle threads help with. A GPU needs many sets in each of its calls.
    const std::vector<SetGroup> groups = form_groups(members, on_cpu ? 1 : 512, limit);
    const std::size_t at_once =
        on_cpu ? std::min<std::size_t>(executor_.workers().threads(), limit / bytes_for(members[0])) : 1;

    SharedProgress progress(executor_, std::ssize(members));
    std::atomic<std::size_t> next = 0;
    std::exception_ptr failure;
    std::atomic_flag has_failed;
    executor_.workers().for_each(std::clamp<Index>(at_once, 1, std::ssize(groups)), [&](Index /*lane*/) {
      // Left to oneTBB, an exception would cut the other threads' products short, and they would go on with nonsense.
      try {
        for (std::size_t group = next++; group < groups.size(); group = next++) solve(groups[group], progress);
      } catch (...) {
        if (!has_failed.test_and_set()) failure = std::current_exception();
        progress.stop();
      }
    });
    if (failure) std::rethrow_exception(failure);
  }

  std::vector<SetGroup> form_groups(std::span<const Index> members, std::size_t most_sets,
                                    std::size_t most_bytes) const {
    std::vector<SetGroup> groups;
    for (const Index set : members) {
      if (!groups.empty() && groups.back().members.size() < most_sets) {
        SetGroup& last = groups.back();
        Envelope wider = last.envelope;
        wider.include(orderings_[set].envelope);
        if ((last.members.size() + 1) * bytes_for_modes(wider, options_) <= most_bytes) {
          last.members.push_back(set);
          last.envelope = std::move(wider);
          continue;
        }
      }
      groups.push_back({{set}, orderings_[set].envelope});
    }
    return groups;
  }

  void solve(const SetGroup& group, SharedProgress& progress) {
    std::vector<OrderedSet> sets(group.members.size());
    std::ranges::transform(group.members, sets.begin(), [&](Index set) { return ordered(set); });
    std::vector<Modes> found =
        iterate_modes(executor_, sets, group.envelope, ranges_, options_, [&] { progress.pulse(); });
    for (std::size_t k = 0; k < found.size(); ++k) modes_[group.members[k]] = std::move(found[k]);
    progress.add(std::ssize(found));
  }

  const Executor& executor_;
  std::span<const DenseSet> sets_;
  Ranges ranges_;
  ModeOptions options_;
  std::vector<Ordering> orderings_;
  std::vector<Modes> modes_;
};

}  // namespace

Residuals remove_quadratic_trend(std::span<const Point> points) {
  std::vector<double> values(points.size());
  const kernels::Trend trend =
      remove_trend(kernels::Serial(), points.data(), static_cast<int>(points.size()), 0, values.data());
  if (trend.status != Status::ok) return {trend.status};
  return {trend.status, trend.sill, std::move(values)};
}

void validate(const ModeOptions& options) {
  require_between("the number of leading modes", options.leading, 0, max_mode_count);
  require_between("the number of global modes", options.global, 0, max_mode_count);
}

std::vector<Modes> bending_modes(const Executor& executor, std::span<const DenseSet> sets, const Ranges& ranges,
                                 const ModeOptions& options) {
  validate(ranges);
  validate(options);
  return ModeJob(executor, sets, ranges, options).run();
}

}  // namespace facewright
