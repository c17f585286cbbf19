// Dense correspondence between scans (Hutton et al. 2003). Lengths are in mm.
#pragma once

#include <functional>
#include <optional>
#include <span>
#include <string>
#include <vector>

#include "facewright/executor.hpp"
#include "facewright/landmarks.hpp"
#include "facewright/mesh.hpp"

namespace facewright {

struct LandmarkedScan {
  Mesh mesh;  ///< It may be a cloud
  FaceLandmarks landmarks;
  bool uses_nasion = false;  ///< In the place of sellion
};

/// Scans that are fetched one at a time, so that memory does not grow with their number. Both functions are called on
/// several threads at once, and an InputError from either sets that scan aside.
struct ScanSet {
  std::vector<std::string> faces;
  std::vector<std::string> files;  ///< For messages. May be empty
  /// In any pose, and with no need of the mesh.
  std::function<LandmarkedScan(Index scan)> landmarks;
  std::function<LandmarkedScan(const Executor& executor, Index scan)> read;

  /// Borrows scans that are already in memory.
  static ScanSet of(std::vector<std::string> faces, std::span<const LandmarkedScan> scans);

  Index size() const { return std::ssize(faces); }
  Rejection rejection(Index scan, std::string reason) const;
};

/// What each scan is matched to. x runs to the person's left, y up, and z out of the face.
struct Reference {
  FaceLandmarks landmarks;  ///< The mean of everyone's
  Mesh base;                ///< Warped onto them
  std::string base_face;
  std::vector<double> areas;          ///< That each vertex stands for
  std::vector<std::uint8_t> central;  ///< 1 for the vertices that every scan must have
  double trim_distance = 0;
  bool uses_nasion = false;  ///< As most scans do. The others have that landmark moved to suit
};

struct ReferenceOptions {
  std::optional<std::string> base;  ///< The face whose mesh samples the others. Unset: a well-covered, typical one
  double trim_distance = 20;  ///< A scan lacks the base's vertices that are this far from it, once both are warped
};

/// Reads every scan's landmarks, and a dozen meshes. Throws InputError if no scan can be used, and OptionError if the
/// base that is named cannot.
Reference choose_reference(const Executor& executor, const ScanSet& scans, const ReferenceOptions& options = {});

struct CorrespondenceQuality {
  double landmark_gap = 0;                    ///< The greatest distance from a landmark to the scan
  double rms_distance = 0, max_distance = 0;  ///< From the base's central face to the warped scan
  double hole_percent = 0;                    ///< Of the central face: what lies well inside holes
  double lacking_percent = 0;                 ///< Of the whole base: what is beyond the trim distance
  /// The furthest that a landmark lies from the mean's, once pose and size are taken out.
  double landmark_shift = 0;
  double filled_percent = 0;        ///< Of the whole base: what is marked as missing
  bool has_moved_landmark = false;  ///< Between sellion and nasion
};

/// The most that is usual among a model's scans.
struct UsualQuality {
  double rms_distance = 0, landmark_shift = 0;
};

struct Correspondence {
  Array<Point> points;           ///< For each vertex of the base, on the scan and in its coordinates
  std::vector<float> distances;  ///< Of each from the warped scan
  CorrespondenceQuality quality;
  std::vector<bool> missing;  ///< Outer vertices that lie well off the scan's edge. Empty unless they were marked
};

/// Only a scan that lacks over 1% of the base has any marked.
enum class MissingParts { ignored, marked };

/// Throws InputError if the scan is mirrored, lacks part of the central face, or does not suit its landmarks.
Correspondence correspond(const Executor& executor, const Reference& reference, LandmarkedScan scan);

/// Called on worker threads, several at once.
using CorrespondenceSink = std::function<void(Index scan, Correspondence found)>;

/// Takes the scans from `first` up to `last` through `correspond`, a scan to a thread. Returns those set aside.
std::vector<Rejection> correspond_each(const Executor& executor, const Reference& reference, const ScanSet& scans,
                                       Index first, Index last, const CorrespondenceSink& sink,
                                       MissingParts missing = MissingParts::ignored);

/// Why a correspondence may be poor. Otherwise empty.
std::string describe_doubts(const CorrespondenceQuality& quality, const UsualQuality& usual);

}  // namespace facewright
