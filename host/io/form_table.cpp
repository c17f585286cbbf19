// A table with a row for each landmark of each form.
#include <fmt/core.h>

#include <algorithm>
#include <unordered_map>

#include "facewright/error.hpp"
#include "host/io/form_block.hpp"
#include "host/io/form_keys.hpp"
#include "host/io/missing_values.hpp"
#include "host/io/spreadsheet.hpp"
#include "host/io/text.hpp"
#include "host/io/units.hpp"

namespace facewright::io {
namespace {

class FormRows {
 public:
  FormRows(const kernels::Workers& workers, const Table& table, const ReadOptions& options,
           const FormSelection& selection)
      : table_(table), numbers_(table, options), mm_per_unit_(mm_per(options.units)) {
    facts_.decimal_mark = table.dialect().decimal_mark;
    conditions_.reserve(selection.conditions.size());
    for (const std::string& text : selection.conditions) conditions_.push_back(parse_condition(text));
    if (table.has_header()) {
      settle_named_columns(workers, selection);
    } else {
      settle_bare_columns(workers, selection);
    }
  }

  const FormTableFacts& facts() const { return facts_; }

  void parse(Rows& rows, FormBlock& block) const {
    block = {};
    std::unordered_map<std::string_view, int> known;
    std::vector<std::string_view> key(form_.size());
    Coordinates coordinates = coordinates_;
    while (rows.next()) {
      if (!is_wanted(rows)) continue;
      if (coordinates.dimensions == 0) coordinates = bare_coordinates(rows);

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

  bool is_wanted(const Rows& row) const {
    if (row[0].starts_with('#') && std::isnan(row.number(table_.place(1)))) return false;
    if (!std::ranges::all_of(conditions_, [&](const Condition& wanted) { return wanted.is_met_by(row); })) return false;
    return !std::isnan(row.number(table_.place(0))) || !table_.repeats_header(row);
  }

  /// A pass of its own, for a table whose header leaves doubt. Calls take(row, items) on any thread, and then
  /// collect(item) in order.
  template <class Item, class Take, class Collect>
  void survey(const kernels::Workers& workers, const Take& take, const Collect& collect) const {
    struct Block : TableBlock {
      std::vector<Item> items;
    };
    const auto parse_block = [&](Rows& rows, Block& block) {
      block.items.clear();
      while (rows.next()) {
        if (is_wanted(rows)) take(rows, block.items);
      }
    };
    table_.scan<Block>(workers, parse_block, [&](std::span<Block> blocks) {
      for (Block& block : blocks) std::ranges::for_each(block.items, collect);
    });
  }

  bool means_no_column(std::string_view name) const { return lower_case(name) == "none" && !table_.find("none"); }

  /// Such as `landmark`, or else `landmark_id` or `Point No`.
  std::optional<std::size_t> usual_label_column() const {
    const std::initializer_list<std::string_view> stems = {"label", "landmark", "point", "lm"};
    if (const std::optional<std::size_t> plain = first_of(stems)) return plain;
    for (const std::string_view ending : {"name", "label", "id", "no", "number"}) {
      for (const std::string_view stem : stems) {
        const auto joined = [&](std::string_view joint) { return fmt::format("{}{}{}", stem, joint, ending); };
        if (const auto place = first_of({joined("_"), joined(" "), joined("."), joined("")})) return place;
      }
    }
    return std::nullopt;
  }

  FormKey choose_form_columns(std::span<const std::string> given) {
    if (!given.empty()) {
      for (const std::string& name : given) {
        if (!means_no_column(name)) form_.push_back(required(name));
      }
      return FormKey::given;
    }
    if (const auto usual = first_of({"form", "specimen", "face", "subject", "individual"})) {
      form_ = {*usual};
      return FormKey::usual;
    }
    for (const auto place : {table_.find("id"), table_.find("name"), std::optional<std::size_t>(0)}) {
      if (!place || !is_spare(*place) || table_.column(*place) == "part") continue;
      form_ = {*place};
      return FormKey::guessed;
    }
    return FormKey::none;
  }

  bool is_spare(std::size_t place) const {
    return place != coordinates_.label &&
           !std::ranges::contains(std::span(coordinates_.places).first(coordinates_.dimensions), place);
  }

  void settle_named_columns(const kernels::Workers& workers, const FormSelection& selection) {
    const std::optional<std::size_t> z = table_.find("z"), name = table_.find("name");
    coordinates_ = {z ? 3 : 2, {table_.place(0), table_.place(1), z.value_or(0)}, usual_label_column()};
    const bool goes_by_order = means_no_column(selection.label_column);
    if (!selection.label_column.empty() && !goes_by_order) coordinates_.label = required(selection.label_column);
    const FormKey key = choose_form_columns(selection.form_columns);
    facts_.guessed_form_column = key == FormKey::guessed;
    if (!coordinates_.label && name && !std::ranges::contains(form_, *name)) coordinates_.label = name;
    if (!coordinates_.label) infer_labels(workers, key, goes_by_order);
    for (std::size_t place = 0; place < table_.columns().size(); ++place) {
      if (!is_spare(place)) continue;
      others_.push_back(place);
      facts_.columns.push_back(table_.column(place));
    }
    if (goes_by_order) coordinates_.label.reset();
  }

  /// The form's key, and then each of these columns.
  std::vector<KeyColumn> read_keys(const kernels::Workers& workers, std::span<const std::size_t> places) const {
    constexpr std::size_t longest_fraction = 6;
    std::vector<KeyColumn> keys(1 + places.size());
    if (!form_.empty()) keys[0].name = table_.column(form_[0]);
    for (std::size_t i = 0; i < places.size(); ++i) keys[1 + i].name = table_.column(places[i]);
    const auto take = [&](const Rows& row, std::vector<std::string>& fields) {
      std::string& form = fields.emplace_back();
      for (const std::size_t place : form_) form.append(form.empty() ? "" : "/").append(row[place]);
      for (const std::size_t place : places) {
        // Measurements name nothing, and would fill the memory with distinct fields.
        const bool is_measurement =
            row[place].size() > longest_fraction && row.number(place) > std::floor(row.number(place));
        fields.emplace_back(is_measurement ? "0.5" : row[place]);
      }
    };
    std::size_t taken = 0;
    survey<std::string>(workers, take, [&](std::string& field) { keys[taken++ % keys.size()].add(std::move(field)); });
    return keys;
  }

  void infer_labels(const kernels::Workers& workers, FormKey key, bool goes_by_order) {
    std::vector<std::size_t> places;
    for (std::size_t place = 0; place < table_.columns().size(); ++place) {
      if (is_spare(place) && !std::ranges::contains(form_, place)) places.push_back(place);
    }
    if (places.empty() && (form_.empty() || key == FormKey::given)) return;
    const std::vector<KeyColumn> keys = read_keys(workers, places);
    const KeyRoles roles = find_key_roles(table_.file(), keys[0], key, std::span(keys).subspan(1));
    if (roles.is_one_form && (goes_by_order || !roles.labels.empty()))
      form_.clear(), facts_.guessed_form_column = false;
    if (goes_by_order || roles.labels.empty()) return;
    if (roles.labels.size() > 1) {
      refuse_file(table_.file(),
                  fmt::format("either {} or {} could label the landmarks; name one with --label, or give "
                              "--label none to match them by order",
                              showable(keys[1 + roles.labels[0]].name), showable(keys[1 + roles.labels[1]].name)));
    }
    coordinates_.label = places[roles.labels[0]];
  }

  /// With no header, a row is x y, x y z, or either after a label.
  Coordinates bare_coordinates(const Rows& row) const {
    const bool is_labelled = starts_with_label_ || !row[3].empty() || std::isnan(row.number(0));
    const std::size_t x = is_labelled ? 1 : 0;
    return {row[x + 2].empty() ? 2 : 3,
            {x, x + 1, x + 2},
            is_labelled && !ignores_label_ ? std::optional<std::size_t>(0) : std::nullopt};
  }

  void settle_bare_columns(const kernels::Workers& workers, const FormSelection& selection) {
    if (!selection.form_columns.empty()) choose_form_columns(selection.form_columns);
    starts_with_label_ = selection.label_column == "1";
    ignores_label_ = means_no_column(selection.label_column);
    if (starts_with_label_ || ignores_label_) return;
    if (!selection.label_column.empty()) refuse_file(table_.file(), "it has no header, so --label must be 1 or none");
    using Triple = std::array<double, 3>;
    std::vector<Triple> triples;
    const auto take = [](const Rows& row, std::vector<Triple>& found) {
      const Triple numbers = {row.number(0), row.number(1), row.number(2)};
      if (row[3].empty() && !std::isnan(numbers[0] + numbers[1] + numbers[2])) found.push_back(numbers);
    };
    survey<Triple>(workers, take, [&](const Triple& numbers) { triples.push_back(numbers); });
    if (may_number_landmarks(triples)) {
      refuse_file(table_.file(),
                  "its first column could be x, or could number landmarks in 2D; add a header, or give "
                  "--label 1 for numbers or --label none for x y z");
    }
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
  bool starts_with_label_ = false, ignores_label_ = false;  ///< With no header
  std::vector<std::size_t> form_, others_;
  std::vector<Condition> conditions_;
  FormTableFacts facts_;
};

}  // namespace

FormTableFacts read_form_table(const kernels::Workers& workers, const std::filesystem::path& path,
                               const ReadOptions& options, const FormSelection& selection,
                               const std::function<void(FormBlock&)>& sink) {
  const Table table(path, std::span(xyz_columns).first(2), Table::Header::preferred);
  const FormRows rows(workers, table, options, selection);
  table.scan<FormBlock>(
      workers, [&](Rows& text, FormBlock& block) { rows.parse(text, block); },
      [&](std::span<FormBlock> blocks) { std::ranges::for_each(blocks, sink); });
  return rows.facts();
}

}  // namespace facewright::io
