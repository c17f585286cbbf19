// Reading one set of a batch.
#pragma once

#include "kernels/core/tasks.hpp"
#include "kernels/math/value.hpp"

namespace facewright::kernels::inline FW_TARGET {

/// A size outside [0, capacity] counts as 0, so that the set fails and nothing is read out of bounds.
FW_INLINE int size_of(const Sets& sets, Index set) {
  const int size = sets.sizes != nullptr ? sets.sizes[set] : sets.capacity;
  return size < 0 || size > sets.capacity ? 0 : size;
}

FW_INLINE const double* coordinates_of(const Sets& sets, Index set) {
  return sets.coordinates + set * sets.capacity * sets.dimensions;
}

}  // namespace facewright::kernels::inline FW_TARGET
