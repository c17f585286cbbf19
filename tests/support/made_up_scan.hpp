// A head made of an ellipsoid and a few bumps, whose features are known exactly.
#pragma once

#include "facewright/landmarks.hpp"
#include "facewright/mesh.hpp"

namespace facewright::test {

/// x is up, y is to the person's right and z is out.
struct MadeUpHead {
  double height = 1, width = 1;  ///< Scales

  /// The skin in a direction from the head's centre, in degrees.
  Point skin(double up, double right) const;
  /// With vertices this many degrees apart.
  Mesh mesh(double spacing = 1.5) const;
  FaceLandmarks landmarks() const;
};

}  // namespace facewright::test
