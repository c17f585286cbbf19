// New faces, against masks that already exist.
#pragma once

#include <span>
#include <vector>

#include "facewright/mesh.hpp"
#include "facewright/sizing.hpp"

namespace facewright {

/// Gives each face a size, and refits nothing: a face that helped to make the system gets the same results again.
/// Counts, tariffs and fit are those of the new faces. If `needs_surfaces`, give one for each of Population::faces.
Sizing assign_sizes(const Executor& executor, const SizingSystem& system, const Population& population,
                    const Survey& survey = {}, std::span<const SurfaceGrid> surfaces = {});

/// Whether the system's features were found at scan density.
bool needs_surfaces(const SizingSystem& system);

/// Throws InputError if the parts of a system do not agree, as after damage to its file.
void validate(const SizingSystem& system);

struct PlugMatch {
  Index plug;  ///< Its place in the library's Population::faces
  double mismatch, max_gap;
  bool fits;
};

struct PlugRanking {
  int per_face = 0;
  Array<PlugMatch> matches;         ///< (Sizing::faces, per_face): those that fit first, and then by mismatch
  std::vector<Rejection> rejected;  ///< Of the library
};

inline constexpr int usual_plug_matches = 5;

/// Finds, for each face that was assigned, the custom plugs whose seal lines fit it best.
PlugRanking rank_plugs(const Executor& executor, const Sizing& assigned, const Population& population,
                       const Population& library, int per_face = usual_plug_matches);

/// Lays a prototype on the seal area that was drawn on a scan, and seats it on the surface by rigid point-to-plane
/// steps. Parts of the seal that are over a hole do not count; if most are, the figures are NaN.
/// Threads may share a CPU executor for this.
SkinGap skin_gap(const Executor& executor, const Mesh& scan, const FaceLandmarks& landmarks, const SealArea& drawn,
                 const SealArea& prototype, const PreparationOptions& preparation = {});

}  // namespace facewright
