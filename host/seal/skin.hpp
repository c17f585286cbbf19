// The outer skin of a face, as its distance in each direction from a centre within the head. From there the chin's
// underside and the sides of the nose are all in view, and whatever lies beneath the skin is hidden.
#pragma once

#include <cstdint>
#include <vector>

#include "facewright/seal.hpp"
#include "kernels/math/point.hpp"

namespace facewright::seal {

using namespace kernels;

/// Points are in the face's frame: x is up, y is to the person's right and z is out. A site is a direction's
/// stereographic image, with a z of 0; its unit is about 1 mm on an adult. Where the scan has no skin, results are NaN.
class Skin {
 public:
  /// Takes the triangles within `reach` of the frame's origin, and bridges small holes.
  Skin(const Mesh& surface, const FaceFrame& frame, double reach);

  static Point site_of(Point point);
  static Point direction_of(Point site);

  double radius(Point site) const;
  Point at(Point site) const { return radius(site) * direction_of(site); }
  /// The skin in the same direction as a point.
  Point over(Point point) const { return at(site_of(point)); }
  /// The skin that is seen at (x, y) from straight ahead.
  Point front(double x, double y) const;
  /// A unit vector out of the skin.
  Point normal(Point site) const;

  bool is_bridged(Point site) const;

 private:
  /// Pixels are sites with whole coordinates, out to about 80° from straight ahead.
  static constexpr int half_side = 118;
  static constexpr int side = 2 * half_side + 1;
  static Point site_of_pixel(int pixel);

  void paint(const Mesh& surface, const FaceFrame& frame);
  void bridge_holes();
  void bridge(std::span<const int> hole);

  double reach_;
  std::vector<float> radii_;  ///< By x, then y
  std::vector<bool> bridged_;
};

inline bool is_found(Point point) { return is_finite(point.x); }

}  // namespace facewright::seal
