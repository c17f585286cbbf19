#include "facewright/correspondence.hpp"

#include <fmt/core.h>

#include "host/model/reference.hpp"
#include "host/model/warped_scan.hpp"
#include "kernels/core/require.hpp"
#include "kernels/core/workers.hpp"
#include "kernels/math/point.hpp"

namespace facewright {
namespace model {
namespace {

using namespace kernels;

/// As the person would say it.
std::string describe_region(const FaceLandmarks& mean, Point place) {
  using namespace landmark;
  const char* level = place.y > mean[endocanthion_left].y ? "upper"
                      : place.y < mean[cheilion_left].y   ? "lower"
                                                          : "middle";
  const bool is_aside = magnitude(place.x) > mean[endocanthion_left].x;
  return fmt::format("the {} face{}", level, !is_aside ? "" : place.x > 0 ? ", on the left" : ", on the right");
}

CorrespondenceQuality judge(const Reference& reference, const WarpedScan& scan, std::span<const SurfacePoint> found) {
  constexpr double most_hole_percent = 2;
  CorrespondenceQuality quality = scan.quality();
  std::optional<OpenEdges> rims;  // Few scans need them
  double whole = 0, central = 0, lacking = 0, in_holes = 0, squares = 0;
  std::size_t furthest = 0;
  for (std::size_t i = 0; i < found.size(); ++i) {
    const double area = reference.areas[i], distance = found[i].distance;
    whole += area;
    lacking += distance < reference.trim_distance ? 0 : area;
    if (reference.central[i] == 0) continue;
    central += area;
    squares += area * square(distance);
    if (distance > quality.max_distance) quality.max_distance = distance, furthest = i;
    if (distance < least_hole_depth) continue;
    if (!rims) rims.emplace(scan.mesh());
    in_holes += rims->hold(found[i]) ? area : 0;
  }
  quality.rms_distance = root(squares / central);
  quality.hole_percent = 100 * in_holes / central;
  quality.lacking_percent = 100 * lacking / whole;
  // A trim distance below the usual gaps between faces is meant to trim, and not to set everyone aside.
  const double most_distance = greater(reference.trim_distance, ReferenceOptions{}.trim_distance);
  if (quality.max_distance < most_distance && quality.hole_percent < most_hole_percent) return quality;
  const std::string region = describe_region(reference.landmarks, reference.base.vertices[furthest]);
  throw InputError(
      in_holes > 0
          ? fmt::format("the scan is partial: it lacks part of {}", region)
          : fmt::format(
                "the scan lies {:.0f} mm from the base at {}; is a landmark misplaced, or is something in the way?",
                quality.max_distance, region));
}

Correspondence read_off(const Reference& reference, const WarpedScan& scan, std::span<const SurfacePoint> found) {
  Correspondence result{Array<Point>(found.size()), std::vector<float>(found.size()), judge(reference, scan, found)};
  for (std::size_t i = 0; i < found.size(); ++i) {
    result.points[i] = scan.unwarped(found[i]);
    result.distances[i] = static_cast<float>(found[i].distance);
  }
  return result;
}

void mark_missing(const Reference& reference, const WarpedScan& scan, std::span<const SurfacePoint> found,
                  Correspondence& result) {
  constexpr double least_lacking_percent = 1;
  if (result.quality.lacking_percent < least_lacking_percent) return;
  const OpenEdges rims(scan.mesh());
  double whole = 0, missing = 0;
  for (std::size_t i = 0; i < found.size(); ++i) {
    result.missing.push_back(reference.central[i] == 0 && found[i].distance >= least_hole_depth && rims.hold(found[i]));
    whole += reference.areas[i];
    missing += result.missing[i] ? reference.areas[i] : 0;
  }
  result.quality.filled_percent = 100 * missing / whole;
  if (missing == 0) result.missing.clear();
}

/// A scan on its way through: threads of the host warp it and read it off, and the executor searches it between.
class ScanInFlight {
 public:
  ScanInFlight(const Executor& one_thread, const Reference& reference)
      : one_thread_(one_thread), reference_(reference) {}

  void warp(const ScanSet& scans, Index scan) try {
    one_thread_.report({});
    warped_.emplace(one_thread_, scans.read(one_thread_, scan), reference_);
  } catch (const InputError& error) {
    fault_ = error.what();
  }

  void search(const Executor& executor, View<const Point> queries) {
    if (!warped_) return;
    found_ = {executor, queries.size()};
    if (executor.device() == Device::cpu) return warped_->bvh().closest_points(queries, found_);
    Bvh(executor, warped_->bvh()).closest_points(queries, found_);
  }

  void fetch(const Executor& executor) { fetched_ = download(executor, found_); }

  /// Returns why the scan is set aside, if it is.
  std::string finish(Index scan, const CorrespondenceSink& sink, MissingParts missing) {
    std::optional<Correspondence> result;
    try {
      const auto found = fetched_.empty() ? std::span(found_.data(), found_.size()) : std::span(fetched_);
      if (!warped_) return fault_;
      result = read_off(reference_, *warped_, found);
      if (missing == MissingParts::marked) mark_missing(reference_, *warped_, found, *result);
    } catch (const InputError& error) {
      fault_ = error.what();
    }
    if (result) sink(scan, std::move(*result));
    return fault_;
  }

 private:
  const Executor& one_thread_;
  const Reference& reference_;
  std::optional<WarpedScan> warped_;
  Buffer<SurfacePoint> found_;
  Array<SurfacePoint> fetched_;
  std::string fault_;
};

void validate(const Reference& reference) {
  facewright::validate(reference.base);
  require_size("the reference's areas", std::ssize(reference.areas), std::ssize(reference.base.vertices));
  require_size("the reference's central flags", std::ssize(reference.central), std::ssize(reference.base.vertices));
  if (!std::ranges::contains(reference.central, 1)) throw OptionError("the reference has no central face");
}

}  // namespace
}  // namespace model

std::vector<Rejection> correspond_each(const Executor& executor, const Reference& reference, const ScanSet& scans,
                                       Index first, Index last, const CorrespondenceSink& sink, MissingParts missing) {
  model::validate(reference);
  require_between("the last scan", last, 0, scans.size());
  require_between("the first scan", first, 0, last);
  const Executor one_thread = executor.one_thread();
  const kernels::Workers& workers = executor.workers();
  const Buffer<Point> queries = upload(executor, reference.base.vertices);
  const bool on_cpu = executor.device() == Device::cpu;
  // A GPU's scans wait in memory for each other. A CPU's do not, so its batches need only be short enough to report.
  const Index batch = Index{on_cpu ? 32 : 4} * workers.threads();
  std::vector<Rejection> rejected;
  for (; first < last; first += batch) {
    executor.report({"finding correspondences", first, scans.size()});
    const Index count = std::min(batch, last - first);
    std::vector<std::string> faults(count);
    if (on_cpu) {
      workers.for_each(count, [&](Index i) {
        model::ScanInFlight scan(one_thread, reference);
        scan.warp(scans, first + i);
        scan.search(one_thread, queries);
        faults[i] = scan.finish(first + i, sink, missing);
      });
    } else {
      std::vector<model::ScanInFlight> flight;
      flight.reserve(count);
      while (std::ssize(flight) < count) flight.emplace_back(one_thread, reference);
      workers.for_each(count, [&](Index i) { flight[i].warp(scans, first + i); });
      for (model::ScanInFlight& scan : flight) scan.search(executor, queries);
      for (model::ScanInFlight& scan : flight) scan.fetch(executor);
      workers.for_each(count, [&](Index i) { faults[i] = flight[i].finish(first + i, sink, missing); });
    }
    for (Index i = 0; i < count; ++i) {
      if (!faults[i].empty()) rejected.push_back(scans.rejection(first + i, std::move(faults[i])));
    }
  }
  return rejected;
}

Correspondence correspond(const Executor& executor, const Reference& reference, LandmarkedScan scan) {
  Correspondence result;
  const ScanSet one{{""}, {}, {}, [&](const Executor& /*executor*/, Index /*scan*/) { return std::move(scan); }};
  const std::vector<Rejection> rejected = correspond_each(
      executor, reference, one, 0, 1, [&](Index /*scan*/, Correspondence found) { result = std::move(found); });
  if (!rejected.empty()) throw InputError(rejected[0].reason);
  return result;
}

std::string describe_doubts(const CorrespondenceQuality& quality, const UsualQuality& usual) {
  constexpr double wide_landmark_gap = 5, notable_hole_percent = 0.2, notable_lacking_percent = 10;
  std::string doubts;
  const auto add = [&](bool holds, const std::string& doubt) {
    if (holds) doubts.append(doubts.empty() ? "" : "; ").append(doubt);
  };
  add(quality.rms_distance > usual.rms_distance,
      fmt::format("it lies {:.1f} mm RMS from the base, where under {:.1f} is usual", quality.rms_distance,
                  usual.rms_distance));
  add(quality.landmark_gap > wide_landmark_gap,
      fmt::format("a landmark is {:.0f} mm off the scan", quality.landmark_gap));
  add(quality.hole_percent > notable_hole_percent, "it has a wide hole in the central face");
  add(quality.lacking_percent > notable_lacking_percent,
      fmt::format("{:.0f}% of the base, away from the central face, is out of its reach", quality.lacking_percent));
  add(quality.landmark_shift > usual.landmark_shift,
      fmt::format("a landmark lies {:.0f} mm from its usual place among the others", quality.landmark_shift));
  add(quality.has_moved_landmark,
      "the model and this scan do not both use sellion or both nasion, so that landmark is estimated");
  add(quality.filled_percent > 0,
      fmt::format("{:.0f}% of the face is filled in from the model", std::ceil(quality.filled_percent)));
  return doubts;
}

}  // namespace facewright
