#include "host/geometry/welder.hpp"

#include <algorithm>
#include <bit>
#include <vector>

namespace facewright {
namespace {

constexpr std::int32_t vacant = -1;

std::uint32_t hash_of(Point point) {
  std::uint64_t hash = 0;
  for (const double coordinate : {point.x, point.y, point.z}) {
    hash = (hash ^ std::bit_cast<std::uint64_t>(coordinate + 0.0)) * 0x9E3779B97F4A7C15;  // Adding 0 turns -0 into 0
    hash ^= hash >> 32;
  }
  return hash * 0x9E3779B97F4A7C15 >> 32;
}

}  // namespace

Welder::Welder(Index expected_points) {
  points_.reserve(expected_points);
  make_slots(expected_points);
}

// A large table is out of the cache, so each slot is fetched well ahead, and then the point that it names.
Array<std::int32_t> Welder::add(std::span<const Point> points) {
  constexpr std::size_t ahead = 12;
  std::vector<std::uint32_t> hashes(points.size() + 2 * ahead);
  std::ranges::transform(points, hashes.begin(), hash_of);
  Array<std::int32_t> places(points.size());
  for (std::size_t i = 0; i < points.size(); ++i) {
    const std::size_t mask = slots_.size() - 1;
    __builtin_prefetch(&slots_[hashes[i + 2 * ahead] & mask]);
    __builtin_prefetch(points_.data() + std::max(slots_[hashes[i + ahead] & mask], 0));
    std::int32_t& slot = slot_of(points[i], hashes[i]);
    if (slot == vacant) {
      slot = static_cast<std::int32_t>(size());
      points_.push_back(points[i]);
    }
    places[i] = slot;
    if (2 * points_.size() > slots_.size()) make_slots(size());
  }
  return places;
}

std::int32_t& Welder::slot_of(Point point, std::uint32_t hash) {
  const std::size_t mask = slots_.size() - 1;
  std::size_t slot = hash & mask;
  while (slots_[slot] != vacant && points_[slots_[slot]] != point) slot = (slot + 1) & mask;
  return slots_[slot];
}

void Welder::make_slots(Index points) {
  slots_.assign(std::bit_ceil<std::size_t>(3 * points + 4), vacant);
  for (std::int32_t place = 0; place < size(); ++place) slot_of(points_[place], hash_of(points_[place])) = place;
}

Mesh welded(const Mesh& mesh) {
  Welder welder(std::ssize(mesh.vertices));
  const Array<std::int32_t> places = welder.add(mesh.vertices);
  Mesh merged{std::move(welder).points(), mesh.triangles};
  for (auto& [a, b, c] : merged.triangles) a = places[a], b = places[b], c = places[c];
  return merged;
}

}  // namespace facewright
