// Samples of landmark forms in files.
#pragma once

#include <filesystem>
#include <string>
#include <vector>

#include "facewright/io.hpp"

namespace facewright {

/// Forms that have the same landmarks, in the same order.
struct FormSample {
  std::vector<std::string> ids;     ///< In the order that the files first name them
  std::vector<std::string> labels;  ///< Of the landmarks; numbers from 1 where the files give none
  bool is_labelled = false;
  int dimensions = 3;
  Array<double> coordinates;  ///< (forms, landmarks, dimensions), in mm
  /// The other columns of a sample that is one table, in lower case, and what each form's first row holds in them.
  std::vector<std::string> columns;
  std::vector<std::string> fields;  ///< (forms, columns)
  char decimal_mark = '.';          ///< Of those fields
  std::vector<Rejection> rejected;
  std::vector<std::string> notes;  ///< What the user should be told
};

/// How a table's rows make forms. Columns are named in any letter case.
struct FormSelection {
  /// The columns that together name a row's form. Empty: `form`, `specimen`, `face`, `subject` or `individual`, or else
  /// the first column, unless that differs on every row.
  std::vector<std::string> form_columns;
  /// Such as "age=7": only rows that meet all of these are read.
  std::vector<std::string> conditions;
};

/// Reads a table with a row for each landmark, a TPS file, any other file of landmarks, or a folder of these.
/// Landmarks are matched by label, or by order where there are none. A form that has a bad row, or lacks a landmark
/// that most have, goes to FormSample::rejected. Throws InputError if no form is left.
FormSample read_forms(const Executor& executor, const std::filesystem::path& path, const ReadOptions& options = {},
                      const FormSelection& selection = {});

}  // namespace facewright
