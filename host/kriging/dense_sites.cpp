#include "host/kriging/dense_sites.hpp"

#include <fmt/format.h>

#include <algorithm>
#include <cmath>

#include "facewright/error.hpp"
#include "kernels/math/kriging_system.hpp"
#include "kernels/math/workspace.hpp"

namespace facewright {
namespace {

using kernels::drift_terms;

/// Rows x, y and the drift's terms.
struct StandardSites {
  StandardSites(const OrderedSet& ordered, Index order, const Ranges& ranges) : rows((2 + drift_terms) * order, 0) {
    kernels::Arena memory(rows.data());
    const kernels::Sites<double> sites(memory, static_cast<int>(order));
    for (int i = 0; i < std::ssize(ordered.order); ++i) {
      const Point& point = ordered.set.points[ordered.order[i]];
      sites.x[i] = point.x;
      sites.y[i] = point.y;
      sites.drift(0)[i] = 1;
    }
    status = kernels::to_status(
        standardise(kernels::Serial(), sites, static_cast<int>(order), ranges, ordered.set.sill).code);
  }

  Array<double> rows;
  Status status;
};

std::string in_binary_units(std::size_t bytes, bool round_up) {
  const double mebibytes = static_cast<double>(bytes) / (1 << 20);
  const auto rounded = [&](double value) { return round_up ? std::ceil(value) : std::floor(value); };
  return mebibytes < 1024 ? fmt::format("{:.0f} MiB", rounded(mebibytes))
                          : fmt::format("{:.1f} GiB", rounded(mebibytes / 102.4) / 10);
}

}  // namespace

DenseSites::DenseSites(const Executor& executor, std::span<const OrderedSet> sets, Index order, const Ranges& ranges,
                       VariogramShape shape)
    : executor_(executor),
      order_(order),
      shape_(shape),
      sizes_(sets.size()),
      drift_(std::ssize(sets) * order * drift_terms) {
  Array<double> sites(std::ssize(sets) * 2 * order);
  executor.workers().for_each(std::ssize(sets), [&](Index item) {
    const StandardSites standard(sets[item], order, ranges);
    sizes_[item] = std::ssize(sets[item].order);
    std::copy_n(standard.rows.begin(), 2 * order, &sites[item * 2 * order]);
    for (Index i = 0; i < order * drift_terms; ++i) {
      drift_[item * order * drift_terms + i] = standard.rows[(2 + i % drift_terms) * order + i / drift_terms];
    }
  });
  sites_ = upload(executor, sites);
}

void DenseSites::correlate(Index first, const Matrices& block) const {
  kernels::run(executor_, kernels::CorrelationTask{sites_.data(), order_, first, block, shape_});
}

void DenseSites::correlate_with(const Buffer<double>& places, const Matrices& block) const {
  kernels::run(executor_, kernels::CorrelationTask{sites_.data(), order_, 0, block, shape_, places.data()});
}

MatrixBatch DenseSites::drift(Index columns) const {
  Array<double> entries(count() * order_ * columns, 0);
  for (Index row = 0; row < count() * order_; ++row)
    std::copy_n(&drift_[row * drift_terms], drift_terms, &entries[row * columns]);
  return {executor_, entries, order_, columns};
}

Status check_sites(const OrderedSet& set, const Ranges& ranges) {
  return StandardSites(set, std::ssize(set.order), ranges).status;
}

void require_memory(const Executor& executor, Index points, std::size_t bytes) {
  const std::size_t limit = executor.backend()->memory_limit();
  if (bytes <= limit) return;
  throw OptionError(
      fmt::format("{} points need {} of {}memory, and only {} may be used; allow more, or take fewer points", points,
                  in_binary_units(bytes, true), executor.device() == Device::cuda ? "the GPU's " : "",
                  in_binary_units(limit, false)));
}

}  // namespace facewright
