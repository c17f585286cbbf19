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
  struct Origin {
    std::size_t file;  ///< Its place in `files`
    Index line;
  };
  std::vector<Origin> origins;  ///< Where each form starts
  std::vector<std::string> files;
  std::vector<Rejection> rejected;
  std::vector<std::string> notes;  ///< What the user should be told
};

/// How a table's rows make forms. Columns are named in any letter case.
struct FormSelection {
  /// The columns that together name a row's form. Empty: `form`, `specimen`, `face`, `subject` or `individual`, or else
  /// the first column, unless that differs on every row. "none": the table is one form.
  std::vector<std::string> form_columns;
  /// Such as "age=7": only rows that meet all of these are read.
  std::vector<std::string> conditions;
  /// The column that names a row's landmark; "1" in a table with no header. Empty: one with a usual name, or the only
  /// one that could. "none": landmarks are matched by order.
  std::string label_column;
};

/// Reads a table with a row for each landmark, a TPS file, any other file of landmarks, or a folder of these.
/// Landmarks are matched by label, or by order where there are none. A form that has a bad row, or lacks a landmark
/// that most have, goes to FormSample::rejected. Throws InputError if no form is left, or if a table could be read in
/// two ways.
FormSample read_forms(const Executor& executor, const std::filesystem::path& path, const ReadOptions& options = {},
                      const FormSelection& selection = {});

}  // namespace facewright
