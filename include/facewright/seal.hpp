// Draws a seal line and its 14 delineators on a scan.
#pragma once

#include <optional>
#include <span>
#include <string>
#include <string_view>
#include <vector>

#include "facewright/executor.hpp"
#include "facewright/landmarks.hpp"
#include "facewright/mesh.hpp"

namespace facewright {

/// Both start at the bridge, and clear the nostrils and the corners of the mouth as the thesis requires.
enum class SealLine {
  under_chin,  ///< The thesis's line
  above_chin,  ///< It crosses between the lower lip and the chin
};

/// A line that was drawn on one scan, ready to be carried to others.
struct SealTemplate {
  std::vector<Point> line;     ///< In that face's frame, clockwise from the bridge
  std::vector<Point> anchors;  ///< That face's features, which are found on every scan
};

struct SealOptions {
  SealLine line = SealLine::under_chin;
  std::optional<SealTemplate> seal_template;  ///< Takes the place of `line`
};

/// Right-handed axes within the head. `up` and `out` span its plane of symmetry.
struct FaceFrame {
  Point origin, up, right, out;

  Point to_face(Point in_scan) const;
  Point to_scan(Point in_face) const;
};

/// Lengths are in mm.
struct SealQuality {
  double perimeter = 0;
  double off_surface_rms = 0, off_surface_max = 0;  ///< From the line to the scan, except over holes
  double bridged = 0;                               ///< How much of the line lies over holes
  double roughness = 0;                             ///< The height of fine bumps, in the roughest patch under the line
  double rough = 0;                                 ///< How much of the line lies on rough patches
  double landmark_gap = 0;                          ///< The greatest distance from a landmark to the scan
  double landmark_shift = 0;  ///< The most that the surface moved a landmark which places the line
  double asymmetry = 0;       ///< The mean gap between the face and its mirror image
  Index spikes = 0;           ///< Removed from the face
};

/// Why a person should look at this line, such as "rough skin". Empty if there is no reason.
std::string describe_doubts(const SealQuality& quality);

/// All of it is in the scan's coordinates.
struct SealDrawing {
  SealArea area;  ///< Clockwise from the bridge, in even steps
  SealQuality quality;
  FaceFrame frame;
  Mesh surface;  ///< The front of the head, without spikes. It has triangles even if the scan is a cloud
};

inline constexpr int drawn_seal_points = 160;

/// Throws InputError with the reason if the landmarks do not suit the scan, or the scan does not cover the line.
/// Threads may share a CPU executor for this.
SealDrawing draw_seal(const Executor& executor, const Mesh& scan, const FaceLandmarks& landmarks,
                      const SealOptions& options = {});

/// `line` is closed, lies on the scan and goes round the nose and mouth, from any point and in either direction.
/// Throws InputError otherwise.
SealTemplate make_seal_template(const Executor& executor, const Mesh& scan, const FaceLandmarks& landmarks,
                                std::span<const Point> line);

std::string_view name(SealLine line);

}  // namespace facewright
