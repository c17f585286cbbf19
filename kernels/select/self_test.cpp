#include "kernels/select/self_test.hpp"

#include <array>
#include <cmath>

#include "facewright/buffer.hpp"
#include "facewright/error.hpp"
#include "kernels/core/backend.hpp"

namespace facewright::kernels {

// The corners of a square can bend in one way only, z = (1, -1, 1, -1) / 2, so E = -z zᵀ / (C zᵀRz). With sides of
// half the range, zᵀRz = 1 - 2ρ(1/2) + ρ(1/√2).
void self_test(const Executor& executor) {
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
      if (!(std::abs(energy[packed_size(i) + j] - expected) < 1e-12)) {
        throw DeviceError(executor.description() + " gave a wrong answer to a known case");
      }
    }
  }
}

}  // namespace facewright::kernels
