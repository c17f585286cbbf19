// Merges points that are exactly equal.
#pragma once

#include <cstdint>
#include <span>

#include "facewright/mesh.hpp"

namespace facewright {

class Welder {
 public:
  explicit Welder(Index expected_points);

  /// Gives each point's place among the distinct points, which are in order of first appearance.
  Array<std::int32_t> add(std::span<const Point> points);

  Index size() const { return std::ssize(points_); }
  Array<Point> points() && { return std::move(points_); }

 private:
  std::int32_t& slot_of(Point point, std::uint32_t hash);
  void make_slots(Index points);

  Array<Point> points_;
  Array<std::int32_t> slots_;  ///< An open-addressed hash table of places
};

/// The same triangles, in the same order, with equal vertices merged.
Mesh welded(const Mesh& mesh);

}  // namespace facewright
