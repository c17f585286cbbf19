#include "host/io/number_table.hpp"

#include <fmt/core.h>

#include <algorithm>

#include "facewright/error.hpp"
#include "host/io/drop_rows.hpp"
#include "host/io/missing_values.hpp"
#include "host/io/spreadsheet.hpp"
#include "host/io/text.hpp"

namespace facewright::io {
namespace {

/// Names as a user gives them, as a Table wants them.
class WantedColumns {
 public:
  explicit WantedColumns(std::vector<std::string> names) : names_(std::move(names)) {
    for (std::string& name : names_) {
      name = column_name(trimmed(name));
      columns.push_back({name});
    }
  }
  WantedColumns(const WantedColumns&) = delete;
  WantedColumns& operator=(const WantedColumns&) = delete;

  std::vector<Column> columns;

 private:
  std::vector<std::string> names_;
};

struct NumberBlock : TableBlock {
  struct Row {
    std::string id;
    Index line;
    std::string fault, label;
    std::string footer;  ///< Its first field, if that is a word such as Total
  };
  std::vector<Row> rows;
  std::vector<double> values;  ///< Of the rows with no fault
};

constexpr std::array<std::string_view, 8> usual_id_columns = {"id",         "face",  "subject",  "subjectid",
                                                              "subject_id", "subno", "specimen", "name"};

std::optional<std::size_t> first_column_of(const Table& table, std::span<const std::string_view> names) {
  for (const std::string_view name : names) {
    if (const std::optional<std::size_t> place = table.find(name)) return place;
  }
  return std::nullopt;
}

class NumberRows {
 public:
  NumberRows(const Table& table, std::size_t width, bool ends_in_weight, std::optional<std::size_t> id,
             const ReadOptions& options, std::optional<std::size_t> label = {})
      : table_(table),
        numbers_(table, options),
        width_(width),
        ends_in_weight_(ends_in_weight),
        id_(id),
        label_(label) {}

  void parse(Rows& rows, NumberBlock& block) const {
    block.rows.clear();
    block.values.clear();
    while (rows.next()) {
      const std::size_t before = block.values.size();
      std::string fault = add_numbers(rows, block.values);
      if (!fault.empty()) block.values.resize(before);
      if (!fault.empty() && table_.repeats_header(rows)) continue;
      block.rows.push_back({std::string(id_ ? without_formula_guard(rows[*id_]) : ""), rows.line(), std::move(fault)});
      if (is_footer(rows[0])) block.rows.back().footer = rows[0];
      if (label_) block.rows.back().label = without_formula_guard(rows[*label_]);
    }
  }

 private:
  /// Returns the row's fault, if it has one.
  std::string add_numbers(const Rows& row, std::vector<double>& values) const {
    if (table_.has_extra_fields(row)) return table_.describe_extra_fields();
    for (std::size_t j = 0; j < width_; ++j) {
      if (std::isnan(values.emplace_back(numbers_.number(row, table_.place(j)))))
        return numbers_.describe(row, table_.place(j));
    }
    return ends_in_weight_ && values.back() < 0 ? fmt::format("its weight is {}, which is below 0", values.back()) : "";
  }

  const Table& table_;
  NumberFields numbers_;
  std::size_t width_;
  bool ends_in_weight_;
  std::optional<std::size_t> id_, label_;
};

std::string describe_footer(std::string_view word) {
  return fmt::format("it is headed {}, so it sums up other rows", excerpt(word));
}

struct Footer {
  Index row;
  std::string word;
};

void add_number_rows(const Table& table, NumberBlock& block, bool has_labels, const ReadOptions& options,
                     NumberTable& read, std::vector<Footer>& footers) {
  for (auto& [name, line, fault, text, footer] : block.rows) {
    if (name.empty()) name = std::to_string(read.ids.size() + read.rejected.size() + 1);
    if (!fault.empty()) {
      read.rejected.push_back({std::move(name), table.file().name(), block.lines_above + line,
                               footer.empty() ? std::move(fault) : describe_footer(footer)});
      continue;
    }
    if (!footer.empty()) footers.push_back({std::ssize(read.ids), std::move(footer)});
    read.ids.push_back(std::move(name));
    read.lines.push_back(block.lines_above + line);
    if (has_labels)
      read.labels.push_back(is_missing_text(text, table.dialect().decimal_mark, options) ? "" : std::move(text));
  }
}

/// Unless they are so many that their words are categories. A short table may still end in one of each.
void set_footers_aside(std::span<const Footer> footers, const std::string& file, Array<double>& values,
                       NumberTable& read) {
  constexpr Index most_closing_rows = 4;
  const Index rows = std::ssize(read.ids), count = std::ssize(footers);
  if (count == 0) return;
  const bool close_the_table = count <= most_closing_rows && count < rows && footers[0].row == rows - count;
  if (!close_the_table && !are_few_enough_for_footers(count, rows)) return;
  std::vector<bool> is_dropped(rows);
  for (const auto& [row, word] : footers) {
    is_dropped[row] = true;
    read.rejected.push_back({read.ids[row], file, read.lines[row], describe_footer(word)});
  }
  std::ranges::stable_sort(read.rejected, {}, &Rejection::line);
  drop_rows(is_dropped, values, read.ids, read.lines, read.labels);
}

void split_off_weights(NumberTable& table) {
  Matrix rest(table.values.rows, table.values.columns - 1);
  table.weights.resize(rest.rows);
  for (Index row = 0; row < rest.rows; ++row) {
    std::ranges::copy(table.values.row(row).first(rest.columns), rest.row(row).begin());
    table.weights[row] = table.values(row, rest.columns);
  }
  table.values = std::move(rest);
}

}  // namespace

NumberTable read_number_table(const Executor& executor, const std::filesystem::path& path,
                              std::span<const std::string> columns, const std::string& weights, const std::string& id,
                              const ReadOptions& options, const LabelColumn& label) {
  std::vector<std::string> names(columns.begin(), columns.end());
  if (!weights.empty()) names.push_back(weights);
  const Index width = std::ssize(names);
  if (!id.empty()) names.push_back(id);
  if (!label.name.empty()) names.push_back(label.name);
  WantedColumns wanted(std::move(names));
  for (Column& column : std::span(wanted.columns).subspan(width)) column.kind = Column::Kind::text;
  const Table table(path, wanted.columns);
  const std::optional<std::size_t> labels =
      label.name.empty() ? first_column_of(table, label.usual) : table.place(wanted.columns.size() - 1);
  const NumberRows parser(table, width, !weights.empty(),
                          id.empty() ? first_column_of(table, usual_id_columns) : table.place(width), options, labels);

  NumberTable read{.label_column = labels ? table.column(*labels) : "", .decimal_mark = table.dialect().decimal_mark};
  Array<double> values;
  std::vector<Footer> footers;
  Index bytes = 0;
  const auto collect = [&](NumberBlock& block) {
    executor.report({"reading", bytes += block.bytes, table.file().size()});
    values.append_range(block.values);
    add_number_rows(table, block, labels.has_value(), options, read, footers);
  };
  table.scan<NumberBlock>(
      executor.workers(), [&](Rows& rows, NumberBlock& block) { parser.parse(rows, block); },
      [&](std::span<NumberBlock> blocks) { std::ranges::for_each(blocks, collect); });

  set_footers_aside(footers, table.file().name(), values, read);
  if (read.ids.empty() && read.rejected.empty()) refuse_file(table.file(), "it has no rows below its header");
  if (read.ids.empty())
    refuse_line(table.file(), read.rejected[0].line, read.rejected[0].reason + "; no row can be used");
  for (Index j = 0; j < width; ++j) {
    if (const Index row = find_stray_code(values, width, j); row >= 0)
      refuse_line(table.file(), read.lines[row], describe_stray_code(wanted.columns[j].name, values[row * width + j]));
  }
  read.values = {std::ssize(read.ids), width, std::move(values)};
  if (!weights.empty()) split_off_weights(read);
  return read;
}

std::vector<double> read_square_table(const std::filesystem::path& path, std::span<const std::string> columns) {
  const WantedColumns wanted({columns.begin(), columns.end()});
  const Table table(path, wanted.columns, Table::Header::preferred);
  const NumberRows parser(table, columns.size(), false, std::nullopt, {});
  NumberBlock block;
  const Index lines_above = table.scan_whole([&](Rows& rows) { parser.parse(rows, block); }).lines_above;
  for (const NumberBlock::Row& row : block.rows) {
    if (!row.fault.empty()) refuse_line(table.file(), lines_above + row.line, row.fault);
  }
  const std::size_t order = columns.size();
  if (block.rows.size() != order)
    refuse_file(table.file(),
                fmt::format("it has {} rows, and needs one for each of the {} columns", block.rows.size(), order));

  std::vector<double> matrix;
  for (std::size_t i = 0; i < order; ++i) {
    std::size_t row = 0;
    for (std::size_t other = 0; other < order; ++other) row += table.place(other) < table.place(i) ? 1 : 0;
    matrix.append_range(std::span(block.values).subspan(row * order, order));
  }
  return matrix;
}

}  // namespace facewright::io
