#include "host/io/subjects.hpp"

#include <algorithm>
#include <array>

#include "host/io/spreadsheet.hpp"
#include "host/io/table.hpp"
#include "host/io/text.hpp"

namespace facewright::io {

bool is_subjects_table(const std::filesystem::path& file) {
  return lower_case(file.filename().string()) == "subjects.csv";
}

std::set<std::string> read_exclusions(const kernels::Workers& workers, const std::filesystem::path& file) {
  constexpr std::array<Column, 1> wanted = {{{"face", Column::Kind::text}}};
  constexpr std::array<std::string_view, 8> words_for_no = {"", "no", "n", "false", "f", "na", "n/a", "-"};
  const Table table(file, wanted);
  const std::optional<std::size_t> exclude = table.find("exclude");
  std::set<std::string> excluded;
  if (!exclude) return excluded;

  struct Block : TableBlock {
    std::vector<std::string> faces;
    Index overfull_line = 0;
  };
  const auto parse = [&](Rows& rows, Block& block) {
    block = {};
    while (rows.next()) {
      if (table.has_extra_fields(rows) && block.overfull_line == 0) block.overfull_line = rows.line();
      const bool says_no =
          rows.number(*exclude) == 0 || std::ranges::count(words_for_no, lower_case(rows[*exclude])) > 0;
      if (!says_no && !table.repeats_header(rows))
        block.faces.emplace_back(without_formula_guard(rows[table.place(0)]));
    }
  };
  table.scan<Block>(workers, parse, [&](std::span<Block> blocks) {
    for (const Block& block : blocks) {
      if (block.overfull_line > 0)
        refuse_line(table.file(), block.lines_above + block.overfull_line, table.describe_extra_fields());
      excluded.insert(block.faces.begin(), block.faces.end());
    }
  });
  return excluded;
}

}  // namespace facewright::io
