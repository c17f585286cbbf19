#include "host/geometry/welder.hpp"

#include <bit>

namespace facewright {
namespace {

constexpr std::int32_t vacant = -1;

std::uint64_t hash_of(Point point) {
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

std::int32_t Welder::add(Point point) {
  std::int32_t& slot = slot_of(point);
  if (slot != vacant) return slot;
  const auto place = static_cast<std::int32_t>(size());
  slot = place;
  points_.push_back(point);
  if (2 * points_.size() > slots_.size()) make_slots(size());
  return place;
}

std::int32_t& Welder::slot_of(Point point) {
  const std::size_t mask = slots_.size() - 1;
  std::size_t slot = hash_of(point) & mask;
  while (slots_[slot] != vacant && points_[slots_[slot]] != point) slot = (slot + 1) & mask;
  return slots_[slot];
}

void Welder::make_slots(Index points) {
  slots_.assign(std::bit_ceil<std::size_t>(3 * points + 4), vacant);
  for (std::int32_t place = 0; place < size(); ++place) slot_of(points_[place]) = place;
}

Mesh welded(const Mesh& mesh) {
  Welder welder(std::ssize(mesh.vertices));
  Array<std::int32_t> places(mesh.vertices.size());
  for (std::size_t i = 0; i < places.size(); ++i) places[i] = welder.add(mesh.vertices[i]);
  Mesh merged{std::move(welder).points(), mesh.triangles};
  for (auto& [a, b, c] : merged.triangles) a = places[a], b = places[b], c = places[c];
  return merged;
}

}  // namespace facewright
