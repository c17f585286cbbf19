// The outcome of one problem in a batch, so that one bad face cannot spoil the rest.
#pragma once

#include <cstdint>
#include <string_view>

namespace facewright {

enum class Status : std::int32_t {
  ok,
  not_finite,
  too_few_points,
  too_many_points,
  collinear_points,
  coincident_points,
  flat,
  no_trend,
  no_pairs,
  not_converged,
  impossible_size,
  open_trace,
  tangled_trace,
  wrong_delineator_count,
  repeated_delineator,
  stray_delineator,
  disordered_delineators,
};

/// The cause as a clause, such as "the points lie on one line".
std::string_view describe(Status status);

}  // namespace facewright
