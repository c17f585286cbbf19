#include "host/seal/pooled_variograms.hpp"

#include <algorithm>

#include "facewright/error.hpp"

namespace facewright {
namespace {

/// Adds pairs, and their half squared differences in units of the sill.
void add_to_pool(const Inspection& face, PooledVariograms& pool) {
  pool.variograms.resize(face.variograms.size());
  for (std::size_t k = 0; k < face.variograms.size(); ++k) {
    const auto& [direction, window, bins] = face.variograms[k];
    DirectionalVariogram& pooled = pool.variograms[k];
    pooled.direction = direction;
    pooled.window = window;
    pooled.bins.resize(std::max(pooled.bins.size(), bins.size()));
    for (std::size_t lag = 0; lag < bins.size(); ++lag) {
      pooled.bins[lag].pairs += bins[lag].pairs;
      pooled.bins[lag].semivariance += bins[lag].pairs * bins[lag].semivariance / face.measures.sill;
    }
  }
  pool.sill += (face.measures.sill - pool.sill) / static_cast<double>(++pool.faces);
}

}  // namespace

PooledVariograms pool_variograms(const Executor& executor, const Population& population, std::span<const Index> faces,
                                 const PreparationOptions& preparation) {
  constexpr Index enough_pairs = 1'000'000;
  PooledVariograms pool;
  Index pairs = 0;
  for (const Index place : faces) {
    const Face& face = population.faces[place];
    const auto seal = population.seal(face), delineators = population.delineators(face);
    Population alone;
    alone.add(face.id, {{seal.begin(), seal.end()}, {delineators.begin(), delineators.end()}});
    try {
      add_to_pool(inspect_face(executor, alone, {.preparation = preparation}), pool);
    } catch (const InputError&) {
      continue;
    }
    pairs += packed_size(std::ssize(alone.points));
    if (pairs >= enough_pairs) break;
  }
  for (DirectionalVariogram& variogram : pool.variograms) {
    for (VariogramBin& bin : variogram.bins) bin.semivariance *= pool.sill / std::max(bin.pairs, 1.0);
  }
  return pool;
}

}  // namespace facewright
