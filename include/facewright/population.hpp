// Digitised seal areas, as they were traced. Lengths are in mm throughout Facewright.
#pragma once

#include <span>
#include <string>
#include <string_view>
#include <vector>

#include "facewright/array.hpp"

namespace facewright {

struct Point {
  double x, y, z;
  bool operator==(const Point&) const = default;
};

/// A closed seal line, and the delineators inside it, in one coordinate system.
struct SealArea {
  std::vector<Point> seal;
  std::vector<Point> delineators;
};

/// Consecutive entries of Population::points.
struct PointRange {
  Index first = 0;
  Index count = 0;
};

struct Face {
  std::string id;
  PointRange seal;
  PointRange delineators;
  int file = -1;   ///< Its place in Population::files; -1 if it came from memory
  Index line = 0;  ///< Of its first row, counting from 1; 0 if it came from memory
};

/// A face that was set aside.
struct Rejection {
  std::string face;
  std::string file;
  Index line = 0;
  std::string reason;
};

/// Such as: face 0002 (crew.csv, line 17): x is missing
std::string describe(const Rejection& rejection, std::string_view noun = "face");

struct Population {
  std::vector<Face> faces;  ///< IDs must differ
  Array<Point> points;
  std::vector<std::string> files;
  std::vector<Rejection> rejected;  ///< Faces that could not be read; they are not in `faces`

  void add(std::string id, const SealArea& area);

  std::span<const Point> seal(const Face& face) const { return within(face.seal); }
  std::span<const Point> delineators(const Face& face) const { return within(face.delineators); }
  std::span<const Point> within(PointRange range) const { return std::span(points).subspan(range.first, range.count); }
};

}  // namespace facewright
