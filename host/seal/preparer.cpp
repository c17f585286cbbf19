#include "host/seal/preparer.hpp"

#include <fmt/format.h>

#include <algorithm>
#include <array>
#include <mutex>

#include "facewright/error.hpp"
#include "host/geometry/shapes.hpp"
#include "kernels/core/backend.hpp"
#include "kernels/core/find_all.hpp"

namespace facewright {
namespace {

using namespace kernels;

/// The faces' points, gathered with as few copies as their places in the population allow.
class Shipment {
 public:
  explicit Shipment(const Population& population) : population_(population) {}

  /// Returns where the points will lie. Too many to prepare are left behind, but keep their count.
  PointRange add(PointRange range) {
    const PointRange place{size_, range.count};
    if (range.count > max_seal_points) return place;
    const Bytes bytes = std::as_bytes(population_.within(range));
    if (!pieces_.empty() && pieces_.back().data() + pieces_.back().size() == bytes.data()) {
      pieces_.back() = {pieces_.back().data(), pieces_.back().size() + bytes.size()};
    } else {
      pieces_.push_back(bytes);
    }
    size_ += range.count;
    return place;
  }

  Buffer<Point> send(const Executor& executor) const {
    if (size_ == 0) return {};
    return {{executor.backend()->upload(pieces_), {executor.backend()}}, size_};
  }

 private:
  const Population& population_;
  std::vector<Bytes> pieces_;
  Index size_ = 0;
};

struct Census {
  std::array<Index, max_delineators + 1> by_delineators{};
  Index longest_line = filled_in_points;
};

Census take_census(const Workers& workers, const Population& population, std::span<const Index> faces) {
  Census total;
  std::mutex merging;
  workers.for_ranges(std::ssize(faces), 16'384, [&](Index first, Index last) {
    Census part;
    for (const Index place : faces.subspan(first, last - first)) {
      const Face& face = population.faces[place];
      if (face.delineators.count <= max_delineators) ++part.by_delineators[face.delineators.count];
      if (face.seal.count <= max_seal_points) part.longest_line = std::max(part.longest_line, face.seal.count);
    }
    const std::scoped_lock lock(merging);
    std::ranges::transform(total.by_delineators, part.by_delineators, total.by_delineators.begin(), std::plus());
    total.longest_line = std::max(total.longest_line, part.longest_line);
  });
  return total;
}

template <class T>
T* room_in(Buffer<T>& buffer, const Executor& executor, Index size) {
  if (buffer.size() < size) buffer = {executor, size};
  return buffer.data();
}

}  // namespace

Preparer::Preparer(const Executor& executor, const Population& population, std::span<const Index> faces,
                   const PreparationOptions& options, int curve_points, std::optional<int> delineators)
    : executor_(executor), population_(population), options_(options), curve_points_(curve_points) {
  const auto is_inside = [&](PointRange range) {
    return range.first >= 0 && range.count >= 0 && range.count <= std::ssize(population.points) - range.first;
  };
  const auto strays = find_all(executor.workers(), std::ssize(faces), [&](Index i) {
    return !is_inside(population.faces[faces[i]].seal) || !is_inside(population.faces[faces[i]].delineators);
  });
  if (!strays.empty()) {
    throw InputError(
        fmt::format("face {}: its points lie outside the population's array", population.faces[faces[strays[0]]].id));
  }
  const auto [votes, longest] = take_census(executor.workers(), population, faces);
  for (int count = max_delineators; count >= 0; --count) {
    if (votes[count] > votes[delineators_]) delineators_ = count;
  }
  delineators_ = delineators.value_or(delineators_);
  capacity_ = static_cast<int>(longest) + delineators_;
}

Sets Preparer::prepare(std::span<const Index> faces, const PreparedRows& rows) {
  const Index count = std::ssize(faces);
  Shipment shipment(population_);
  Array<Trace> places(count);
  for (Index i = 0; i < count; ++i) {
    places[i] = {shipment.add(population_.faces[faces[i]].seal), shipment.add(population_.faces[faces[i]].delineators)};
  }
  const auto points = shipment.send(executor_);
  const auto traces = upload(executor_, places);

  const auto given_or = [&](auto* given, auto& own, Index per_face) {
    return given != nullptr ? given : room_in(own, executor_, count * per_face);
  };
  run(executor_,
      PrepareTask{.points = points.data(),
                  .traces = traces.data(),
                  .count = count,
                  .delineators = delineators_,
                  .options = options_,
                  .capacity = capacity_,
                  .curve_points = curve_points_,
                  .oriented = reinterpret_cast<Point*>(room_in(oriented_, executor_, count * capacity_ * 3)),
                  .sizes = room_in(sizes_, executor_, count),
                  .sparsed = reinterpret_cast<Point*>(given_or(rows.sparsed, sparsed_, Index{3} * sparsed_points())),
                  .curves = reinterpret_cast<Point*>(given_or(rows.curves, curves_, Index{3} * curve_points())),
                  .extents = given_or(rows.extents, extents_, 2),
                  .reports = given_or(rows.reports, reports_, 1),
                  .poses = rows.poses});
  return {oriented_.data(), sizes_.data(), count, capacity_, 3};
}

std::string Preparer::explain(const Face& face, const Preparation& report) const {
  const double figure = report.evidence[0];
  switch (report.status) {
    case Status::too_few_points:
      return fmt::format(
          "its seal line has too few distinct points ({} traced; {} needed)", face.seal.count,
          options_.sparsing == Sparsing::even ? min_seal_points : std::max(min_seal_points, options_.points));
    case Status::too_many_points:
      return fmt::format("its seal line has {} points; the limit is {}", face.seal.count, max_seal_points);
    case Status::wrong_delineator_count:
      return fmt::format("it has {} delineators, not {}", face.delineators.count, delineators_);
    case Status::impossible_size:
      return fmt::format("its seal line is {:.3g} mm across, which is impossible for a face", figure);
    case Status::open_trace: return fmt::format("{}: it has a gap of {:.0f} mm", describe(report.status), figure);
    case Status::stray_delineator: return fmt::format("delineator {} lies far outside the seal line", figure);
    case Status::repeated_delineator:
      return fmt::format("delineators {} and {} lie at the same x and y", figure, report.evidence[1]);
    default: return std::string(describe(report.status));
  }
}

Rejection rejection(const Population& population, const Face& face, std::string reason) {
  const bool has_file = face.file >= 0 && face.file < std::ssize(population.files);
  return {face.id, has_file ? population.files[face.file] : "", face.line, std::move(reason)};
}

SealArea to_seal_area(std::span<const double> coordinates, int delineators) {
  const std::size_t tail = std::size_t{3} * delineators;
  return {to_points(coordinates.first(coordinates.size() - tail)), to_points(coordinates.last(tail))};
}

}  // namespace facewright
