// subjects.csv: a row for each person, with the column `face` and any others.
#pragma once

#include <filesystem>
#include <optional>
#include <set>
#include <span>
#include <string>
#include <vector>

#include "kernels/core/workers.hpp"

namespace facewright::io {

struct Subjects {
  std::string file;
  char decimal_mark = '.';
  std::vector<std::string> columns;  ///< As column_name gives them
  std::vector<std::string> faces;    ///< Of each row
  std::vector<Index> lines;          ///< Of each row
  std::vector<std::string> fields;   ///< (rows, columns)

  std::optional<std::size_t> find(std::string_view column) const;
  std::span<const std::string> row(Index row) const {
    return std::span(fields).subspan(row * columns.size(), columns.size());
  }
  const std::string& field(Index row, std::size_t column) const { return fields[row * columns.size() + column]; }
};

bool is_subjects_table(const std::filesystem::path& file);

/// The one in a population's folder. Empty if there is none.
std::filesystem::path find_subjects_table(const std::filesystem::path& population);

/// The columns in `numbers` must be there, and settle the decimal mark.
Subjects read_subjects(const kernels::Workers& workers, const std::filesystem::path& file,
                       std::span<const std::string> numbers = {});

/// Whether a field is blank, or what a spreadsheet or a statistics program writes for a blank.
bool says_nothing(std::string_view field);

/// The faces whose `exclude` is anything but blank, 0, no or false. It may give the reason.
std::set<std::string> exclusions(const Subjects& subjects);

}  // namespace facewright::io
