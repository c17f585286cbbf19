#include "kernels/select/self_test.hpp"

#include <array>
#include <cmath>

#include "facewright/buffer.hpp"
#include "facewright/error.hpp"
#include "kernels/core/backend.hpp"

namespace facewright::kernels {
namespace {

void require_near(const Executor& executor, double found, double expected) {
  if (!(std::abs(found - expected) < 1e-12)) {
    throw DeviceError(executor.description() + " gave a wrong answer to a known case");
  }
}

// The corners of a square can bend in one way only, z = (1, -1, 1, -1) / 2, so E = -z zᵀ / (C zᵀRz). With sides of
// half the range, zᵀRz = 1 - 2ρ(1/2) + ρ(1/√2).
void test_kernels(const Executor& executor) {
  constexpr int corners = 4;
  constexpr double sill = 2;
  const double bending = 1 - 2 * 0.3125 + (1 - 1.25 * std::sqrt(0.5));

  const auto square = upload(executor, std::array<double, 8>{0, 0, 5, 0, 5, 5, 0, 5});
  const auto sills = upload(executor, std::array{sill});
  Buffer<double> packed(executor, packed_size(corners));
  run(executor, EnergyTask{.sets = {square.data(), nullptr, 1, corners, 2},
                           .sills = sills.data(),
                           .ranges = {10, 10},
                           .off_diagonal_scale = 1,
                           .packed = packed.data()});
  const auto energy = download(executor, packed);
  for (int i = 0; i < corners; ++i) {
    for (int j = 0; j <= i; ++j) {
      const double expected = ((i + j) % 2 == 0 ? -0.25 : 0.25) / (sill * bending);
      require_near(executor, energy[packed_size(i) + j], expected);
    }
  }
}

// A matrix with eigenvalues 1 and 3 has a square with 1 and 9. On a GPU this loads cuBLAS and cuSOLVER, so that a job
// does not find them missing halfway.
void test_libraries(const Executor& executor) {
  const auto matrix = upload(executor, std::array<double, 4>{2, 1, 1, 2});
  Buffer<double> squared(executor, 4), values(executor, 2);
  run(executor, ProjectTask{matrix.data(), 2, 2, matrix.data(), 2, squared.data()});
  run(executor, SymmetricEigenTask{squared.data(), 2, values.data()});
  require_near(executor, download(executor, values)[1], 9);
}

}  // namespace

void self_test(const Executor& executor) {
  test_kernels(executor);
  test_libraries(executor);
}

}  // namespace facewright::kernels
