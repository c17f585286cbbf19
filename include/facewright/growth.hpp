// Growth trajectories by kernel smoothing (Hutton et al. 2003). Ages and widths are in any one unit.
#pragma once

#include <array>
#include <cstdint>
#include <memory>
#include <optional>
#include <span>
#include <string>
#include <vector>

#include "facewright/executor.hpp"
#include "facewright/sizing.hpp"

namespace facewright {

inline constexpr Index max_growth_people = 1'000'000;
inline constexpr int max_growth_columns = 1000, max_growth_groups = 20, max_growth_ages = 1000;
inline constexpr int max_resamples = 1'000'000;

/// The triangle falls to zero at one width either side. The Gaussian has the same spread: a deviation of width / √6.
enum class AgeKernel { triangular, gaussian };

struct Smoothness {
  AgeKernel kernel = AgeKernel::triangular;
  double width = 20;
};

/// Every number must be finite.
struct GrowthSample {
  Matrix values;  ///< (people, columns): a model's scores, or any measurements
  std::vector<double> ages;
  Grouping grouping;  ///< With no values, everyone is in the group "all"
};

struct GrowthOptions {
  Smoothness smoothness;
  std::vector<double> ages;  ///< Those to mark. Empty: round ones
  int resamples = 10'000;    ///< Of the bootstrap; 0 leaves it out
  int permutations = 10'000;
  std::uint64_t seed = 1;
};

/// The mean of people around one age.
struct AgeMean {
  double age = 0;        ///< Their mean age, by the same weights
  double t = 0;          ///< Where the kernel is centred
  double effective = 0;  ///< How many people of equal weight would give as steady a mean
  std::vector<double> values;
};

struct TrajectoryPoint : AgeMean {
  bool is_marked = false;
  std::vector<double> errors;  ///< The bootstrap's standard errors. Empty without it, or with too few people
  /// Between the errors of columns 1 and 2, 1 and 3, and 2 and 3.
  std::array<double, 3> correlations{};
  /// Of the 95% region in any two columns, in standard errors: 2.45 for many people, and more for few.
  double radius = 0;
};

/// Means at even steps of t, from the youngest person to the oldest.
struct SmoothedPath {
  Smoothness smoothness;
  std::vector<AgeMean> means;
};

struct AgeSpan {
  double from = 0, to = 0;
};

struct Trajectory {
  std::string group;
  Index people = 0;
  std::string fault;  ///< Why the group has no trajectory. Otherwise empty
  AgeSpan reach;
  std::vector<AgeSpan> gaps;            ///< Wider than the kernel, with nobody in them
  std::vector<TrajectoryPoint> points;  ///< At the marked ages and at fine steps, where they can be reached
  std::vector<double> refused;          ///< Ages that were asked for, and cannot be
  /// First as asked, which gives the age correction; then the other kernel; then narrower widths.
  std::vector<SmoothedPath> paths;
};

struct AgeDistance {
  double age = 0;
  bool is_marked = false;
  double distance = 0;  ///< Euclidean, over all the columns
  std::optional<double> p_value;
};

struct GroupDistance {
  int first = 0, second = 0;  ///< Places among the trajectories
  std::vector<AgeDistance> by_age;
  std::optional<double> p_value;  ///< For all those ages together
};

struct WidthTrial {
  double width = 0;
  double error = 0;  ///< RMS distance from each person to the mean of the others of that age
};

struct Growth {
  GrowthOptions options;
  std::vector<Trajectory> trajectories;  ///< One for each group
  std::vector<GroupDistance> distances;
  std::vector<WidthTrial> trials;
  double suggested_width = 0;
  std::vector<std::string> notes;
  std::vector<StageTime> stages;
};

void validate(const Smoothness& smoothness);
void validate(const GrowthOptions& options);

/// Throws InputError if no group has a trajectory, and OptionError if none of the ages asked for can be reached.
Growth find_growth(const Executor& executor, const GrowthSample& sample, const GrowthOptions& options = {});

/// The normal values of each group, at any age that it reaches.
class GrowthNorms {
 public:
  GrowthNorms(const GrowthSample& sample, const Smoothness& smoothness);
  ~GrowthNorms();

  /// The group's name may be in any letter case. Throws InputError, with the reason, if there is no such mean.
  AgeMean at(std::string_view group, double age) const;

 private:
  struct Groups;
  std::unique_ptr<const Groups> groups_;
};

std::string_view name(AgeKernel kernel);

}  // namespace facewright
