// The tasks of kriging one large set of scattered sites. See tasks.hpp.
#pragma once

#include "facewright/variogram_model.hpp"
#include "kernels/core/matrices.hpp"

namespace facewright::kernels {

inline constexpr int leaf_sites = 16;
/// Pairs are counted tile by tile. A tile is a node of the tree, two levels above the leaves.
inline constexpr int tile_sites = 4 * leaf_sites;
/// A site's number fits this many bits.
inline constexpr int site_bits = 25;
inline constexpr int most_neighbours = 128;

/// One that holds no site is inside out.
struct SiteBox {
  double low_x, low_y, high_x, high_y;
};

/// A complete binary tree whose root is node 1, and whose leaves take the sites in order. The arrays are padded to
/// whole tiles with sites that are out of reach of any other.
struct SiteTree {
  const double *x, *y, *values;
  const SiteBox* boxes;
  int sites;
  int first_leaf;  ///< Its node
};

struct LagSums {
  double distances, squares, pairs;
};

/// For each of `count` tiles, sums over the pairs that its sites make with earlier ones, by direction and distance.
struct PairSumsTask {
  SiteTree tree;
  int first_tile;
  Index count;
  double cutoff;
  double lags_per_length;
  int lags;
  const double* edge_cotangents;  ///< Of the angles that part the half circle into sectors, in order
  int edges;
  LagSums* sums;  ///< (count, edges + 1, lags + 1). The last lag takes pairs that are beyond the cutoff
};

/// The sites nearest to each place, in no order. Of those equally near, the earliest win.
struct NeighbourTask {
  SiteTree tree;
  const double *x, *y;
  Index count;
  int neighbours;
  Index first_left_out;  ///< Place i passes over site first_left_out + i, unless this is negative
  int* found;            ///< (count, neighbours)
};

/// Kriges each place from its own neighbours. Coordinates are in units of the ranges, and variances in those of the
/// sill.
struct LocalKrigingTask {
  SiteTree tree;
  const double *x, *y;
  Index count;
  int neighbours;
  const int* found;
  VariogramShape shape;
  double nugget;
  bool linear_drift;
  double least_pivot;
  double *estimates, *variances;
  Status* statuses;  ///< coincident_points stands for any system that is ill-conditioned
};

/// The sum of the squares in each column of one matrix, whose columns are a multiple of correlation_column_multiple.
struct ColumnSquaresTask {
  ConstMatrices matrix;
  double* sums;
};

}  // namespace facewright::kernels
