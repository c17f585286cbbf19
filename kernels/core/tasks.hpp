// Every piece of batched work that a back end can run. Pointers are into the back end's memory unless marked "host";
// outputs marked "optional" may be null.
#pragma once

#include <variant>

#include "facewright/closest_points.hpp"
#include "facewright/fit.hpp"
#include "facewright/kriging.hpp"
#include "facewright/population.hpp"
#include "facewright/preparation.hpp"
#include "facewright/status.hpp"
#include "kernels/core/matrices.hpp"
#include "kernels/core/model_tasks.hpp"
#include "kernels/core/scattered_tasks.hpp"

namespace facewright::kernels {

// ---- Preparation ----------------------------------------------------------------------------------------------

struct Trace {
  PointRange seal, delineators;
};

/// What preparing one trace found.
struct Preparation {
  Status status = Status::ok;
  int points = 0;  ///< On the smoothed seal line
  Repairs repairs;
  double length = 0, width = 0;
  /// The figures behind a failure: a size or gap in mm, or the places of the points at fault.
  float evidence[2] = {};
};

/// The way from a prepared face back to the digitiser's frame and the tracing order.
struct Pose {
  Point origin, x, y, z;
  int first;      ///< The place in the smoothed trace of the oriented line's first point
  int direction;  ///< 1 if the trace ran clockwise, else -1
};

/// Twice the mean radius of a seal line, in mm, from well below an infant's to well above any adult's.
inline constexpr double least_seal_diameter = 40;
inline constexpr double greatest_seal_diameter = 400;

/// A coarse trace is filled in, up to this many points.
inline constexpr int filled_in_points = 256;

/// Each row of points is a seal line and then the delineators. A face that fails gets zeros.
struct PrepareTask {
  const Point* points;
  const Trace* traces;
  Index count;
  int delineators;
  PreparationOptions options;
  /// Of a row of `oriented`: the delineators, and the longest trace up to max_seal_points, or filled_in_points if more.
  int capacity;
  int curve_points;  ///< Even steps of arc length in a row of `curves`
  Point* oriented;
  int* sizes;  ///< Points in each row of `oriented`
  Point* sparsed;
  Point* curves;
  double* extents;  ///< (count, 2): length and width
  Preparation* reports;
  Pose* poses;  ///< Optional
};

// ---- Kriging --------------------------------------------------------------------------------------------------

/// PointSets, as kernels take it.
struct Sets {
  const double* coordinates;
  const int* sizes;  ///< Null if all are full
  Index count;
  int capacity;
  int dimensions;
};

struct StructureTask {
  Sets sets;
  double least_sill;  ///< A set whose sill is no greater is flat
  Structure* structures;
  double* sills;             ///< Optional
  double* residuals;         ///< Optional
  VariogramBin* variograms;  ///< Optional
};

struct EnergyTask {
  Sets sets;
  const double* sills;
  Ranges ranges;
  double off_diagonal_scale;  ///< √2 makes distances between packed triangles those between whole matrices
  double* packed;
  Status* statuses;  ///< Optional
};

struct SpectraTask {
  Sets sets;
  const double* sills;
  Ranges ranges;
  double* values;
  double* vectors;  ///< Optional
  Status* statuses;
};

/// Picks features from the magnitudes of each spectrum, or from their reciprocals.
struct SpectrumFeaturesTask {
  const double* values;  ///< (count, capacity - 3)
  const int* sizes;      ///< Null if all are full
  Index count;
  int capacity;
  bool reciprocals;
  bool percentiles;  ///< Evenly spaced up to the 100th; otherwise the largest
  int components;
  double* features;
};

// ---- Kriging at scan density ----------------------------------------------------------------------------------

/// A block of each set's correlation matrix.
struct CorrelationTask {
  const double* sites;  ///< (count, 2, order): x and then y, in units of the ranges
  Index order;
  Index first;     ///< The site of the block's first row, and of its first column
  Matrices block;  ///< Its columns are a multiple of correlation_column_multiple
  VariogramShape shape = VariogramShape::spherical;
  const double* places = nullptr;  ///< Optional: (2, block.columns), to stand for the columns' sites
};

inline constexpr Index correlation_column_multiple = 8;

/// For each symmetric tile, L⁻¹ where LLᵀ = tile - shift · I. Rows lie end to end.
struct InverseFactorTask {
  Matrices tiles, inverses;
  const double* shifts;
  int* failed;  ///< Set to 1, with an inverse of zeros, where that is not positive definite. Otherwise left alone
};

/// The eigenvalues of one large symmetric matrix, in no order. The matrix is spoilt.
struct EigenvaluesTask {
  Matrices matrix;
  double* values;
  bool* converged;  ///< Host
};

// ---- Alignment ------------------------------------------------------------------------------------------------

/// Turns and shifts each shape onto a target, by least squares.
struct AlignTask {
  const double* shapes;  ///< (count, points, 3)
  Index count;
  int points;
  int fitted;               ///< The leading points that are fitted and measured; the rest are carried along
  const double* targets;    ///< (targets, fitted, 3), each centred on the origin
  const int* choices;       ///< Each shape's target. Null takes the first
  double* mismatch;         ///< Optional: the RMS distance
  double* max_gap;          ///< Optional
  double* aligned;          ///< Optional: (count, points, 3)
  int dimensions = 3;       ///< With 2, that stands for the 3 in each shape above
  bool scale = false;       ///< Whether each is also resized, by least squares
  double* sizes = nullptr;  ///< Optional: each shape's centroid size, before that
};

/// Forms with the same landmarks, in 2 or 3 dimensions.
struct FormRows {
  const double* coordinates;  ///< (count, landmarks, dimensions)
  Index count;
  int landmarks, dimensions;
};

/// Sums over forms go by blocks of this many, so that no schedule changes their rounding.
inline constexpr Index forms_in_a_block = 256;

/// One round of generalised Procrustes analysis: aligns as AlignTask does, but keeps only the sum.
struct AlignedSumTask {
  FormRows forms;
  const double* target;
  bool scale;
  double* sums;  ///< Added to: each coordinate, and then the centroid size if they are scaled
};

/// The distance between each pair of landmarks, in the order (0, 1), (0, 2), ... (1, 2), ...
struct FormMatrixTask {
  FormRows forms;
  double* distances;  ///< (count, pairs)
};

/// Sums how far each of those distances is from a reference form's, which keeps a variance clear of cancellation.
struct FormMomentsTask {
  FormRows forms;
  const double* reference;
  double* sums;  ///< Added to: (pairs, 2), the differences and their squares
};

struct Choice {
  int first, second;  ///< Targets. The second is -1 if there is only one
  double mismatch, max_gap, second_mismatch;
  bool fits, any_fits;
};

/// Ranks each shape's targets: those within both limits come first, and then those of least mismatch.
struct ChoiceTask {
  const double *mismatches, *max_gaps;  ///< (target_count, count)
  Index count;
  int target_count;
  double most_mismatch, most_gap;
  const int* firsts;  ///< Optional: each shape's first choice, however it fits
  Choice* choices;
};

/// Lays the target of each seal line's first choice on it, and measures from the line to the target.
struct OffsetsTask {
  const double* shapes;  ///< (count, points, 3), each starting with its seal line at fit_points
  Index count;
  int points;
  const double* targets;  ///< (targets, fit_points, 3), each centred on the origin
  const Choice* choices;
  Offset* by_region;  ///< Optional: (count, region_count)
  Offset* by_point;   ///< Optional: (count, fit_points)
};

// ---- Closest points -------------------------------------------------------------------------------------------

/// The children of a node, and the most triangles in a leaf.
inline constexpr int bvh_width = 8;
inline constexpr int max_bvh_depth = 20;

/// An unused slot has a box that is inside out, and so infinitely far away.
struct BvhNode {
  double low[3][bvh_width], high[3][bvh_width];
  std::int32_t first[bvh_width];      ///< A leaf's first triangle, or else the child node
  std::int32_t triangles[bvh_width];  ///< 0 unless it is a leaf
};

struct ClosestPointTask {
  const BvhNode* nodes;  ///< The root comes first
  const Point* vertices;
  const Triangle* triangles;   ///< In the order of the leaves, and then bvh_width more
  const std::int32_t* places;  ///< Of those triangles in their mesh
  const Point* queries;
  Index count;
  double reach;
  SurfacePoint* found;
};

// ---- Fuzzy c-means --------------------------------------------------------------------------------------------

/// Rows of a FuzzyData are padded to a multiple of this, with weight 0.
inline constexpr Index fuzzy_row_multiple = 128;

/// A table stored by columns, centred, and followed by a column of weights.
struct FuzzyData {
  const double* columns;
  Index rows;
  int dimensions;
};

/// Lays a table out as FuzzyData. `count` is the padded number of rows.
struct FuzzyLayoutTask {
  const double* table;
  Index rows;
  Index count;
  int dimensions;
  const double* mean;
  const double* weights;
  double* columns;
};

struct FuzzyRun {
  double objective = 0;
  int steps = 0;
  int momentum_steps = 0;
  int finished = 0;
};

struct FuzzySettings {
  int clusters;
  double fuzziness;         ///< 1 makes it k-means
  double tolerance;         ///< On memberships
  double least_separation;  ///< Centres nearer than this count as merged
  double least_square;      ///< A squared distance that stands in for zero
  int max_steps;
  bool accelerate;
};

/// Runs each start to its optimum.
struct FuzzyTask {
  FuzzyData data;
  FuzzySettings settings;
  int restarts;
  double* centres;  ///< (restarts, clusters, dimensions): starts in, optima out
  FuzzyRun* runs;   ///< As constructed in, results out
};

struct MembershipTask {
  const double* table;
  Index count;
  int dimensions;
  const double* centres;
  int clusters;
  double fuzziness;
  double* memberships;
  int* labels;
};

// ---- Tables (row-major) ---------------------------------------------------------------------------------------

/// product (rows, width) = table (rows, columns) · matrix (columns, width)
struct ProjectTask {
  const double* table;
  Index rows, columns;
  const double* matrix;
  Index width;
  double* product;
};

/// sums (width, columns) += coefficients (rows, width)ᵀ · table (rows, columns), in fixed blocks of rows.
struct WeightedSumsTask {
  const double* table;
  Index rows, columns;
  const double* coefficients;
  Index width;
  double* sums;
};

/// scores(i, k) = weights(i) · (products(i, k) - offsets(k))
struct ScoresTask {
  const double* products;
  Index count;
  const double* offsets;
  const double* weights;  ///< Null means 1
  Index width;
  double* scores;
};

/// indicators(i, k) = weights(i) if labels(i) is k, and otherwise 0.
struct IndicatorTask {
  const int* labels;      ///< Null means 0
  const double* weights;  ///< Null means 1
  Index count;
  int width;
  double* indicators;
};

struct GatherTask {
  const double* table;
  Index columns;
  const Index* selection;
  Index count;
  double* gathered;
};

enum class Update { assign, add, subtract };

/// c = a · b, or c ± a · b. c is not transposed and overlaps neither, and at most one of a and b is transposed.
/// Only an update may have a depth of 0.
struct ProductTask {
  Matrices c;
  ConstMatrices a, b;
  Update update = Update::assign;
};

/// Replaces each symmetric matrix by its eigenvectors, a row each, in ascending order of eigenvalue.
struct SymmetricEigenTask {
  double* matrix;
  int order;
  double* values;
  Index count = 1;
};

struct SortTask {
  double* values;
  Index count;
};

struct SumOfSquaresTask {
  const double* values;
  Index count;
  double* sum;  ///< Host
};

/// Finds the first of the selected rows with the largest entry in a column.
struct LargestRowTask {
  const double* column;
  Index stride;
  const Index* selection;  ///< Null takes the rows in order
  Index count;
  Index* row;  ///< Host
};

using Task =
    std::variant<DeviationTask, BootstrapTask, PermutationTask, PrepareTask, StructureTask, PairSumsTask, NeighbourTask,
                 LocalKrigingTask, ColumnSquaresTask, EnergyTask, SpectraTask, SpectrumFeaturesTask, AlignTask,
                 AlignedSumTask, FormMatrixTask, FormMomentsTask, ChoiceTask, OffsetsTask, ClosestPointTask,
                 FuzzyLayoutTask, FuzzyTask, MembershipTask, ProjectTask, WeightedSumsTask, ScoresTask, IndicatorTask,
                 GatherTask, SymmetricEigenTask, SortTask, SumOfSquaresTask, LargestRowTask, ProductTask,
                 CorrelationTask, InverseFactorTask, EigenvaluesTask>;

}  // namespace facewright::kernels
