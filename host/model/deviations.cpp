#include "host/model/deviations.hpp"

#include <algorithm>

#include "facewright/error.hpp"
#include "host/geometry/shapes.hpp"
#include "kernels/core/backend.hpp"
#include "kernels/math/point.hpp"

namespace facewright::model {

using namespace kernels;

static_assert(sizeof(Point) == 3 * sizeof(double));

ShapeStore::ShapeStore(const Executor& executor, Index scans, Index vertices, const ModelHooks& hooks)
    : vertices_(vertices) {
  // A GPU's working memory says nothing of the host's.
  constexpr std::size_t most_held = std::size_t{2} << 30;
  if (scans * vertices * sizeof(Point) > std::min(executor.working_memory() / 8 * 3, most_held) && hooks.open_spill) {
    spill_ = hooks.open_spill();
  } else {
    held_.resize(scans * vertices);
  }
}

void ShapeStore::put(Index scan, std::span<const Point> points) {
  if (spill_) return spill_->write(3 * scan * vertices_, {coordinates(points.data()), 3 * points.size()});
  std::ranges::copy(points, &held_[scan * vertices_]);
}

void ShapeStore::get(Index scan, std::span<const std::int32_t> vertices, Point* points) const {
  Array<Point> fetched(spill_ ? vertices_ : 0);
  if (spill_) spill_->read(3 * scan * vertices_, {coordinates(fetched.data()), 3 * fetched.size()});
  const Point* const all = spill_ ? fetched.data() : &held_[scan * vertices_];
  for (const std::int32_t vertex : vertices) *points++ = all[vertex];
}

Deviations::Deviations(const Executor& executor, const ShapeStore& store, std::span<const Index> scans,
                       std::span<const std::int32_t> vertices)
    : executor_(executor), store_(store), scans_(scans), vertices_(vertices), poses_(executor, std::ssize(scans)) {
  // Products share out strips of 96 rows among a CPU's threads.
  const bool on_cpu = executor.device() == Device::cpu;
  const Index busy = on_cpu ? Index{96} * std::max(executor.workers().threads(), 2) : 1024;
  const std::size_t row_bytes = vertices.size() * sizeof(Point);
  const Index step = std::clamp<Index>(static_cast<Index>(executor.working_memory() / 8 / row_bytes), 1, busy);
  for (Index first = 0; first < rows(); first += step) chunks_.push_back({first, std::min(step, rows() - first)});
  keeps_all_ = scans.size() * row_bytes + (on_cpu ? store.bytes_held() : 0) <= executor.working_memory() / 4 * 3;
  slots_.resize(keeps_all_ ? chunks_.size() : 2);
}

void Deviations::aim_at(std::span<const Point> mean) {
  mean_.assign(mean.begin(), mean.end());
  target_ = upload(executor_, mean);
  in_slots_.assign(slots_.size(), -1);
}

ConstMatrices Deviations::read(Chunk chunk, int slot) {
  const Index points = std::ssize(vertices_), place = keeps_all_ ? chunk.first / chunks_[0].count : slot;
  Buffer<Point>& rows = slots_[place];
  if (in_slots_[place] != chunk.first) {
    const bool on_cpu = executor_.device() == Device::cpu;
    if (on_cpu && rows.size() < chunk.count * points) rows = {executor_, chunk.count * points};
    if (!on_cpu) staging_.resize(chunk.count * points);
    Point* const host = on_cpu ? rows.data() : staging_.data();
    executor_.workers().for_each(chunk.count,
                                 [&](Index i) { store_.get(scans_[chunk.first + i], vertices_, host + i * points); });
    if (!on_cpu) rows = {}, rows = upload(executor_, staging_);
    run(executor_,
        DeviationTask{rows.data(), chunk.count, static_cast<int>(points), target_.data(), poses_.data() + chunk.first});
    in_slots_[place] = chunk.first;
  }
  return dense<const double>(coordinates(rows.data()), chunk.count, columns());
}

Array<Point> Deviations::find_mean(std::span<const Point> guess) {
  constexpr int max_rounds = 50;
  constexpr double settled = 1e-6;  // In mm. Each round gains about three digits
  const Buffer<double> shares = upload(executor_, std::vector(chunks_[0].count, 1 / static_cast<double>(rows())));
  std::vector<Point> mean = centred(guess);
  for (int round = 0; round < max_rounds; ++round) {
    aim_at(mean);
    Buffer<Point> steps = upload(executor_, std::vector<Point>(mean.size()));
    for (const Chunk chunk : chunks_) {
      executor_.report({"aligning", chunk.first, rows()});
      run(executor_, ProductTask{dense(coordinates(steps.data()), 1, columns()), dense(shares.data(), 1, chunk.count),
                                 read(chunk), Update::add});
    }
    double moved = 0;
    for (std::size_t i = 0; const Point step : download(executor_, steps)) {
      mean[i] = mean[i] + step, ++i;
      moved = greater(moved, norm(step));
    }
    if (moved < settled) return mean_;
  }
  throw InputError("the scans differ too much to have a mean");
}

std::vector<double> Deviations::squares() const {
  std::vector<double> squares(rows());
  std::ranges::transform(download(executor_, poses_), squares.begin(), &DensePose::squares);
  return squares;
}

Deviations Deviations::subsample(std::vector<Index>& scans, Index count) const {
  scans.resize(count);
  for (Index i = 0; i < count; ++i) scans[i] = scans_[i * rows() / count];
  Deviations few(executor_, store_, scans, vertices_);
  few.aim_at(mean_);
  return few;
}

}  // namespace facewright::model
