// A table with a row for each landmark of each form.
#include <fmt/core.h>

#include <algorithm>
#include <unordered_map>

#include "facewright/error.hpp"
#include "host/io/form_block.hpp"
#include "host/io/missing_values.hpp"
#include "host/io/spreadsheet.hpp"
#include "host/io/text.hpp"
#include "host/io/units.hpp"

namespace facewright::io {
namespace {

class FormRows {
 public:
  FormRows(const Table& table, const ReadOptions& options, const FormSelection& selection)
      : table_(table), numbers_(table, options), mm_per_unit_(mm_per(options.units)) {
    facts_.decimal_mark = table.dialect().decimal_mark;
    if (table.has_header()) find_named_columns();
    if (!selection.form_columns.empty()) form_.clear(), facts_.guessed_form_column = false;
    for (const std::string& name : selection.form_columns) form_.push_back(required(name));
    for (const std::string& text : selection.conditions) conditions_.push_back(parse_condition(text));
  }

  const FormTableFacts& facts() const { return facts_; }

  void parse(Rows& rows, FormBlock& block) const {
    block = {};
    std::unordered_map<std::string_view, int> known;
    std::vector<std::string_view> key(form_.size());
    Coordinates coordinates = coordinates_;
    while (rows.next()) {
      if (rows[0].starts_with('#') && std::isnan(rows.number(table_.place(1)))) continue;
      if (!std::ranges::all_of(conditions_, [&](const Condition& wanted) { return wanted.is_met_by(rows); })) continue;
      if (coordinates.dimensions == 0) coordinates = bare_coordinates(rows);
      if (std::isnan(rows.number(coordinates.places[0])) && table_.repeats_header(rows)) continue;

      bool is_new = block.stretches.empty();
      for (std::size_t i = 0; i < form_.size(); ++i) is_new |= std::exchange(key[i], rows[form_[i]]) != rows[form_[i]];
      if (is_new) block.stretches.push_back(start_stretch(rows, key, coordinates.dimensions));
      if (!add_point(rows, coordinates, block)) continue;

      const std::string_view label = coordinates.label ? rows[*coordinates.label] : "";
      const auto [entry, is_unknown] = known.try_emplace(label, static_cast<int>(block.names.size()));
      if (is_unknown) block.names.emplace_back(without_formula_guard(label));
      block.labels.push_back(entry->second);
    }
  }

 private:
  struct Coordinates {
    int dimensions = 0;
    std::array<std::size_t, 3> places{};
    std::optional<std::size_t> label;
  };

  struct Condition {
    std::size_t place;
    std::string text;
    std::optional<double> number;

    bool is_met_by(const Rows& row) const {
      return number ? row.number(place) == *number : lower_case(row[place]) == text;
    }
  };

  std::optional<std::size_t> first_of(std::initializer_list<std::string_view> names) const {
    for (const std::string_view name : names) {
      if (const std::optional<std::size_t> place = table_.find(name)) return place;
    }
    return std::nullopt;
  }

  std::size_t required(std::string_view name) const {
    if (const std::optional<std::size_t> place = table_.find(column_name(trimmed(name)))) return *place;
    refuse_file(table_.file(), fmt::format("it has no column named {}", excerpt(name)));
  }

  Condition parse_condition(std::string_view text) const {
    const std::size_t equals = text.find('=');
    if (equals == std::string_view::npos)
      throw OptionError(fmt::format("a condition is COLUMN=VALUE, such as age=7, and not {}", excerpt(text)));
    const std::string_view value = trimmed(text.substr(equals + 1));
    return {required(text.substr(0, equals)), lower_case(value), parse_number(value, '.')};
  }

  void find_named_columns() {
    const std::optional<std::size_t> z = table_.find("z");
    coordinates_ = {
        z ? 3 : 2, {table_.place(0), table_.place(1), z.value_or(0)}, first_of({"label", "landmark", "point", "lm"})};
    for (std::size_t place = 0; place < table_.columns().size(); ++place) {
      if (place == table_.place(0) || place == table_.place(1) || place == z || place == coordinates_.label) continue;
      others_.push_back(place);
      facts_.columns.push_back(table_.column(place));
    }
    std::optional<std::size_t> form = first_of({"form", "specimen", "face", "subject", "individual"});
    if (form && !coordinates_.label) coordinates_.label = table_.find("name");
    if (!form) {
      form = first_of({"id", "name"});
      if (!form && !others_.empty() && others_[0] == 0 && table_.column(0) != "part") form = 0;
      if (!coordinates_.label && form != table_.find("name")) coordinates_.label = table_.find("name");
      facts_.guessed_form_column = form.has_value();
    }
    if (form) form_ = {*form};
  }

  /// With no header, a row is x y, x y z, or either after a label. Three numbers are x y z.
  static Coordinates bare_coordinates(const Rows& row) {
    const bool is_labelled = !row[3].empty() || std::isnan(row.number(0));
    const std::size_t x = is_labelled ? 1 : 0;
    return {row[x + 2].empty() ? 2 : 3, {x, x + 1, x + 2}, is_labelled ? std::optional<std::size_t>(0) : std::nullopt};
  }

  FormStretch start_stretch(const Rows& row, std::span<const std::string_view> key, int dimensions) const {
    FormStretch stretch{.line = row.line(), .dimensions = dimensions};
    for (const std::string_view part : key)
      stretch.id.append(stretch.id.empty() ? "" : "/").append(without_formula_guard(part));
    if (!key.empty() && stretch.id.empty() && !facts_.guessed_form_column) stretch.fault = "the row names no form";
    stretch.fields.reserve(others_.size());
    for (const std::size_t place : others_) stretch.fields.emplace_back(without_formula_guard(row[place]));
    return stretch;
  }

  /// Or else gives the last stretch its fault.
  bool add_point(const Rows& row, const Coordinates& coordinates, FormBlock& block) const {
    FormStretch& stretch = block.stretches.back();
    const auto refuse = [&](std::string reason) {
      if (stretch.fault.empty()) stretch.fault = std::move(reason), stretch.line = row.line();
      return false;
    };
    const bool is_bare = !table_.has_header();
    const auto refuse_bare = [&] {
      return refuse(
          "with no header that names x and y, rows must all be x,y or x,y,z, or all have a label before those");
    };
    if (is_bare && !row[coordinates.places[coordinates.dimensions - 1] + 1].empty()) return refuse_bare();
    if (!is_bare && table_.has_extra_fields(row)) return refuse(table_.describe_extra_fields());
    std::array<double, 3> xyz{};
    for (int axis = 0; axis < coordinates.dimensions; ++axis) {
      xyz[axis] = numbers_.number(row, coordinates.places[axis]);
      if (std::isnan(xyz[axis]))
        return is_bare ? refuse(fmt::format("{} is missing, or is not a number", "xyz"[axis]))
                       : refuse(numbers_.describe(row, coordinates.places[axis]));
    }
    for (const double value : xyz) block.points.push_back(mm_per_unit_ * value);
    ++stretch.rows;
    return true;
  }

  const Table& table_;
  NumberFields numbers_;
  double mm_per_unit_;
  Coordinates coordinates_;
  std::vector<std::size_t> form_, others_;
  std::vector<Condition> conditions_;
  FormTableFacts facts_;
};

}  // namespace

FormTableFacts read_form_table(const kernels::Workers& workers, const std::filesystem::path& path,
                               const ReadOptions& options, const FormSelection& selection,
                               const std::function<void(FormBlock&)>& sink) {
  const Table table(path, std::span(xyz_columns).first(2), Table::Header::preferred);
  const FormRows rows(table, options, selection);
  table.scan<FormBlock>(
      workers, [&](Rows& text, FormBlock& block) { rows.parse(text, block); },
      [&](std::span<FormBlock> blocks) { std::ranges::for_each(blocks, sink); });
  return rows.facts();
}

}  // namespace facewright::io
