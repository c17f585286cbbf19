// What is known of people besides their seal areas.
#pragma once

#include <filesystem>
#include <optional>
#include <string>
#include <vector>

#include "facewright/io.hpp"

namespace facewright {

/// One way to divide a population, such as by sex.
struct Grouping {
  std::string column;
  std::vector<std::string> values;
  std::vector<int> groups;  ///< Each face's place in `values`
};

/// Each list of faces is empty, or has an entry for each of Population::faces.
struct Survey {
  /// How many people each face stands for. A face of weight 0 is only given a size, and one with NaN is set aside.
  std::vector<double> weights;
  std::vector<bool> excluded;                  ///< These are left out altogether
  std::vector<std::optional<bool>> fit_tests;  ///< Whether each passed, in the size that it is issued
  std::vector<Grouping> groupings;
  std::vector<std::string> notes;  ///< What the user should be told
};

/// Names of columns, in any letter case. Those left empty are not used.
struct SurveyColumns {
  std::string weights;
  /// It holds pass or fail, yes or no, true or false, or 1 or 0; or, with a pass mark, fit factors.
  std::string fit_test;
  std::optional<double> pass_mark;
  /// Empty: every other column that holds numbers, or few enough values to group by.
  std::vector<std::string> by;
};

/// A column of numbers with more values than this is grouped by quartile.
inline constexpr int max_number_groups = 8;
/// A column of text with more is grouped only by request, and then up to max_requested_groups.
inline constexpr int max_text_groups = 20;
inline constexpr int max_requested_groups = 200;

/// Reads a table with a row for each person, named in the column `face`. Throws InputError.
Survey read_survey(const Executor& executor, const std::filesystem::path& file, const Population& population,
                   const SurveyColumns& columns = {}, const ReadOptions& options = {});

}  // namespace facewright
