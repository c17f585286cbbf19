// The modes of sets that go in step, in one envelope.
//
// With Z a basis of what is orthogonal to the drift, E = -Z (ZᵀRZ)⁻¹ Zᵀ / C. Its global modes belong to the largest
// eigenvalues of ZᵀRZ, and need only products with R. Its leading modes belong to the smallest, and need solves.
#pragma once

#include <functional>
#include <span>
#include <vector>

#include "host/kriging/dense_sites.hpp"
#include "host/kriging/envelope.hpp"

namespace facewright {

/// A smaller set has no room for the basis of the iteration.
Index least_iterated_size(const ModeOptions& options);

/// What each set of a batch takes of the executor's memory.
std::size_t bytes_for_modes(const Envelope& envelope, const ModeOptions& options);

/// `pulse` is called often, and may throw to stop the work.
std::vector<Modes> iterate_modes(const Executor& executor, std::span<const OrderedSet> sets, const Envelope& envelope,
                                 const Ranges& ranges, const ModeOptions& options, const std::function<void()>& pulse);

}  // namespace facewright
