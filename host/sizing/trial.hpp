// Clustering on one feature set, and how well its prototypes fit.
#pragma once

#include "host/sizing/features.hpp"
#include "host/sizing/stopwatch.hpp"

namespace facewright {

struct Trial {
  const Features* features;
  FuzzyClustering clustering;
  std::vector<SealArea> representatives, mean_forms;  ///< Of each cluster, at fit_points
};

/// Throws OptionError if the features cannot keep that many clusters apart.
Trial try_features(Cohort& cohort, const Training& training, const Features& features, const FuzzyOptions& options);

struct Contest {
  Trial winner;
  Candidate winning;
  std::vector<Candidate> candidates;
  std::vector<std::string> notes;
};

/// Tries each set for this many sizes. One that cannot keep them apart drops out, unless it is the last hope or the
/// user fixed the fuzziness: then it throws OptionError.
Contest compare_features(Cohort& cohort, std::span<const Features> sets, int sizes, Stopwatch& stopwatch);

std::vector<std::vector<Point>> seal_lines(std::span<const SealArea> forms);

/// Replaces each form by the mean of the rows, weighted by its column of `pulls`: (rows, forms). A form that nothing
/// pulls stays.
void move_to_means(const Executor& executor, const kernels::RowSource& curves, const Buffer<double>& pulls,
                   std::span<SealArea> forms);

}  // namespace facewright
