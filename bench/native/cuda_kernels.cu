#include <cstddef>

#include "bench/native/cuda_kernels.hpp"

namespace facewright::bench {
namespace {

constexpr int block_threads = 128;
constexpr int warp_threads = 32;

/// Puts this block's x and then its y in shared memory, in units of the ranges.
__device__ void load_sites(const DeviceSets& sets, double* x, double* y) {
  const double* points = sets.points + std::size_t{blockIdx.x} * sets.n * 3;
  for (int i = threadIdx.x; i < sets.n; i += block_threads) {
    x[i] = points[3 * i] / sets.range_x;
    y[i] = points[3 * i + 1] / sets.range_y;
  }
  __syncthreads();
}

__global__ void build(DeviceSets sets, MatrixBatch correlations, MatrixBatch identities) {
  extern __shared__ double shared[];
  const int n = sets.n;
  double *x = shared, *y = x + n;
  load_sites(sets, x, y);

  double* correlation = correlations.entries + std::size_t{blockIdx.x} * n * n;
  double* identity = identities.entries + std::size_t{blockIdx.x} * n * n;
  if (threadIdx.x == 0) {
    correlations.pointers[blockIdx.x] = correlation;
    identities.pointers[blockIdx.x] = identity;
  }
  for (int entry = threadIdx.x; entry < n * n; entry += block_threads) {
    const int i = entry % n, j = entry / n;
    const double h = fmin(sqrt((x[i] - x[j]) * (x[i] - x[j]) + (y[i] - y[j]) * (y[i] - y[j])), 1.0);
    correlation[entry] = 1 - h * (1.5 - 0.5 * h * h);
    identity[entry] = i == j ? 1 : 0;
  }
}

/// E = (VVᵀ - R⁻¹) / C, where V = R⁻¹P L⁻ᵀ and LLᵀ = PᵀR⁻¹P. V's columns are a, b and c.
__global__ void pack(DeviceSets sets, const double* inverses, double* packed) {
  extern __shared__ double shared[];
  __shared__ double gram[3][3];
  const int n = sets.n;
  double *x = shared, *y = x + n, *a = y + n, *b = a + n, *c = b + n;
  load_sites(sets, x, y);

  const double* inverse = inverses + std::size_t{blockIdx.x} * n * n;
  for (int i = threadIdx.x; i < n; i += block_threads) {
    double by_one = 0, by_x = 0, by_y = 0;
    for (int j = 0; j < n; ++j) {
      const double entry = inverse[j * n + i];
      by_one += entry;
      by_x += entry * x[j];
      by_y += entry * y[j];
    }
    a[i] = by_one;
    b[i] = by_x;
    c[i] = by_y;
  }
  __syncthreads();

  if (threadIdx.x < 9) {
    const int row = threadIdx.x / 3, column = threadIdx.x % 3;
    double sum = 0;
    for (int i = 0; i < n; ++i) sum += a[row * n + i] * (column == 0 ? 1 : x[(column - 1) * n + i]);
    gram[row][column] = sum;
  }
  __syncthreads();

  const double l00 = sqrt(gram[0][0]), l10 = gram[1][0] / l00, l20 = gram[2][0] / l00;
  const double l11 = sqrt(gram[1][1] - l10 * l10), l21 = (gram[2][1] - l20 * l10) / l11;
  const double l22 = sqrt(gram[2][2] - l20 * l20 - l21 * l21);
  for (int i = threadIdx.x; i < n; i += block_threads) {
    a[i] /= l00;
    b[i] = (b[i] - l10 * a[i]) / l11;
    c[i] = (c[i] - l20 * a[i] - l21 * b[i]) / l22;
  }
  __syncthreads();

  double* energy = packed + std::size_t{blockIdx.x} * (n * (n + 1) / 2);
  const double scale = 1 / sets.sills[blockIdx.x];
  for (int i = threadIdx.x / warp_threads; i < n; i += block_threads / warp_threads) {
    for (int j = threadIdx.x % warp_threads; j <= i; j += warp_threads) {
      energy[i * (i + 1) / 2 + j] = (a[i] * a[j] + b[i] * b[j] + c[i] * c[j] - inverse[i * n + j]) * scale;
    }
  }
}

constexpr int arithmetic_blocks = 1 << 16;
constexpr int arithmetic_steps = 4096;
constexpr int chains = 8;

__global__ void multiply_and_add(double half, double* sink) {
  double sums[chains];
  for (int chain = 0; chain < chains; ++chain) sums[chain] = threadIdx.x + chain;
#pragma unroll 32
  for (int step = 0; step < arithmetic_steps; ++step) {
    for (double& sum : sums) sum = fma(sum, half, half);
  }
  double total = 0;
  for (const double sum : sums) total += sum;
  if (total < 0) *sink = total;  // Never, but the compiler cannot know
}

}  // namespace

void launch_build(const DeviceSets& sets, MatrixBatch correlations, MatrixBatch identities) {
  build<<<sets.count, block_threads, 2 * sets.n * sizeof(double)>>>(sets, correlations, identities);
}

void launch_pack(const DeviceSets& sets, const double* inverses, double* packed) {
  pack<<<sets.count, block_threads, 5 * sets.n * sizeof(double)>>>(sets, inverses, packed);
}

double launch_arithmetic(double* sink) {
  multiply_and_add<<<arithmetic_blocks, block_threads>>>(0.5, sink);
  return 2.0 * arithmetic_blocks * block_threads * arithmetic_steps * chains;
}

}  // namespace facewright::bench
