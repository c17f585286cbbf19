// The kernels that go round cuBLAS and cuSOLVER in the GPU's peers. Each function queues one on the default stream.
#pragma once

namespace facewright::bench {

/// Sets of n points each, on the device.
struct DeviceSets {
  const double* points;  ///< (count, n, 3)
  const double* sills;
  int count, n;
  double range_x, range_y;
};

/// Square matrices end to end, and the pointer to each that the batched routines ask for.
struct MatrixBatch {
  double* entries;
  double** pointers;
};

/// Fills one batch with the correlation matrices R and another with identities, and sets the pointers of both.
void launch_build(const DeviceSets& sets, MatrixBatch correlations, MatrixBatch identities);

/// Turns each full R⁻¹ into a packed energy matrix.
void launch_pack(const DeviceSets& sets, const double* inverses, double* packed);

/// Multiplies and adds in registers on the whole device. Returns the number of operations.
double launch_arithmetic(double* sink);

}  // namespace facewright::bench
