// Joins a table of subjects to a population.
#include <fmt/format.h>

#include <algorithm>
#include <cmath>
#include <unordered_map>

#include "facewright/error.hpp"
#include "facewright/survey.hpp"
#include "host/io/grouping.hpp"
#include "host/io/missing_values.hpp"
#include "host/io/subject_ages.hpp"
#include "host/io/subjects.hpp"
#include "host/io/table_layout.hpp"
#include "host/io/text.hpp"

namespace facewright {
namespace {

using io::Subjects;

std::string_view without_leading_zeros(std::string_view id) {
  return id.substr(std::min(id.find_first_not_of('0'), id.size() - 1));
}

class SurveyReader {
 public:
  SurveyReader(const Subjects& subjects, const Population& population, const ReadOptions& options)
      : subjects_(subjects), population_(population), options_(options) {
    match_faces();
  }

  std::vector<std::string> notes() const {
    const auto unmatched = std::ranges::count(rows_, -1);
    if (unmatched == 0) return {};
    return {fmt::format("{} has no row for {} of the faces, such as {}", subjects_.file, unmatched, first_unmatched())};
  }

  /// 0 if the face has no row.
  Index line(std::size_t face) const { return rows_[face] < 0 ? 0 : subjects_.lines[rows_[face]]; }

  std::size_t column(const std::string& name) const {
    if (std::ranges::count(subjects_.columns, io::column_name(name)) > 1)
      throw InputError(fmt::format("{} has more than one column {}", subjects_.file, io::excerpt(name)));
    if (const std::optional<std::size_t> found = subjects_.find(io::column_name(name))) return *found;
    throw InputError(fmt::format("{} has no column {}; it has {}", subjects_.file, io::excerpt(name),
                                 io::escaped(fmt::format("{}", fmt::join(subjects_.columns, ", ")))));
  }

  /// Empty where the face has no row, or its field says that nothing is known.
  std::vector<std::string_view> fields(std::size_t column) const {
    std::vector<std::string_view> found(rows_.size());
    for (std::size_t face = 0; face < rows_.size(); ++face) {
      if (rows_[face] >= 0 &&
          !io::is_missing_text(subjects_.field(rows_[face], column), subjects_.decimal_mark, options_))
        found[face] = subjects_.field(rows_[face], column);
    }
    return found;
  }

  /// Refuses a field for which `convert` gives nothing.
  template <class Value, class Convert>
  std::vector<std::optional<Value>> values(std::size_t column, std::string_view expected, Convert convert) const {
    std::vector<std::optional<Value>> found;
    for (const std::string_view field : fields(column)) {
      const std::optional<Value> value = convert(field);
      if (!field.empty() && !value)
        throw InputError(describe_field(found.size(), column, fmt::format("is not {}", expected)));
      found.push_back(value);
    }
    return found;
  }

  std::vector<std::optional<double>> amounts(std::size_t column) const {
    return values<double>(column, "a number of 0 or more; if it is a code for a missing value, give it to --missing",
                          [&](std::string_view field) {
                            const std::optional<double> number = io::parse_number(field, subjects_.decimal_mark);
                            return number >= 0 ? number : std::nullopt;
                          });
  }

  /// A code such as 9999 would outweigh everyone else, and the sizes would be made for that one face.
  std::vector<double> weights(std::size_t column) const {
    constexpr double far_above = 10;
    std::vector<double> found;
    for (const std::optional<double> weight : amounts(column)) found.push_back(weight.value_or(NAN));
    double heaviest = 0;
    for (const double weight : found) heaviest = std::fmax(heaviest, io::is_all_nines(weight) ? 0 : weight);
    const auto code = std::ranges::find_if(found, [&](double weight) { return weight > far_above * heaviest; });
    if (heaviest == 0 || code == found.end()) return found;
    throw InputError(describe_field(code - found.begin(), column,
                                    "looks like a code for a missing value; if it is one, give it to --missing"));
  }

  /// Names the first word in a column that is mostly numbers, since one word keeps it from going by quartile.
  std::optional<std::string> stray_word(std::size_t column) const {
    const std::vector<std::string_view> found = fields(column);
    const auto is_number = [&](std::string_view field) {
      return io::parse_number(field, subjects_.decimal_mark).has_value();
    };
    const auto is_word = [&](std::string_view field) { return !field.empty() && !is_number(field); };
    if (std::ranges::count_if(found, is_word) >= std::ranges::count_if(found, is_number)) return {};
    const auto word = std::ranges::find_if(found, is_word);
    if (word == found.end()) return {};
    return describe_field(
        word - found.begin(), column,
        "is not a number, so that column makes no groups; if it means not given, give it to --missing");
  }

 private:
  std::string describe_field(std::size_t face, std::size_t column, std::string_view fault) const {
    return describe({population_.faces[face].id, subjects_.file, subjects_.lines[rows_[face]],
                     fmt::format("{} is {}, which {}", subjects_.columns[column],
                                 io::excerpt(subjects_.field(rows_[face], column)), fault)});
  }

  std::string first_unmatched() const {
    return io::excerpt(population_.faces[std::ranges::find(rows_, -1) - rows_.begin()].id);
  }

  void match_faces() {
    std::unordered_map<std::string_view, Index> row_of;
    for (Index row = 0; row < std::ssize(subjects_.faces); ++row) {
      const auto [earlier, is_new] = row_of.emplace(subjects_.faces[row], row);
      if (is_new || std::ranges::equal(subjects_.row(row), subjects_.row(earlier->second))) continue;
      throw InputError(
          describe({subjects_.faces[row], subjects_.file, subjects_.lines[row],
                    fmt::format("it differs from that face's row at line {}", subjects_.lines[earlier->second])}));
    }
    for (const Face& face : population_.faces) {
      const auto found = row_of.extract(face.id);
      rows_.push_back(found ? found.mapped() : -1);
    }
    for (std::size_t face = 0; face < rows_.size(); ++face) {
      const std::string& id = population_.faces[face].id;
      const auto shortened = rows_[face] < 0 && !id.empty() ? row_of.find(without_leading_zeros(id)) : row_of.end();
      if (shortened == row_of.end()) continue;
      throw InputError(describe(
          {id, subjects_.file, subjects_.lines[shortened->second],
           fmt::format("its ID is given as {}, as when a spreadsheet drops leading zeros; save that column as text",
                       io::excerpt(shortened->first))}));
    }
    if (!rows_.empty() && std::ranges::max(rows_) < 0) {
      throw InputError(
          fmt::format("{} has a row for none of the faces, such as {}", subjects_.file, first_unmatched()));
    }
  }

  const Subjects& subjects_;
  const Population& population_;
  const ReadOptions& options_;
  std::vector<Index> rows_;  ///< Each face's, or -1
};

std::optional<bool> verdict(std::string_view field) {
  constexpr std::array<std::string_view, 6> passes = {"pass", "passed", "yes", "y", "true", "1"};
  constexpr std::array<std::string_view, 6> failures = {"fail", "failed", "no", "n", "false", "0"};
  const std::optional<double> number = io::parse_number(field, '.');
  const std::string word = number ? fmt::format("{}", *number) : io::lower_case(field);
  if (std::ranges::contains(passes, word)) return true;
  return std::ranges::contains(failures, word) ? std::optional(false) : std::nullopt;
}

std::vector<std::optional<bool>> read_fit_tests(const SurveyReader& reader, const SurveyColumns& columns) {
  const std::size_t column = reader.column(columns.fit_test);
  if (!columns.pass_mark)
    return reader.values<bool>(column, "a pass or a fail; for fit factors, give --pass-mark", verdict);
  std::vector<std::optional<bool>> passed;
  for (const std::optional<double> factor : reader.amounts(column))
    passed.push_back(factor.transform([&](double value) { return value >= *columns.pass_mark; }));
  return passed;
}

std::vector<std::size_t> columns_to_group_by(const SurveyReader& reader, const Subjects& subjects,
                                             const SurveyColumns& columns) {
  const std::array<std::string, 5> passed_over = {"", "face", "exclude", io::column_name(columns.weights),
                                                  io::column_name(columns.fit_test)};
  std::vector<std::size_t> chosen;
  chosen.reserve(columns.by.size());
  for (const std::string& name : columns.by) chosen.push_back(reader.column(name));
  if (!chosen.empty()) return chosen;
  for (std::size_t column = 0; column < subjects.columns.size(); ++column) {
    if (!std::ranges::contains(passed_over, subjects.columns[column])) chosen.push_back(column);
  }
  return chosen;
}

void add_groupings(const SurveyReader& reader, const Subjects& subjects, const SurveyColumns& columns, Survey& survey) {
  const bool requested = !columns.by.empty();
  for (const std::size_t column : columns_to_group_by(reader, subjects, columns)) {
    std::optional<Grouping> grouping =
        io::group_by(reader.fields(column), subjects.decimal_mark, requested ? max_requested_groups : max_text_groups);
    if (requested && !grouping) {
      throw InputError(fmt::format("{}: the column {} has over {} values, which is too many to group by", subjects.file,
                                   io::excerpt(subjects.columns[column]), max_requested_groups));
    }
    if (!grouping) {
      if (std::optional<std::string> note = reader.stray_word(column)) survey.notes.push_back(std::move(*note));
    } else if (requested || grouping->values.size() > 1) {
      grouping->column = io::showable(subjects.columns[column]);
      survey.groupings.push_back(std::move(*grouping));
    }
  }
}

}  // namespace

Survey read_survey(const Executor& executor, const std::filesystem::path& file, const Population& population,
                   const SurveyColumns& columns, const ReadOptions& options) {
  if (columns.pass_mark && !std::isfinite(*columns.pass_mark))
    throw OptionError("the pass mark must be a finite number");
  std::vector<std::string> numbers;
  if (!columns.weights.empty()) numbers.push_back(io::column_name(columns.weights));
  if (columns.pass_mark && !columns.fit_test.empty()) numbers.push_back(io::column_name(columns.fit_test));
  const Subjects subjects = io::read_subjects(executor.workers(), file, numbers);
  const SurveyReader reader(subjects, population, options);

  Survey survey{.notes = reader.notes()};
  add_groupings(reader, subjects, columns, survey);
  if (!columns.weights.empty()) survey.weights = reader.weights(reader.column(columns.weights));
  if (!columns.fit_test.empty()) survey.fit_tests = read_fit_tests(reader, columns);
  if (const std::set<std::string> excluded = io::exclusions(subjects); !excluded.empty()) {
    for (const Face& face : population.faces) survey.excluded.push_back(excluded.contains(face.id));
  }
  if (const auto count = std::count(survey.excluded.begin(), survey.excluded.end(), true); count > 0) {
    survey.notes.push_back(fmt::format("{} excludes {} of the faces", subjects.file, count));
  }
  return survey;
}

io::NumberTable io::read_subject_ages(const Executor& executor, const std::filesystem::path& file,
                                      std::span<const std::string> faces, const std::string& age,
                                      const LabelColumn& label, const ReadOptions& options) {
  const Subjects subjects = read_subjects(executor.workers(), file, std::array{column_name(age)});
  Population people;
  for (const std::string& face : faces) people.faces.push_back({face});
  const SurveyReader reader(subjects, people, options);
  const auto usual =
      std::ranges::find_if(label.usual, [&](std::string_view name) { return subjects.find(name).has_value(); });
  NumberTable read{.values = Matrix(0, 1),
                   .label_column = !label.name.empty() || usual == label.usual.end() ? label.name : std::string(*usual),
                   .decimal_mark = subjects.decimal_mark};
  const std::vector<std::string_view> ages = reader.fields(reader.column(age));
  const auto labels =
      read.label_column.empty() ? std::vector<std::string_view>() : reader.fields(reader.column(read.label_column));
  const std::set<std::string> excluded = exclusions(subjects);
  for (std::size_t face = 0; face < faces.size(); ++face) {
    if (excluded.contains(faces[face])) continue;
    const std::optional<double> number = parse_number(ages[face], subjects.decimal_mark);
    if (!number) {
      read.rejected.push_back({faces[face], subjects.file, reader.line(face),
                               reader.line(face) == 0 ? "it has no row, and so no age"
                               : ages[face].empty()
                                   ? "its age is missing"
                                   : fmt::format("its age is {}, which is not a number", excerpt(ages[face]))});
      continue;
    }
    read.values.values.push_back(*number), ++read.values.rows;
    read.ids.push_back(faces[face]);
    read.lines.push_back(reader.line(face));
    if (!labels.empty()) read.labels.emplace_back(labels[face]);
  }
  if (const Index row = find_stray_code(read.values.values, 1, 0); row >= 0)
    throw InputError(
        describe({read.ids[row], subjects.file, read.lines[row], describe_stray_code(age, read.values(row, 0))}));
  return read;
}

}  // namespace facewright
