// How well masks fit: one person, a group of people, and a system of sizes. All of it is geometry, not a leak test.
#pragma once

#include <array>
#include <optional>
#include <span>
#include <string>
#include <string_view>
#include <vector>

#include "facewright/array.hpp"

namespace facewright {

/// Seal lines are compared at this many even steps of arc length, clockwise from the bridge.
inline constexpr int fit_points = 64;

/// In mm. No standard gives a pass mark.
inline constexpr double conventional_tolerance = 4;

enum class ToleranceBasis { convention, user, fit_tests };

/// When a mask counts as fitting.
struct FitLimits {
  double tolerance = conventional_tolerance;  ///< On the mismatch
  std::optional<double> max_gap;              ///< On the largest gap
  ToleranceBasis basis = ToleranceBasis::convention;
};

/// Such as "4 mm (a convention, not a standard)". Use it wherever a tolerance is shown.
std::string describe(const FitLimits& limits);

/// Stretches of the seal line, on both sides.
enum class Region { bridge, nose, cheek, chin };
inline constexpr std::array all_regions = {Region::bridge, Region::nose, Region::cheek, Region::chin};
inline constexpr int region_count = all_regions.size();

/// Where the regions end, as shares of the line's length each way from the bridge. The chin's takes the rest.
inline constexpr double bridge_end = 0.04, nose_end = 0.14, cheek_end = 0.38;

/// From a person's seal line to the mask's, in mm and in the person's frame.
struct Offset {
  double off_face;  ///< Along z: positive where the mask stands off the face
  double outward;   ///< Across the line, in the xy plane: positive where the mask is larger
};

/// From a scan to the seal of a mask that is seated on it, in mm.
struct SkinGap {
  double rms;
  double widest;   ///< Where the seal stands furthest off the skin
  double deepest;  ///< Where it would press furthest into the skin: a negative distance
};

/// A percentage, and its 95% bootstrap interval.
struct Share {
  double percent = 0, low = 0, high = 0;
};

/// Survey weights count in all of these.
struct FitFigures {
  static constexpr double step = 0.25;
  static constexpr int steps = 41;

  double mean_mismatch = 0;
  double percent_fitted = 0;
  /// What percent_fitted would be at tolerances of 0, `step`, ... 10 mm.
  std::array<double, steps> percent_by_tolerance{};

  double percent_within(int mm) const { return percent_by_tolerance.at(static_cast<std::size_t>(mm / step)); }
};

/// The tolerances, in mm, at which tables give the share fitted.
inline constexpr std::array tabled_tolerances = {2, 3, 4, 5};

/// How some people are served.
struct GroupFit {
  std::string column, value;  ///< Empty for everyone
  Index faces = 0;
  Index custom = 0;  ///< Those whom no size fits
  FitFigures fit;
  /// With each face in a system that was made without it. Unset for a saved system, or if too few are left to make one.
  std::optional<FitFigures> held_out;
  Share fitted;
  std::vector<Share> tariffs;  ///< One for each size
  bool badly_served = false;   ///< All of the interval of `fitted` is below everyone's share
};

/// The one whose interval of `fitted` ends lowest. There must be at least one.
const GroupFit& worst_served(std::span<const GroupFit> groups);

/// One system in a sweep over the number of sizes.
struct SweepStep {
  int sizes = 0;
  std::string features;  ///< The name of the set that won
  FitFigures fit;
  std::optional<FitFigures> held_out;
  double xie_beni = 0;  ///< NaN for one size
  double partition_coefficient = 0;
  double safety_factor = 0;
  std::vector<Index> counts;  ///< Of faces in each size
  Matrix flow;  ///< Faces, by their size in the step before (rows) and in this one (columns). Empty for the first
};

struct FitTest {
  double mismatch;
  bool passed;
};

struct ToleranceEstimate {
  Index tests = 0, passes = 0;
  /// The chance that a mask which passed has less mismatch than one which failed. 0.5 means that it tells nothing.
  double concordance = 0.5;
  std::optional<double> tolerance;  ///< The mismatch at which half of the masks pass
  double low = 0, high = 0;         ///< Its 95% interval
  std::string failure;              ///< Why there is no tolerance
};

/// By logistic regression, with Firth's penalty so that a clean divide between passes and failures has an answer.
ToleranceEstimate estimate_tolerance(std::span<const FitTest> tests);

std::string_view name(Region region);
std::string_view name(ToleranceBasis basis);

}  // namespace facewright
