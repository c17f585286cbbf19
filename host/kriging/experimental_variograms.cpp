// The kernels sum pairs by sector of direction. Every window is a run of sectors, so all come from one pass.
#include <algorithm>
#include <numbers>

#include "host/kriging/site_tree.hpp"
#include "host/kriging/trend_surface.hpp"
#include "kernels/core/require.hpp"
#include "kernels/math/pair_sums.hpp"

namespace facewright {
namespace {

/// On a grid, pairs lie right on the edges of bins and sectors. Moving the edges by this share keeps rounding from
/// choosing their side.
constexpr double edge_nudge = 1e-12;

/// In degrees, within the half circle, and with 0 and 180 at the ends.
std::vector<double> sector_bounds(std::span<const DirectionWindow> windows) {
  std::vector<double> bounds = {0, 180};
  for (const auto& [direction, width] : windows) {
    require_above("the width of a window", width, 0, 180);
    require_above("a direction", direction, -361, 360);
    for (const double edge : {direction - width / 2, direction + width / 2})
      bounds.push_back(std::fmod(edge + 720 - 180 * edge_nudge, 180));
  }
  std::ranges::sort(bounds);
  bounds.erase(std::ranges::unique(bounds).begin(), bounds.end());
  return bounds;
}

double usual_cutoff(const PlacedSiteTree& tree, const kernels::SiteBox& box) {
  // However many the points, each must still reach the tiles round its own.
  const double most_pairs = std::max(1e9, 10.0 * kernels::tile_sites * tree.view().sites);
  constexpr double shrinkage = 0.8;
  constexpr int most_steps = 100;
  double cutoff = std::hypot(box.high_x - box.low_x, box.high_y - box.low_y) / 3;
  if (kernels::square(1.0 * tree.view().sites) / 2 <= most_pairs) return cutoff;
  for (int step = 0; step < most_steps && tree.pairs_within(cutoff) > most_pairs; ++step) cutoff *= shrinkage;
  return cutoff;
}

/// (sectors, lags + 1)
std::vector<kernels::LagSums> sum_pairs(const Executor& executor, const PlacedSiteTree& tree, double cutoff, int lags,
                                        std::span<const double> bounds) {
  constexpr Index most_sums = Index{1} << 18;
  const int edges = static_cast<int>(bounds.size()) - 2;
  std::vector<double> cotangents(edges + 1);
  for (int k = 0; k < edges; ++k) cotangents[k] = 1 / std::tan(bounds[k + 1] * std::numbers::pi / 180);
  const Buffer<double> placed_cotangents = upload(executor, cotangents);
  const Index slots = Index{edges + 1} * (lags + 1);
  const Index wave = std::min({Index{tree.tiles()}, most_sums / slots, executor.backend()->chunk_faces() / 8});
  Buffer<kernels::LagSums> sums(executor, wave * slots);
  std::vector<kernels::LagSums> totals(slots);
  for (Index first = 0; first < tree.tiles(); first += wave) {
    executor.report({"variograms", first, tree.tiles()});
    const Index count = std::min(wave, tree.tiles() - first);
    kernels::run(executor, kernels::PairSumsTask{tree.view(), static_cast<int>(first), count, cutoff * (1 + edge_nudge),
                                                 lags / cutoff * (1 - edge_nudge), lags, placed_cotangents.data(),
                                                 edges, sums.data()});
    const Array<kernels::LagSums> found = download(executor, sums.view().slice(0, count * slots));
    for (Index tile = 0; tile < count; ++tile) {
      for (Index slot = 0; slot < slots; ++slot) kernels::add(totals[slot], found[tile * slots + slot]);
    }
  }
  return totals;
}

}  // namespace

std::vector<ExperimentalVariogram> experimental_variograms(const Executor& executor, std::span<const Point> points,
                                                           const VariogramOptions& options) {
  require_usable(points);
  require_between("the number of lags", options.lags, 1, 500);
  require_between("the number of windows", std::ssize(options.windows), 0, 45);
  if (options.cutoff) require_above("the cutoff", *options.cutoff, 1e-30, 1e30);
  const std::vector<double> bounds = sector_bounds(options.windows);
  const PlacedSiteTree tree(executor, points);
  const double cutoff = options.cutoff ? *options.cutoff : std::max(usual_cutoff(tree, box_around(points)), 1e-30);
  const std::vector<kernels::LagSums> totals = sum_pairs(executor, tree, cutoff, options.lags, bounds);

  const auto variogram_in = [&](const DirectionWindow& window) {
    ExperimentalVariogram variogram{window, cutoff};
    for (int lag = 0; lag < options.lags; ++lag) {
      kernels::LagSums sums{};
      for (std::size_t sector = 0; sector + 1 < bounds.size(); ++sector) {
        const double middle = (bounds[sector] + bounds[sector + 1]) / 2 + 180 * edge_nudge;
        if (std::abs(std::remainder(middle - window.direction, 180)) <= window.width / 2)
          kernels::add(sums, totals[sector * (options.lags + 1) + lag]);
      }
      if (sums.pairs > 0)
        variogram.lags.push_back(
            {static_cast<Index>(sums.pairs), sums.distances / sums.pairs, sums.squares / (2 * sums.pairs)});
    }
    return variogram;
  };
  std::vector<ExperimentalVariogram> variograms(options.windows.size() + 1, variogram_in({}));
  std::ranges::transform(options.windows, variograms.begin() + 1, variogram_in);
  return variograms;
}

}  // namespace facewright
