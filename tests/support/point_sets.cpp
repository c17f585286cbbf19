#include "tests/support/point_sets.hpp"

#include <algorithm>
#include <numeric>

#include "tests/support/numbers.hpp"

namespace facewright::test {
namespace {

class Uploaded {
 public:
  Uploaded(const Executor& executor, const Batch& batch)
      : count(std::ssize(batch.sets)), capacity(batch.capacity), batch_(batch) {
    std::vector<int> sizes;
    std::vector<double> sills;
    for (const PointSet& set : batch.sets) {
      sizes.push_back(set.size());
      sills.push_back(set.sill);
      capacity = std::max(capacity, set.size());
    }
    std::vector<double> coordinates;
    for (const PointSet& set : batch.sets) {
      for (const Point& point : set.points) {
        coordinates.insert(coordinates.end(), {point.x, point.y});
        if (batch.dimensions == 3) coordinates.push_back(point.z);
      }
      coordinates.resize(coordinates.size() + Index{capacity - set.size()} * batch.dimensions, not_a_number);
    }
    coordinates_ = upload(executor, coordinates);
    sills_ = upload(executor, sills);
    if (std::ranges::count(sizes, capacity) < count) sizes_ = upload(executor, sizes);
  }

  PointSets sets() const { return {coordinates_, count, capacity, batch_.dimensions, sizes_}; }
  EnergyModel model() const { return {sills_, batch_.ranges}; }

  Index count;
  int capacity;

 private:
  const Batch& batch_;
  Buffer<double> coordinates_, sills_;
  Buffer<int> sizes_;
};

template <class T>
Buffer<T> filled(const Executor& executor, Index size, T value) {
  return upload(executor, std::vector<T>(size, value));
}

constexpr Status unwritten = static_cast<Status>(-1);

}  // namespace

PointSet scattered(int size, std::uint64_t seed) {
  Dice dice(seed * max_set_size + size);
  PointSet set{{}, dice.uniform(5, 25)};
  const double phase = dice.uniform(0, 6);
  for (int i = 0; i < size; ++i) {
    const double x = dice.uniform(-60, 60), y = dice.uniform(-50, 50);
    set.points.push_back(
        {x, y, 0.1 * x - 0.004 * y * y + 6 * std::sin(x / 9 + phase) * std::cos(y / 7) + dice.normal()});
  }
  return set;
}

std::vector<PointSet> scattered(const std::vector<int>& sizes, std::uint64_t seed) {
  std::vector<PointSet> sets;
  sets.reserve(sizes.size());
  for (const int size : sizes) sets.push_back(scattered(size, seed++));
  return sets;
}

std::vector<int> small_sizes() {
  std::vector<int> sizes(69);
  std::iota(sizes.begin(), sizes.end(), 4);
  return sizes;
}

std::vector<int> large_sizes() {
  return {80,  93,  96,  97,  125, 127, 128, 129, 141, 160, 200, 205, 206, 207, 208, 209,
          210, 211, 212, 213, 214, 215, 216, 237, 238, 239, 240, 241, 256, 257, 300};
}

std::vector<BadSet> unsolvable_sets(int size) {
  std::vector<BadSet> bad;
  const auto spoil = [&](std::string what, Status status, auto change) {
    PointSet set = scattered(size, 900 + bad.size());
    change(set);
    bad.push_back({std::move(what), std::move(set), status});
  };
  spoil("first and last points coincide", Status::coincident_points,
        [](PointSet& set) { set.points.back() = {set.points[0].x, set.points[0].y, 99}; });
  spoil("neighbours coincide", Status::coincident_points, [](PointSet& set) { set.points[2] = set.points[1]; });
  spoil("collinear", Status::collinear_points, [](PointSet& set) {
    for (Point& point : set.points) point.y = 3 - 0.7 * point.x;
  });
  spoil("NaN", Status::not_finite, [](PointSet& set) { set.points[3].y = not_a_number; });
  spoil("infinity", Status::not_finite, [](PointSet& set) { set.points[0].x = HUGE_VAL; });
  spoil("three points", Status::too_few_points, [](PointSet& set) { set.points.resize(3); });
  spoil("no points", Status::too_few_points, [](PointSet& set) { set.points.clear(); });
  spoil("zero sill", Status::flat, [](PointSet& set) { set.sill = 0; });
  spoil("NaN sill", Status::not_finite, [](PointSet& set) { set.sill = not_a_number; });
  return bad;
}

Energies energies_of(const Executor& executor, const Batch& batch) {
  const Uploaded input(executor, batch);
  const Index entries = packed_size(input.capacity);
  auto packed = filled(executor, input.count * entries, not_a_number);
  auto statuses = filled(executor, input.count, unwritten);
  energy_matrices(executor, input.sets(), input.model(), packed, statuses);
  return {{input.count, entries, download(executor, packed)}, download(executor, statuses)};
}

Spectra spectra_of(const Executor& executor, const Batch& batch, bool with_vectors) {
  const Uploaded input(executor, batch);
  const Index modes = input.capacity - 3;
  const Index entries = with_vectors ? modes * input.capacity : 0;
  auto values = filled(executor, input.count * modes, not_a_number);
  auto vectors = filled(executor, input.count * entries, not_a_number);
  auto statuses = filled(executor, input.count, unwritten);
  energy_spectra(executor, input.sets(), input.model(), values, vectors, statuses);
  return {{input.count, modes, download(executor, values)},
          {input.count, entries, download(executor, vectors)},
          download(executor, statuses)};
}

Structures structures_of(const Executor& executor, const Batch& batch) {
  const Uploaded input(executor, batch);
  auto structures = filled(executor, input.count, Structure{not_a_number, not_a_number, not_a_number, unwritten});
  auto residuals = filled(executor, input.count * input.capacity, not_a_number);
  auto variograms = filled(executor, input.count * 2 * variogram_lags, VariogramBin{not_a_number, not_a_number});
  analyse_structure(executor, input.sets(), structures, {residuals, variograms});
  return {download(executor, structures),
          {input.count, input.capacity, download(executor, residuals)},
          download(executor, variograms)};
}

}  // namespace facewright::test
