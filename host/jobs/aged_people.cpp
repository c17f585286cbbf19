#include "host/jobs/aged_people.hpp"

#include <fmt/core.h>

#include "facewright/error.hpp"
#include "host/io/grouping.hpp"
#include "host/io/subject_ages.hpp"
#include "host/io/subjects.hpp"
#include "host/io/text.hpp"
#include "host/jobs/saved_model.hpp"
#include "host/model/reference.hpp"

namespace facewright::jobs {
namespace {

class PeopleGatherer {
 public:
  explicit PeopleGatherer(Index columns) { people_.sample.values = Matrix(0, columns); }

  /// The table's first column is the age.
  void add(const io::NumberTable& table, const std::filesystem::path& file,
           const std::function<std::span<const double>(Index)>& values_of) {
    GrowthSample& sample = people_.sample;
    if (!people_.ids.empty() && table.label_column.empty() != column_.empty())
      throw InputError(
          fmt::format("{} and the table before it do not both have a column of groups; give --by", file.string()));
    column_ = table.label_column, decimal_mark_ = table.decimal_mark;
    people_.rejected.append_range(table.rejected);
    for (Index row = 0; row < table.values.rows; ++row) {
      Rejection place{table.ids[row], file.string(), table.lines[row]};
      const double age = table.values(row, 0);
      if (age < 0) place.reason = fmt::format("its age is {}, which is below 0", age);
      if (!column_.empty() && table.labels[row].empty())
        place.reason = fmt::format("its {} is missing", io::showable(column_));
      if (!place.reason.empty()) {
        people_.rejected.push_back(std::move(place));
        continue;
      }
      people_.ids.push_back(place.face);
      people_.places.push_back(std::move(place));
      sample.ages.push_back(age);
      sample.values.values.append_range(values_of(row)), ++sample.values.rows;
      if (!column_.empty()) labels_.push_back(table.labels[row]);
    }
    if (sample.values.rows > max_growth_people)
      throw InputError(fmt::format("{} brings the people to over {}", file.string(), max_growth_people));
  }

  AgedPeople finish() && {
    if (people_.ids.empty()) model::refuse_scans("nobody has an age that can be used", people_.rejected);
    if (column_.empty()) return std::move(people_);
    std::optional<Grouping> grouping = io::group_by(std::vector<std::string_view>(labels_.begin(), labels_.end()),
                                                    decimal_mark_, max_growth_groups, max_growth_groups);
    if (!grouping)
      throw InputError(fmt::format("{}: the column {} has over {} values, which is too many to group by",
                                   people_.places[0].file, io::excerpt(column_), max_growth_groups));
    people_.sample.grouping = std::move(*grouping);
    people_.sample.grouping.column = io::showable(column_);
    return std::move(people_);
  }

 private:
  AgedPeople people_;
  std::string column_;
  char decimal_mark_ = '.';
  std::vector<std::string> labels_;
};

}  // namespace

io::LabelColumn group_column(const AgeColumns& columns) {
  return columns.by ? io::LabelColumn{*columns.by} : io::LabelColumn{{}, sex_columns};
}

AgedPeople people_of_tables(const Executor& executor, std::span<const std::filesystem::path> tables,
                            std::span<const std::string> columns, const AgeColumns& people,
                            const ReadOptions& reading) {
  std::vector<std::string> numbers = {people.age};
  numbers.append_range(columns);
  PeopleGatherer gatherer(std::ssize(columns));
  for (const std::filesystem::path& file : tables) {
    const io::NumberTable table = io::read_number_table(executor, file, numbers, {}, {}, reading, group_column(people));
    gatherer.add(table, file, [&](Index row) { return table.values.row(row).subspan(1); });
  }
  return std::move(gatherer).finish();
}

AgedPeople people_of_model(const Executor& executor, const ShapeModel& model, const std::filesystem::path& subjects,
                           const AgeColumns& people, const ReadOptions& reading) {
  const io::NumberTable table =
      io::read_subject_ages(executor, subjects, model.faces, people.age, group_column(people), reading);
  std::vector<Index> faces(table.ids.size());
  auto face = model.faces.begin();
  for (std::size_t row = 0; row < faces.size(); ++row)
    faces[row] = (face = std::find(face, model.faces.end(), table.ids[row])) - model.faces.begin();
  PeopleGatherer gatherer(model.scores.columns);
  gatherer.add(table, subjects, [&](Index row) { return model.scores.row(faces[row]); });
  return std::move(gatherer).finish();
}

std::filesystem::path subjects_of_model(const std::filesystem::path& saved, const std::filesystem::path& given,
                                        std::string_view option) {
  if (!given.empty()) return given;
  const std::filesystem::path folder = model_file(saved).parent_path();
  std::filesystem::path kept = io::find_subjects_table(folder.empty() ? "." : folder);
  if (kept.empty())
    throw OptionError(fmt::format("no ages were kept with {}; give {} a table with the columns face and age",
                                  saved.string(), option));
  return kept;
}

}  // namespace facewright::jobs
