// The main job: a population in, a sizing system out.
#pragma once

#include <array>
#include <optional>
#include <string>
#include <string_view>
#include <vector>

#include "facewright/density.hpp"
#include "facewright/executor.hpp"
#include "facewright/fit.hpp"
#include "facewright/fuzzy_c_means.hpp"
#include "facewright/klt.hpp"
#include "facewright/kriging.hpp"
#include "facewright/population.hpp"
#include "facewright/preparation.hpp"
#include "facewright/seal.hpp"
#include "facewright/survey.hpp"

namespace facewright {

/// What faces are clustered on. E is the energy matrix; eigenvalues are the magnitudes of its non-zero ones.
enum class FeatureSet {
  eigen_percentiles,          ///< Evenly spaced percentiles of the unsparsed E's eigenvalues
  eigen_top,                  ///< Its largest eigenvalues
  eigen_inverse,              ///< The largest reciprocals of its eigenvalues
  eigen_inverse_percentiles,  ///< Evenly spaced percentiles of the reciprocals for the sparsed E
  eigen_klt,                  ///< KLT scores of the sparsed E's eigenvalues
  energy_klt,                 ///< KLT scores of the whole sparsed E: the thesis's choice
  length_width,               ///< The seal area's length and width
  form,                       ///< KLT scores of the sparsed points, after rigid Procrustes alignment
};

inline constexpr std::array all_feature_sets = {FeatureSet::eigen_percentiles, FeatureSet::eigen_top,
                                                FeatureSet::eigen_inverse,     FeatureSet::eigen_inverse_percentiles,
                                                FeatureSet::eigen_klt,         FeatureSet::energy_klt,
                                                FeatureSet::length_width,      FeatureSet::form};

enum class Prototype {
  mean,  ///< The mean form of the size's faces
  face,  ///< Its representative: the face of highest membership
};

/// How a person is given a size.
enum class Issue { least_mismatch, highest_membership };

/// What the prototypes are to achieve.
enum class Objective {
  mean,      ///< Each serves its cluster's average face
  coverage,  ///< They are moved from there, to fit the most people within the limits
};

struct SizeRange {
  int fewest = 1;
  int most = 24;
};

struct SizingOptions {
  PreparationOptions preparation;
  /// Unset: each face's are fitted, and the population's mean is used.
  std::optional<Ranges> ranges;
  /// Faces are clustered on each, and the one that fits best gives the prototypes.
  std::vector<FeatureSet> features = {FeatureSet::energy_klt, FeatureSet::length_width, FeatureSet::form};
  int components = 5;
  FuzzyOptions clustering;  ///< `clusters` is the number of sizes
  Prototype prototype = Prototype::mean;
  Issue issue = Issue::least_mismatch;
  Objective objective = Objective::mean;
  /// The mismatch, in mm, up to which a mask counts as fitting. Unset: that which the survey's fit tests show, or else
  /// conventional_tolerance.
  std::optional<double> tolerance;
  std::optional<double> max_gap;  ///< A second limit, in mm
  /// Makes a system for each number of sizes. The one that is kept is the nearest to `clustering.clusters`.
  std::optional<SizeRange> sweep;
  /// Keeps instead the fewest sizes that fit this percentage of people, or failing that the system that fits most.
  /// It needs a `tolerance`. With no `sweep`, it goes through SizeRange{} until it succeeds.
  std::optional<double> accommodate;
  int folds = 5;              ///< Of the cross-validation behind the held-out fit; 0 leaves that out
  Index sample_faces = 1500;  ///< The most in Sizing::sample
  bool keep_energy = false;   ///< Return the sparsed energy matrices too
  /// If set, each face's modes are found at scan density, and FeatureSet::eigen_inverse is a candidate and uses them.
  std::optional<DensityOptions> density;

  /// The method as Piccus et al. published it.
  static SizingOptions thesis();
};

/// Throws OptionError for the first option that is out of range.
void validate(const SizingOptions& options);

/// Everything that turns a prepared face into memberships.
struct FeatureModel {
  FeatureSet set = FeatureSet::form;
  std::vector<Point> mean_form;  ///< What FeatureSet::form aligns to
  KltBasis basis;                ///< Empty for the sets that use no KLT
  Matrix centres;                ///< A row per size
  double fuzziness = 0;
};

struct Size {
  SealArea prototype;  ///< Clockwise from the bridge, in the frame of a prepared face
  double length = 0, width = 0;
  double depth = 0;  ///< From the cheeks to the nose tip
  std::string representative;
  Index count = 0;
  double tariff_percent = 0;  ///< By weight, where there are weights
};

/// How one feature set did. Mismatches are means in mm, with each face in its cluster of highest membership.
struct Candidate {
  FeatureSet set = FeatureSet::form;
  int components = 0;
  FuzzyReport clustering;
  double safety_factor = 0;  ///< faces / (sizes x components); should be at least 1.2
  double mismatch_to_representative = 0;
  double mismatch_to_mean_form = 0;
};

/// What marks a face as an outlier, besides a length that no human's reaches.
struct Screen {
  std::vector<Point> mean_line;  ///< At fit_points
  double most_mismatch = 0;
};

/// All that is needed to give a face a size.
struct SizingSystem {
  SizingOptions options;    ///< Those that made it
  std::vector<Size> sizes;  ///< Shortest first
  Ranges ranges;
  FeatureModel model;  ///< Of the candidate that won
  Screen screen;
  FitLimits limits;
  std::optional<SealOptions> sealing;  ///< How the lines were drawn, if a job drew them on scans
};

/// One person's result.
struct SizedFace {
  Index face;  ///< Its place in Population::faces
  Measures measures;
  Repairs repairs;
  int size;         ///< Its place in Sizing::sizes
  int second_size;  ///< The next to try; -1 if there is only one
  double mismatch;  ///< RMS distance between the prototype's seal line and the person's, best aligned
  double max_gap;   ///< The greatest of those distances
  double second_mismatch;
  std::array<Offset, region_count> offsets;  ///< The mean over each region
  bool fits;
  bool custom;         ///< No size fits
  bool indeterminate;  ///< No membership reaches 0.8
  bool outlier;        ///< So unlike the rest that it had no say in the sizes
};

/// What plots need of a face.
struct SampledFace {
  Index row;                               ///< Its place in Sizing::faces
  std::array<double, 2> features;          ///< Its first two; the second is 0 if there is only one
  std::array<Point, fit_points> line;      ///< Its seal line, laid on that of its size's prototype
  std::array<Offset, fit_points> offsets;  ///< At each of those points
};

struct StageTime {
  std::string stage;
  double seconds = 0;
};

/// A system, and how it serves a population.
struct Sizing : SizingSystem {
  std::vector<Candidate> candidates;  ///< Empty if the system was a saved one
  std::vector<SweepStep> sweep;
  GroupFit everyone;
  std::vector<GroupFit> groups;  ///< For each value of each of the survey's groupings
  std::optional<ToleranceEstimate> fit_tests;

  Array<SizedFace> faces;  ///< In order of ID, as are the rows of the tables below
  Matrix memberships;      ///< A column per size
  Matrix eigenvalues;      ///< Of the sparsed E, largest magnitude first
  Matrix energy;           ///< Packed lower triangles, if SizingOptions::keep_energy
  /// If SizingOptions::density is set: the leading modes and then the global ones, largest magnitude first. A whole
  /// spectrum ends in zeros where it is shorter than the longest.
  Matrix dense_eigenvalues;
  Matrix dense_surfaces;           ///< The number of points behind them, and their sill
  std::vector<SkinGap> skin_gaps;  ///< Jobs fill this in for scans
  std::vector<SampledFace> sample;

  std::vector<Rejection> rejected;  ///< Population::rejected included
  std::vector<std::string> notes;   ///< What the user should be told
  std::vector<StageTime> times;
};

/// Fewer usable faces than this are refused.
constexpr Index least_faces(int sizes) { return sizes == 1 ? 1 : Index{2} * sizes; }

/// Bad faces are set aside, and the rest are sized. Throws InputError if too few are left.
/// SizingOptions::density needs `surfaces`: one for each of Population::faces.
Sizing size_population(const Executor& executor, const Population& population, const SizingOptions& options = {},
                       const Survey& survey = {}, std::span<const SurfaceGrid> surfaces = {});

/// Whether SizingOptions::accommodate was met.
bool is_accommodated(const Sizing& sizing);
/// The same in a sentence or two. Empty if it was not asked for.
std::string describe_accommodation(const Sizing& sizing);

std::string_view name(Objective objective);
std::string_view name(FeatureSet set);
std::string_view name(Prototype prototype);
std::string_view name(Issue issue);

}  // namespace facewright
