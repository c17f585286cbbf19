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
};

/// Scans that are fetched one at a time, so that memory does not grow with their number. Both functions are called on
/// several threads at once, and an InputError from either sets that scan aside.
struct ScanSet {
  std::vector<std::string> faces;
  std::vector<std::string> files;  ///< For messages. May be empty
  /// In any pose.
  std::function<FaceLandmarks(Index scan)> landmarks;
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
};

struct Correspondence {
  Array<Point> points;           ///< For each vertex of the base, on the scan and in its coordinates
  std::vector<float> distances;  ///< Of each from the warped scan
  CorrespondenceQuality quality;
};

/// Throws InputError if the scan is mirrored, lacks part of the central face, or does not suit its landmarks.
Correspondence correspond(const Executor& executor, const Reference& reference, LandmarkedScan scan);

/// Called on worker threads, several at once.
using CorrespondenceSink = std::function<void(Index scan, Correspondence found)>;

/// Takes the scans from `first` up to `last` through `correspond`, a scan to a thread. Returns those set aside.
std::vector<Rejection> correspond_each(const Executor& executor, const Reference& reference, const ScanSet& scans,
                                       Index first, Index last, const CorrespondenceSink& sink);

/// Why a correspondence may be poor, among scans whose RMS distance is usually under `usual_distance`. Otherwise empty.
std::string describe_doubts(const CorrespondenceQuality& quality, double usual_distance);

}  // namespace facewright
