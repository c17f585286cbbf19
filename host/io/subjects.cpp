#include "host/io/subjects.hpp"

#include <algorithm>
#include <array>

#include "host/io/spreadsheet.hpp"
#include "host/io/table.hpp"
#include "host/io/text.hpp"

namespace facewright::io {

std::optional<std::size_t> Subjects::find(std::string_view column) const {
  const auto found = std::ranges::find(columns, column);
  return found == columns.end() ? std::nullopt : std::optional<std::size_t>(found - columns.begin());
}

bool is_subjects_table(const std::filesystem::path& file) {
  return lower_case(file.filename().string()) == "subjects.csv";
}

std::filesystem::path find_subjects_table(const std::filesystem::path& population) {
  std::error_code not_a_folder;
  for (const auto& entry : std::filesystem::directory_iterator(population, not_a_folder)) {
    if (is_subjects_table(entry.path())) return entry.path();
  }
  return {};
}

Subjects read_subjects(const kernels::Workers& workers, const std::filesystem::path& file,
                       std::span<const std::string> numbers) {
  std::vector<Column> wanted = {{"face", Column::Kind::text}};
  for (const std::string& name : numbers) wanted.push_back({name});
  const Table table(file, wanted);
  Subjects subjects{table.file().name(), table.dialect().decimal_mark, table.columns()};

  struct Block : TableBlock {
    std::vector<std::string> fields;
    std::vector<Index> lines;
    Index overfull_line = 0;
  };
  const auto parse = [&](Rows& rows, Block& block) {
    block = {};
    while (rows.next()) {
      if (table.has_extra_fields(rows) && block.overfull_line == 0) block.overfull_line = rows.line();
      if (table.repeats_header(rows) || rows[table.place(0)].empty()) continue;
      block.lines.push_back(rows.line());
      for (std::size_t column = 0; column < subjects.columns.size(); ++column)
        block.fields.emplace_back(without_formula_guard(rows[column]));
    }
  };
  table.scan<Block>(workers, parse, [&](std::span<Block> blocks) {
    for (Block& block : blocks) {
      if (block.overfull_line > 0)
        refuse_line(table.file(), block.lines_above + block.overfull_line, table.describe_extra_fields());
      std::ranges::move(block.fields, std::back_inserter(subjects.fields));
      for (const Index line : block.lines) {
        subjects.faces.push_back(subjects.field(std::ssize(subjects.lines), table.place(0)));
        subjects.lines.push_back(block.lines_above + line);
      }
    }
  });
  return subjects;
}

bool says_nothing(std::string_view field) {
  constexpr std::array<std::string_view, 7> words = {"", "na", "n/a", "#n/a", "nan", "-", "."};
  return std::ranges::contains(words, lower_case(field));
}

std::set<std::string> exclusions(const Subjects& subjects) {
  constexpr std::array<std::string_view, 4> words_for_no = {"no", "n", "false", "f"};
  const std::optional<std::size_t> column = subjects.find("exclude");
  std::set<std::string> excluded;
  for (Index row = 0; column && row < std::ssize(subjects.faces); ++row) {
    const std::string& field = subjects.field(row, *column);
    if (!says_nothing(field) && parse_number(field, subjects.decimal_mark) != 0 &&
        !std::ranges::contains(words_for_no, lower_case(field)))
      excluded.insert(subjects.faces[row]);
  }
  return excluded;
}

}  // namespace facewright::io
