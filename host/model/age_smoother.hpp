// Kernel-weighted means of one group, and the correction of their ages.
#pragma once

#include <expected>

#include "facewright/growth.hpp"

namespace facewright::model {

/// Some of a sample's people, in order of age.
struct AgeGroup {
  /// Borrows the sample.
  AgeGroup(const GrowthSample& whole, std::string label, std::vector<Index> members);

  const GrowthSample& sample;
  std::string name;
  std::vector<Index> people;
  std::vector<double> ages, counts;  ///< Each distinct age, and how many have it
  Matrix sums;                       ///< Of their values

  /// Why it can have no trajectory. Otherwise empty.
  std::string fault() const;
};

/// Checks the sample, and divides it.
std::vector<AgeGroup> age_groups(const GrowthSample& sample);

double kernel_weight(const Smoothness& smoothness, double offset);
/// Beyond this a weight is zero, or too small to count.
double kernel_reach(const Smoothness& smoothness);

class AgeSmoother {
 public:
  /// Borrows a group that has no fault.
  AgeSmoother(const AgeGroup& group, const Smoothness& smoothness) : group_(group), smoothness_(smoothness) {}

  /// With no values if nobody is near.
  AgeMean mean_at(double t) const;
  /// Of the means whose t lies among the group's ages.
  AgeSpan reach() const { return {age_at(group_.ages.front()), age_at(group_.ages.back())}; }
  std::vector<AgeSpan> gaps() const;
  /// The mean whose own age is this one, or why there is none.
  std::expected<AgeMean, std::string> mean_of_age(double age) const;
  /// The change in each value with age, along the trajectory.
  std::vector<double> slopes_at(double t) const;

 private:
  template <class Use>
  void for_each_near(double t, Use use) const;
  double age_at(double t) const;

  const AgeGroup& group_;
  Smoothness smoothness_;
};

}  // namespace facewright::model
