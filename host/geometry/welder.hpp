// Merges points that are exactly equal.
#pragma once

#include <cstdint>
#include <vector>

#include "facewright/mesh.hpp"

namespace facewright {

class Welder {
 public:
  explicit Welder(Index expected_points);

  /// The point's place among the distinct points, which are in order of first appearance.
  std::int32_t add(Point point);

  Index size() const { return std::ssize(points_); }
  Array<Point> points() && { return std::move(points_); }

 private:
  std::int32_t& slot_of(Point point);
  void make_slots(Index points);

  Array<Point> points_;
  std::vector<std::int32_t> slots_;  ///< An open-addressed hash table of places; std::unordered_map is 5x slower
};

/// The same triangles, in the same order, with equal vertices merged.
Mesh welded(const Mesh& mesh);

}  // namespace facewright
