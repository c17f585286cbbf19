// Plugs: the solids on which rubber faceforms are dipped.
#pragma once

#include <optional>
#include <vector>

#include "facewright/executor.hpp"
#include "facewright/mesh.hpp"
#include "facewright/preparation.hpp"
#include "facewright/seal.hpp"

namespace facewright {

/// What every plug keeps to, in mm.
inline constexpr double plug_seal_tolerance = 0.13;  ///< From the seal line to the plug
inline constexpr double plug_clearance = 2;          ///< From the skin to the cavity
inline constexpr double plug_rim_margin = 6;         ///< Skin this near to the cavity's rim needs no clearance
inline constexpr double plug_wall = 6;               ///< From the cavity to the shell and the socket
inline constexpr double plug_socket_depth = 15;

/// A level cut through a hard shell: a closed outline round the z axis, in the frame of a prepared face.
struct ShellSection {
  double height = 0;           ///< Only the differences between sections count
  std::vector<Point> outline;  ///< A smooth loop is passed through their x and y
};

/// Lengths are in mm. All but the rod are those of the rubber once it has shrunk.
struct PlugOptions {
  std::optional<double> shell_depth;  ///< The z of the valve face. Unset: it suits the face
  double band_width = 6;              ///< From the seal line to the outer curve
  double rod_diameter = 6;
  double shrinkage = 0;  ///< Of the rubber, in percent. The plug is enlarged about the origin to allow for it
  /// Lowest first; the last is the valve face. Empty: a shell is shaped to the face.
  std::vector<ShellSection> sections;
};

/// Throws OptionError for the first option that is out of range.
void validate(const PlugOptions& options);

/// Measured on the plug as it is made, in mm.
struct PlugFigures {
  double scale = 1;
  double volume = 0;  ///< mm³
  double shell_depth = 0;
  double seal_error = 0;  ///< The furthest that the seal line lies from the plug
  double least_clearance = 0;
  double least_wall = 0;
  double flare = 0;  ///< The most that the edge widens beyond the outer curve, to keep the wall over steep skin
  double scanned_percent = 0;  ///< How much of the band follows a scan; the rest is a smooth surface
};

struct Plug {
  Mesh mesh;  ///< Watertight, facing outwards, and never crossing itself. Coordinates are exact in single precision
  std::vector<Point> inner, seal, outer;  ///< Closed, and along edges of the mesh
  PlugFigures figures;
};

/// `area` is prepared, as a size's prototype is, and the plug is in its frame. So is `skin`, which may be empty.
/// Throws InputError with the reason if the face allows no plug, and OptionError if the options do not suit it.
/// Threads may share a CPU executor for this.
Plug make_plug(const Executor& executor, const SealArea& area, const Mesh& skin = {}, const PlugOptions& options = {});

/// What make_plug takes.
struct PlugFace {
  SealArea area;
  Mesh skin;
  FaceFrame frame;  ///< The prepared face's axes, among the traced points; after any reflection
};

/// Prepares a traced or drawn seal area, and moves its skin with it. Throws InputError if it cannot be prepared.
PlugFace prepare_plug_face(const Executor& executor, const SealArea& traced, Mesh skin = {},
                           const PreparationOptions& options = {});

/// One person's skin, warped so that their seal area, as it was drawn on it, becomes the prototype.
Mesh warp_skin(const Executor& executor, const SealArea& drawn, Mesh skin, const SealArea& prototype,
               const PreparationOptions& options = {});

}  // namespace facewright
