// The jobs behind `compare` and `cluster`, from files to files.
#pragma once

#include "facewright/clustering.hpp"
#include "facewright/form_io.hpp"
#include "facewright/forms.hpp"
#include "facewright/jobs.hpp"

namespace facewright {

struct CompareSettings {
  CompareOptions options;
  FormSelection a, b;
  /// A table with a row of landmarks for each element, to take the place of `options.elements`.
  std::filesystem::path element_table;
};

struct CompareOutcome : Outcome {
  FormComparison comparison;
  std::vector<std::string> labels;  ///< Of the landmarks that A and B share
  std::vector<std::string> ids_a, ids_b;
  std::vector<Rejection> rejected;
};

/// A is `job.population`. With no `job.output`, nothing is written.
CompareOutcome run_compare(const FolderJob& job, const std::filesystem::path& b, const CompareSettings& settings = {});

struct ClusterSettings {
  ClusterOptions options;
  std::vector<std::string> columns;
  std::string weights;  ///< A column. Empty: every row counts once
  std::string id;       ///< A column. Empty: one with a usual name, such as `id`, or else the row's number
  /// A square table, to take the place of `options.weighting_matrix`.
  std::filesystem::path weighting_table;
};

struct ClusterOutcome : Outcome {
  TableClustering clustering;
  std::vector<std::string> columns;
  Matrix table;  ///< The rows that were used
  std::vector<std::string> ids;
  std::vector<Rejection> rejected;
};

/// The table is `job.population`. Its numbers keep their own units.
ClusterOutcome run_cluster(const FolderJob& job, const ClusterSettings& settings);

}  // namespace facewright
