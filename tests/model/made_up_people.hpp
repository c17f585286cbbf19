// Small populations of scans whose sizes are known.
#pragma once

#include <fmt/core.h>

#include "facewright/correspondence.hpp"
#include "host/geometry/mesh_parts.hpp"
#include "kernels/math/point.hpp"
#include "tests/support/made_up_scan.hpp"
#include "tests/support/numbers.hpp"

namespace facewright::test {

template <class Move>
LandmarkedScan moved_scan(LandmarkedScan scan, Move move) {
  for (Point& point : scan.mesh.vertices) point = move(point);
  for (Point& point : scan.landmarks) point = move(point);
  return scan;
}

/// The part whose vertices are wanted.
template <class Wanted>
LandmarkedScan cropped_scan(const LandmarkedScan& scan, Wanted is_wanted) {
  return {part_of(scan.mesh, [&](std::size_t i) { return is_wanted(scan.mesh.vertices[i]); }), scan.landmarks};
}

/// Heads of their own sizes, proportions, meshes and poses. The first is left in MadeUpHead's frame.
struct MadeUpPeople {
  explicit MadeUpPeople(int count, double spacing = 5) {
    Dice dice(7);
    for (int i = 0; i < count; ++i) {
      const MadeUpHead head{dice.uniform(0.96, 1.04), dice.uniform(0.96, 1.04)};
      const double size = dice.uniform(0.7, 1.1), turn = i == 0 ? 0 : dice.uniform(0, 6), shift = 10.0 * i;
      const double c = size * std::cos(turn), s = size * std::sin(turn);
      scans.push_back(moved_scan({head.mesh(spacing + 0.01 * (i % 9)), head.landmarks()}, [&](Point p) {
        return Point{c * p.x - s * p.z + shift, size * p.y, s * p.x + c * p.z};
      }));
      sizes.push_back(size);
      ids.push_back(fmt::format("p{:03}", i));
    }
  }

  ScanSet set() const { return ScanSet::of(ids, scans); }

  std::vector<std::string> ids;
  std::vector<LandmarkedScan> scans;
  std::vector<double> sizes;
};

}  // namespace facewright::test
