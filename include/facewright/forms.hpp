// Four ways to compare forms that are given by landmarks, in 2D or 3D (thesis 2.2). Arrays are on the host.
#pragma once

#include <array>
#include <optional>
#include <span>
#include <string_view>
#include <vector>

#include "facewright/executor.hpp"

namespace facewright {

inline constexpr int max_landmarks = 100'000;
/// For EDMA, thin-plate splines and Delaunay elements, whose work grows with pairs of landmarks.
inline constexpr int max_paired_landmarks = 2'000;

/// One form or many, borrowed. Each function throws OptionError if the sizes do not agree, and InputError for a
/// coordinate that is not finite or is beyond 1e50.
struct Forms {
  std::span<const double> coordinates;  ///< (count, landmarks, dimensions)
  int landmarks = 0;
  int dimensions = 3;

  Index columns() const { return Index{landmarks} * dimensions; }
  Index count() const { return std::ssize(coordinates) / columns(); }
  Forms form(Index index) const { return like(coordinates.subspan(index * columns(), columns())); }
  /// Other coordinates for the same landmarks.
  Forms like(std::span<const double> others) const { return {others, landmarks, dimensions}; }
};

// ---- Procrustes -----------------------------------------------------------------------------------------------

struct ProcrustesOptions {
  bool scale = false;  ///< Whether each form is resized by least squares too. It is never mirrored
};

struct Superimposition {
  Array<double> aligned;    ///< As the forms, about the origin
  Array<double> sizes;      ///< Each form's own centroid size
  Array<double> distances;  ///< RMS, between each aligned form's landmarks and the target's
};

/// Ordinary Procrustes analysis: lays each form on one target, which is first centred on the origin.
Superimposition procrustes(const Executor& executor, const Forms& forms, std::span<const double> target,
                           const ProcrustesOptions& options = {});

struct ProcrustesMean {
  /// About the origin, and turned much as the first form is. With scaling, it has the forms' mean centroid size.
  std::vector<double> mean;
  int rounds = 0;
  bool converged = true;  ///< Whether it settled to about 1e-10 of its size, within 1,000 rounds
};

ProcrustesMean procrustes_mean(const Executor& executor, const Forms& forms, const ProcrustesOptions& options = {});

struct GeneralisedProcrustes : ProcrustesMean, Superimposition {};

/// The mean, and each form laid on it.
GeneralisedProcrustes generalised_procrustes(const Executor& executor, const Forms& forms,
                                             const ProcrustesOptions& options = {});

// ---- Euclidean distance matrix analysis -----------------------------------------------------------------------
// A matrix is its upper triangle: pairs of landmarks in the order (0, 1), (0, 2), ... (1, 2), ...

/// (count, pairs). Here alone, a coordinate that is not finite just spoils its own distances.
Matrix form_matrices(const Executor& executor, const Forms& forms);

struct MeanFormMatrix {
  Index forms = 0;
  int landmarks = 0;
  std::vector<double> means;
  std::vector<double> deviations;  ///< Standard, with divisor forms - 1. NaN for one form
};

/// It holds no form's own matrix, so any number of forms fits in memory.
MeanFormMatrix mean_form_matrix(const Executor& executor, const Forms& forms);

struct LandmarkInfluence {
  int landmark;
  double influence;  ///< The mean, over its pairs, of |ln (ratio / median ratio)|
  double t_without;  ///< What FormDifference::t would be without it
};

struct FormDifference {
  std::vector<double> ratios;  ///< A's distance over B's (thesis Eq. 2.4). NaN where either is 0
  /// Of each ratio, by the delta method. A single form counts as exact; NaN between two of them.
  std::vector<double> standard_errors;
  double t = 1;                               ///< The greatest ratio over the least: 1 for the same shape
  double size_ratio = 1;                      ///< The ratios' geometric mean
  std::vector<LandmarkInfluence> influences;  ///< Greatest first
};

FormDifference form_difference(const MeanFormMatrix& a, const MeanFormMatrix& b);

// ---- Thin-plate spline ----------------------------------------------------------------------------------------

/// The warp that takes a reference form to a target. Its kernel U is r² ln r² in 2D, and -r in 3D.
struct ThinPlateShifts {
  Matrix weights;             ///< (landmarks, dimensions)
  Matrix affine;              ///< (1 + dimensions, dimensions): the constants of 1, x, y and z
  double bending_energy = 0;  ///< Σ weights · target. The integral of squared curvature is 16π times it, or 8π in 3D
  /// (points, dimensions). Their sum is where the warp takes each point.
  Matrix affine_parts, non_affine_parts;
};

/// `points` are on the reference; if there are none, its landmarks stand in. Throws InputError if two of those
/// coincide, or if they are flat.
ThinPlateShifts thin_plate_shifts(const Forms& reference, std::span<const double> target,
                                  std::span<const double> points = {});

/// Square cells over a form and a margin round it.
struct Lattice {
  std::array<int, 3> shape = {1, 1, 1};  ///< Nodes along x, y and z: an odd number of each
  std::vector<double> nodes;             ///< With x changing fastest
};

Lattice lattice_over(const Forms& form, int cells = 24);

// ---- Finite-element scaling analysis --------------------------------------------------------------------------

/// Entries beyond the dimensions are 0.
struct Strain {
  /// U - I, where F = RU takes the reference to the target. It is in the reference's frame, and ignores the target's.
  std::array<std::array<double, 3>, 3> tensor{};
  std::array<double, 3> principal{};                  ///< Its eigenvalues, greatest first: 0.1 is 10% longer
  std::array<std::array<double, 3>, 3> directions{};  ///< A unit row for each, whose largest entry is positive
};

struct ElementStrain : Strain {
  double volume = 0;        ///< On the reference; in 2D, its area
  double volume_ratio = 0;  ///< det F. It is negative if the element is turned inside out
  double quality = 0;       ///< 1 if it is regular, and 0 if flat. A thin element magnifies errors in its landmarks
};

struct ScalingAnalysis {
  std::vector<int> elements;  ///< (elements, dimensions + 1): triangles or tetrahedra
  std::vector<ElementStrain> strains;
  /// At each landmark, the mean tensor of its elements by volume. NaN if it is in none.
  std::vector<Strain> at_landmarks;
  Strain overall;
};

/// Fills a form's convex hull. Flat elements, which landmarks on one circle can give, are left out.
std::vector<int> delaunay_elements(const Forms& form);

/// With no elements it takes the reference's Delaunay ones. Throws InputError for an element that is flat.
ScalingAnalysis finite_element_scaling(const Forms& reference, std::span<const double> target,
                                       std::span<const int> elements = {});

// ---- Two samples ----------------------------------------------------------------------------------------------

enum class CompareMethod { procrustes, edma, tps, fesa };

struct CompareOptions {
  CompareMethod method = CompareMethod::procrustes;
  bool scale = false;         ///< Compare shape alone. EDMA gives that anyway, and refuses this
  std::vector<int> elements;  ///< For CompareMethod::fesa
};

struct ProcrustesComparison {
  Superimposition a, b;               ///< Both on A's mean
  Array<double> b_to_own_mean;        ///< RMS distances
  double spread_a = 0, spread_b = 0;  ///< RMS, over all forms, of their distances from their own mean
};

struct EdmaComparison {
  MeanFormMatrix a, b;
  FormDifference difference;
};

struct SplineComparison {
  /// Two single forms as they were given, unless they are scaled. Otherwise the means.
  std::vector<double> reference, target;
  Lattice grid;
  ThinPlateShifts shifts;  ///< At the landmarks, and then at the grid's nodes
};

struct FormComparison {
  int landmarks = 0, dimensions = 0;
  Index forms_a = 0, forms_b = 0;
  std::vector<double> mean_a, mean_b;  ///< Procrustes means, with B's laid on A's
  std::vector<double> gaps;            ///< Between those, at each landmark
  double sum_of_squares = 0;           ///< Of the gaps (thesis Eq. 2.1)
  double rms = 0;
  double shape_distance = 0;      ///< The full Procrustes distance, from 0 to 1
  double size_a = 0, size_b = 0;  ///< The means' own centroid sizes
  bool converged = true;
  bool mirror_fits_better = false;

  // One of these, as the method says.
  std::optional<ProcrustesComparison> procrustes;
  std::optional<EdmaComparison> edma;
  std::optional<SplineComparison> tps;
  std::optional<ScalingAnalysis> fesa;
};

/// A is the reference and B the target. A sample is compared by its mean.
FormComparison compare_forms(const Executor& executor, const Forms& a, const Forms& b,
                             const CompareOptions& options = {});

std::string_view name(CompareMethod method);

}  // namespace facewright
