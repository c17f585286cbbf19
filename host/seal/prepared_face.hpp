// One face on its own, and the way into its frame.
#pragma once

#include <optional>
#include <string>

#include "facewright/preparation.hpp"
#include "facewright/seal.hpp"

namespace facewright {

struct PreparedFace {
  FaceFrame frame;
  bool mirror;
  SealArea oriented;
  SealArea curve;  ///< At even steps from the bridge

  Point to_face(Point traced) const { return frame.to_face({mirror ? -traced.x : traced.x, traced.y, traced.z}); }
  Point to_traced(Point in_face) const {
    const Point traced = frame.to_scan(in_face);
    return {mirror ? -traced.x : traced.x, traced.y, traced.z};
  }
};

/// Throws InputError with the reason if it cannot be prepared.
PreparedFace prepare_face(const Executor& executor, const SealArea& area, const PreparationOptions& options,
                          int curve_points = min_seal_points);

/// The place of the face with this ID, or else of the first. Throws InputError if it is missing or was set aside.
Index find_face(const Population& population, const std::optional<std::string>& id);

}  // namespace facewright
