// What a careful programmer would write on LAPACK: single-threaded calls, one face at a time, with faces shared over
// threads. Arrays are on the host, and are laid out as in facewright/kriging.hpp.
#pragma once

#include "bench/native/lapack.hpp"
#include "facewright/kriging.hpp"

namespace facewright::bench {

enum class EigenDriver {
  syev,
  syev_unblocked,  ///< The least workspace turns blocking off, which suits small matrices
  syevd,
  syevr,
};

struct LoopOptions {
  int threads = 1;
  char triangle = 'L';
  EigenDriver driver = EigenDriver::syevd;
};

/// potrf and potri on the correlation matrix, then a rank-3 correction for the drift.
void loop_energy_matrices(const Lapack& lapack, const LoopOptions& options, const PointSets& sets,
                          const EnergyModel& model, double* packed);

/// Reflects the drift out of the correlation matrix and solves what is left, with no inverse. `vectors` may be null.
void loop_energy_spectra(const Lapack& lapack, const LoopOptions& options, const PointSets& sets,
                         const EnergyModel& model, double* values, double* vectors);

}  // namespace facewright::bench
