#include "bench/native/lapack_loops.hpp"

#include <tbb/enumerable_thread_specific.h>
#include <tbb/parallel_for.h>
#include <tbb/task_arena.h>

#include <algorithm>
#include <array>
#include <cmath>
#include <numeric>
#include <stdexcept>
#include <vector>

#ifdef __x86_64__
#define FW_WIDEST_VECTORS __attribute__((target_clones("avx512f", "fma", "default")))
#else
#define FW_WIDEST_VECTORS
#endif

namespace facewright::bench {
namespace {

constexpr int drift_terms = 3;

/// A column-major matrix whose columns start on cache lines.
class Columns {
 public:
  Columns(int rows, int columns) : stride_((rows + 7) / 8 * 8), storage_(Index{stride_} * columns + 7) {}

  double* operator[](Index column) {
    const auto misalignment = reinterpret_cast<std::uintptr_t>(storage_.data()) / sizeof(double) % 8;
    return storage_.data() + (8 - misalignment) % 8 + column * stride_;
  }
  int stride() const { return stride_; }

 private:
  int stride_;
  std::vector<double> storage_;
};

/// One thread's memory, and the face that it holds.
struct Workspace {
  explicit Workspace(int capacity)
      : drift(capacity, drift_terms),
        weighted(capacity, drift_terms),
        matrix(capacity, capacity),
        vectors(capacity, capacity),
        reals(2UL * capacity * (capacity + 64)),
        integers(12UL * capacity) {}

  int n = 0;
  Columns drift;  ///< P = [1 x y], in units of the ranges
  Columns weighted, matrix, vectors;
  std::array<double, drift_terms> reflector_scales{};
  std::vector<double> reals;
  std::vector<int> integers;
};

void require_success(int info) {
  if (info != 0) throw std::runtime_error("LAPACK returned info " + std::to_string(info));
}

double dot(int n, const double* a, const double* b) { return std::transform_reduce(a, a + n, b, 0.0); }

void add_multiple(int n, double factor, const double* from, double* to) {
  for (int i = 0; i < n; ++i) to[i] += factor * from[i];
}

FW_WIDEST_VECTORS void build_correlations(Workspace& work, char triangle) {
  const double* x = work.drift[1];
  const double* y = work.drift[2];
  for (int j = 0; j < work.n; ++j) {
    // Whole cache lines, so that no vector has a scalar tail.
    const int first = triangle == 'L' ? j / 8 * 8 : 0;
    const int end = ((triangle == 'L' ? work.n : j + 1) + 7) / 8 * 8;
    const double xj = x[j], yj = y[j];
    double* __restrict column = work.matrix[j];
    for (int i = first; i < end; ++i) {
      const double distance = std::sqrt((x[i] - xj) * (x[i] - xj) + (y[i] - yj) * (y[i] - yj));
      const double h = distance < 1 ? distance : 1;
      column[i] = 1 - h * (1.5 - 0.5 * h * h);
    }
  }
}

template <class Solve>
void for_each_face(const LoopOptions& options, const PointSets& sets, Ranges ranges, const Solve& solve) {
  tbb::enumerable_thread_specific<Workspace> workspaces(sets.capacity);
  tbb::task_arena(options.threads).execute([&] {
    tbb::parallel_for(Index{0}, sets.count, [&](Index face) {
      Workspace& work = workspaces.local();
      work.n = sets.sizes.empty() ? sets.capacity : sets.sizes.data()[face];
      const double* point = sets.coordinates.data() + face * sets.capacity * sets.dimensions;
      for (int i = 0; i < work.n; ++i, point += sets.dimensions) {
        work.drift[0][i] = 1;
        work.drift[1][i] = point[0] / ranges.x;
        work.drift[2][i] = point[1] / ranges.y;
      }
      build_correlations(work, options.triangle);
      solve(face, work);
    });
  });
}

/// Gram-Schmidt in the inner product of R⁻¹ leaves V in `weighted`, with VVᵀ = R⁻¹P (PᵀR⁻¹P)⁻¹ PᵀR⁻¹.
void weigh_drift(const Lapack& lapack, char triangle, Workspace& work) {
  const int n = work.n;
  for (int k = 0; k < drift_terms; ++k) {
    double* v = work.weighted[k];
    lapack.symv(triangle, n, 1.0, work.matrix[0], work.matrix.stride(), work.drift[k], 1, 0.0, v, 1);
    for (int j = 0; j < k; ++j) add_multiple(n, -dot(n, work.drift[k], work.weighted[j]), work.weighted[j], v);
    const double scale = 1 / std::sqrt(dot(n, work.drift[k], v));
    std::transform(v, v + n, v, [scale](double entry) { return entry * scale; });
  }
}

/// E = (VVᵀ - R⁻¹) / C
FW_WIDEST_VECTORS void pack_energy(Workspace& work, char triangle, double sill, double* __restrict packed) {
  const double *a = work.weighted[0], *b = work.weighted[1], *c = work.weighted[2];
  const double scale = 1 / sill;
  const Index step = triangle == 'U' ? 1 : work.matrix.stride();
  for (int i = 0; i < work.n; packed += ++i) {
    const double* inverse = triangle == 'U' ? work.matrix[i] : work.matrix[0] + i;
    for (int j = 0; j <= i; ++j) packed[j] = (a[i] * a[j] + b[i] * b[j] + c[i] * c[j] - inverse[j * step]) * scale;
  }
}

/// With P = QT, leaves ZᵀRZ in the trailing block of QᵀRQ, and Q's reflectors in `drift`.
void reflect_drift_out(const Lapack& lapack, char triangle, Workspace& work) {
  int info = 0;
  double* w = work.reals.data();
  lapack.geqr2(work.n, drift_terms, work.drift[0], work.drift.stride(), work.reflector_scales.data(), w, &info);
  require_success(info);
  for (int k = 0; k < drift_terms; ++k) {
    const int order = work.n - k;
    const double tau = work.reflector_scales[k];
    double* v = work.drift[k] + k;
    double* block = work.matrix[k] + k;
    v[0] = 1;
    lapack.symv(triangle, order, tau, block, work.matrix.stride(), v, 1, 0.0, w, 1);
    add_multiple(order, -0.5 * tau * dot(order, v, w), v, w);
    lapack.syr2(triangle, order, -1.0, v, 1, w, 1, block, work.matrix.stride());
  }
}

/// Solves the trailing block. Returns its eigenvectors, if `job` is 'V', with the stride of `matrix`.
const double* solve_block(const Lapack& lapack, const LoopOptions& options, char job, Workspace& work, double* values) {
  const int order = work.n - drift_terms, stride = work.matrix.stride();
  const int reals = options.driver == EigenDriver::syev_unblocked ? 3 * order : static_cast<int>(work.reals.size());
  const int integers = 10 * order;
  double* block = work.matrix[drift_terms] + drift_terms;
  int info = 0, found = 0;
  if (options.driver == EigenDriver::syevr) {
    lapack.syevr(job, 'A', options.triangle, order, block, stride, 0.0, 0.0, 0, 0, 0.0, &found, values, work.vectors[0],
                 stride, work.integers.data() + integers, work.reals.data(), reals, work.integers.data(), integers,
                 &info);
    block = work.vectors[0];
  } else if (options.driver == EigenDriver::syevd) {
    lapack.syevd(job, options.triangle, order, block, stride, values, work.reals.data(), reals, work.integers.data(),
                 integers, &info);
  } else {
    lapack.syev(job, options.triangle, order, block, stride, values, work.reals.data(), reals, &info);
  }
  require_success(info);
  return block;
}

/// Multiplies the block's eigenvectors by Z.
void restore_vectors(const Lapack& lapack, Workspace& work, const double* reduced, double* vectors, int capacity) {
  const int order = work.n - drift_terms;
  for (Index k = 0; k < order; ++k) {
    std::copy_n(reduced + k * work.matrix.stride(), order, std::fill_n(vectors + k * capacity, drift_terms, 0.0));
  }
  int info = 0;
  lapack.orm2r('L', 'N', work.n, order, drift_terms, work.drift[0], work.drift.stride(), work.reflector_scales.data(),
               vectors, capacity, work.reals.data(), &info);
  require_success(info);
}

}  // namespace

void loop_energy_matrices(const Lapack& lapack, const LoopOptions& options, const PointSets& sets,
                          const EnergyModel& model, double* packed) {
  for_each_face(options, sets, model.ranges, [&](Index face, Workspace& work) {
    for (const Routine& step : {lapack.potrf, lapack.potri}) {
      int info = 0;
      step(options.triangle, work.n, work.matrix[0], work.matrix.stride(), &info);
      require_success(info);
    }
    weigh_drift(lapack, options.triangle, work);
    pack_energy(work, options.triangle, model.sills.data()[face], packed + face * packed_size(sets.capacity));
  });
}

void loop_energy_spectra(const Lapack& lapack, const LoopOptions& options, const PointSets& sets,
                         const EnergyModel& model, double* values, double* vectors) {
  const Index modes = sets.capacity - drift_terms;
  for_each_face(options, sets, model.ranges, [&](Index face, Workspace& work) {
    reflect_drift_out(lapack, options.triangle, work);
    double* spectrum = values + face * modes;
    const double* reduced = solve_block(lapack, options, vectors != nullptr ? 'V' : 'N', work, spectrum);
    for (int k = 0; k < work.n - drift_terms; ++k) spectrum[k] = -1 / (model.sills.data()[face] * spectrum[k]);
    if (vectors != nullptr)
      restore_vectors(lapack, work, reduced, vectors + face * modes * sets.capacity, sets.capacity);
  });
}

}  // namespace facewright::bench
