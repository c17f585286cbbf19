#include "host/io/table_layout.hpp"

#include <fmt/format.h>

#include <algorithm>
#include <map>

#include "facewright/error.hpp"
#include "host/io/text.hpp"

namespace facewright::io {
namespace {

/// The header must start within this many bytes, and as many again are searched for the decimal mark.
constexpr Index head_bytes = 65'536;
/// Where there may be no header, it is not worth seeking further.
constexpr Index most_title_lines = 100;

/// NumPy and CloudCompare write a header as one, and not always with the rows' separator.
bool is_remark(std::string_view field) { return field.starts_with('#') || field.starts_with("//"); }

std::vector<std::string> column_names(const Rows& row) {
  std::vector<std::string> names;
  for (const std::string_view field : row.fields()) names.push_back(column_name(field));
  return names;
}

std::vector<std::string_view> missing_columns(std::span<const std::string> header, std::span<const Column> wanted) {
  std::vector<std::string_view> missing;
  for (const Column& column : wanted) {
    if (std::ranges::find(header, column.name) == header.end()) missing.push_back(column.name);
  }
  return missing;
}

std::vector<std::size_t> find_places(const InputFile& file, std::span<const std::string> header,
                                     std::span<const Column> wanted) {
  std::vector<std::size_t> places;
  for (const Column& column : wanted) {
    if (std::ranges::count(header, column.name) > 1) {
      throw InputError(fmt::format("{}: more than one column is named {}", file.name(), column.name));
    }
    places.push_back(std::ranges::find(header, column.name) - header.begin());
  }
  return places;
}

/// Unset unless the numbers in the columns that are not wanted show one mark, and never the other.
std::optional<char> mark_of_other_columns(const InputFile& file, const TableLayout& layout) {
  std::map<MarkEvidence, int> seen;
  Rows rows;
  rows.load(file, layout.data_offset, layout.data_offset + head_bytes, layout.dialect);
  while (rows.next()) {
    for (std::size_t place = 0; place < layout.header.size(); ++place) {
      if (!std::ranges::contains(layout.places, place)) ++seen[mark_evidence(rows[place])];
    }
  }
  if (seen.contains(MarkEvidence::comma) == seen.contains(MarkEvidence::point)) return std::nullopt;
  return seen.contains(MarkEvidence::comma) ? ',' : '.';
}

char find_decimal_mark(const InputFile& file, const TableLayout& layout, std::span<const Column> wanted) {
  constexpr int conclusive_lead = 8;
  std::map<MarkEvidence, int> seen;
  const auto comma_lead = [&] { return seen[MarkEvidence::comma] - seen[MarkEvidence::point]; };
  std::string first_doubt;

  Rows rows;
  rows.load(file, layout.data_offset, layout.data_offset + head_bytes, layout.dialect);
  while (std::abs(comma_lead()) < conclusive_lead && rows.next()) {
    for (std::size_t i = 0; i < wanted.size(); ++i) {
      if (wanted[i].kind != Column::Kind::number) continue;
      const std::string_view field = rows[layout.places[i]];
      const MarkEvidence evidence = mark_evidence(field);
      if (++seen[evidence] == 1 && evidence == MarkEvidence::doubtful_comma) {
        first_doubt = fmt::format("line {}: the comma in {}", layout.lines_above_data + rows.line(), excerpt(field));
      }
    }
  }
  if (comma_lead() != 0) return comma_lead() > 0 ? ',' : '.';
  if (first_doubt.empty()) return '.';

  // Only numbers like 1,234 remain. Three fixed decimals leave no plain integers, and come with another separator.
  const bool has_no_integers = seen[MarkEvidence::integer] == 0;
  const bool has_other_separator = layout.dialect.separator != ',';
  const char likely = has_no_integers ? ',' : '.';
  const std::optional<char> shown = mark_of_other_columns(file, layout);
  if (has_no_integers != has_other_separator && shown) return *shown;
  if (has_no_integers == has_other_separator && shown.value_or(likely) == likely) return likely;
  throw InputError(fmt::format("{}, {} could mark decimals or thousands; save it with decimal points and no thousands",
                               file.name(), first_doubt));
}

/// Throws if the file's trouble is plainer than a missing header.
void check_is_text(const InputFile& file, const Rows& head) {
  if (file.size() == 0) throw InputError(fmt::format("{} is empty", file.name()));
  if (file.text(256).contains('\0')) {
    throw InputError(fmt::format("{} is not UTF-8 text; save it as \"CSV UTF-8\"", file.name()));
  }
  if (head.met_long_row()) refuse_long_row(file, head.line());
}

bool is_mostly_numbers(std::span<const std::string_view> fields) {
  const auto numbers = std::ranges::count_if(fields, [](auto f) { return mark_evidence(f) != MarkEvidence::none; });
  const auto filled = std::ranges::count_if(fields, [](auto f) { return !f.empty(); });
  return numbers >= 2 && 2 * numbers > filled;
}

}  // namespace

TableLayout layout_from_header(const InputFile& file, std::span<const Column> wanted, bool may_be_bare) {
  const std::vector<std::string_view> all = missing_columns({}, wanted);
  std::vector<std::string_view> fewest_missing = all;
  Index nearest_line = 0;
  Rows rows;
  for (const char separator : {',', ';', '\t'}) {
    rows.load(file, 0, head_bytes, {separator});
    while (rows.next() && !(may_be_bare && rows.line() > most_title_lines)) {
      if (may_be_bare && is_remark(rows[0])) continue;
      TableLayout layout{{separator}, rows.offset(), rows.lines_read(), column_names(rows), {}};
      const std::vector<std::string_view> missing = missing_columns(layout.header, wanted);
      if (missing.empty()) {
        layout.places = find_places(file, layout.header, wanted);
        layout.dialect.decimal_mark = find_decimal_mark(file, layout, wanted);
        return layout;
      }
      if (missing.size() < fewest_missing.size()) {
        fewest_missing = missing;
        nearest_line = rows.line();
      }
    }
  }
  check_is_text(file, rows);
  if (nearest_line == 0 && may_be_bare) return layout_of_bare_numbers(file, wanted);
  if (nearest_line == 0) {
    throw InputError(fmt::format("{} has no header that names the columns {}, between commas, semicolons or tabs",
                                 file.name(), fmt::join(all, ", ")));
  }
  throw InputError(fmt::format("{}, line {}: the header has no column named {}; it needs {}", file.name(), nearest_line,
                               fmt::join(fewest_missing, " or "), fmt::join(all, ", ")));
}

TableLayout layout_of_bare_numbers(const InputFile& file, std::span<const Column> wanted) {
  const std::vector<std::string_view> names = missing_columns({}, wanted);
  Rows rows;
  // Commas come last, since they may be decimal marks between the other separators.
  for (const char separator : {' ', ';', ','}) {
    TableLayout layout{{separator}};
    rows.load(file, 0, head_bytes, layout.dialect);
    while (rows.next()) {
      if (is_mostly_numbers(rows.fields())) {
        layout.has_header = layout.header.size() == rows.fields().size();
        if (!layout.has_header) layout.header.assign(names.begin(), names.end());
        layout.places = find_places(file, layout.header, wanted);
        layout.dialect.decimal_mark = find_decimal_mark(file, layout, wanted);
        return layout;
      }
      std::vector<std::string> title = column_names(rows);
      // What is left of the units in "x (mm)", and the mark before "# x y z".
      if (separator == ' ')
        std::erase_if(title, [](auto& name) { return name.empty() || name == "#" || name == "//"; });
      if (missing_columns(title, wanted).empty()) layout.header = std::move(title);
      layout.data_offset = rows.offset();
      layout.lines_above_data = rows.lines_read();
    }
  }
  check_is_text(file, rows);
  throw InputError(fmt::format("{} has no rows of {}", file.name(), fmt::join(names, " ")));
}

std::string column_name(std::string_view field) {
  if (field.starts_with(byte_order_mark)) field.remove_prefix(byte_order_mark.size());
  if (field.ends_with(')') || field.ends_with(']')) field = field.substr(0, field.find_last_of("(["));
  return lower_case(field.substr(0, field.find_last_not_of(' ') + 1));
}

void refuse_long_row(const InputFile& file, Index line) {
  throw InputError(fmt::format("{}, line {}: the row is longer than {} bytes", file.name(), line, max_row_bytes));
}

}  // namespace facewright::io
