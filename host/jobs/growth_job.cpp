// Growth trajectories of a model's scores, or of a table's columns.
#include <fmt/core.h>

#include "facewright/error.hpp"
#include "host/io/cad_writers.hpp"
#include "host/io/csv_writer.hpp"
#include "host/io/rejection_table.hpp"
#include "host/io/text.hpp"
#include "host/jobs/aged_people.hpp"
#include "host/jobs/model_files.hpp"
#include "host/jobs/reports.hpp"
#include "host/report/model_pages.hpp"
#include "kernels/core/require.hpp"

namespace facewright {
namespace jobs {
namespace {

bool names_a_model(const std::filesystem::path& path) {
  std::error_code error;
  return std::filesystem::is_directory(path, error) || io::lower_case(path.extension().string()) == ".npz";
}

class GrowthTables {
 public:
  GrowthTables(const Executor& executor, const GrowthOutcome& outcome, const io::OutputFolder& folder)
      : executor_(executor), outcome_(outcome), growth_(outcome.growth), folder_(folder) {}

  void write(const ShapeModel* model) const {
    write_by_point("trajectories.csv", "group,age,t" + columns(""),
                   [](io::CsvText& csv, const std::string& group, const TrajectoryPoint& point) {
                     csv.row(group, point.age, point.t, point.values);
                   });
    write_by_point("regions.csv", "group,age,t,effective_count,radius,r12,r13,r23" + columns("se_"),
                   [](io::CsvText& csv, const std::string& group, const TrajectoryPoint& point) {
                     std::vector<double> figures = {point.radius};
                     figures.append_range(point.correlations);
                     figures.append_range(point.errors);
                     if (point.errors.empty()) figures.assign(figures.size() + point.values.size(), NAN);
                     csv.row(group, point.age, point.t, point.effective, figures);
                   });
    write_by_group(
        "widths.csv", "group,kernel,width,age,t" + columns(""), [](io::CsvText& csv, const Trajectory& trajectory) {
          for (const auto& [smoothness, means] : trajectory.paths) {
            for (const AgeMean& mean : means)
              csv.row(trajectory.group, name(smoothness.kernel), smoothness.width, mean.age, mean.t, mean.values);
          }
        });
    write_distances(model);
    io::write_csv(executor_, folder_.create("cross_validation.csv"), "width,rms_error", std::ssize(growth_.trials),
                  [&](Index row, io::CsvText& csv) { csv.row(growth_.trials[row].width, growth_.trials[row].error); });
    io::write_rejection_table(executor_, folder_.create("rejected.csv"), outcome_.rejected);
  }

 private:
  std::string columns(std::string_view prefix) const {
    std::string header;
    for (const std::string& column : outcome_.columns)
      header += "," + io::csv_field(fmt::format("{}{}", prefix, column));
    return header;
  }

  /// Ages that were asked for are the only ones listed.
  bool lists(bool is_marked) const { return is_marked || growth_.options.ages.empty(); }

  void write_by_group(std::string_view file, const std::string& header,
                      const std::function<void(io::CsvText&, const Trajectory&)>& add) const {
    io::write_csv(executor_, folder_.create(file), header, std::ssize(growth_.trajectories),
                  [&](Index group, io::CsvText& csv) { add(csv, growth_.trajectories[group]); });
  }

  void write_by_point(std::string_view file, const std::string& header,
                      void (*add)(io::CsvText&, const std::string&, const TrajectoryPoint&)) const {
    write_by_group(file, header, [&](io::CsvText& csv, const Trajectory& trajectory) {
      for (const TrajectoryPoint& point : trajectory.points) {
        if (lists(point.is_marked)) add(csv, trajectory.group, point);
      }
    });
  }

  void write_distances(const ShapeModel* model) const {
    const double vertices = model != nullptr ? static_cast<double>(model->mean.size()) : NAN;
    io::write_csv(executor_, folder_.create("distances.csv"), "first,second,age,distance,rms_mm,p_value",
                  std::ssize(growth_.distances), [&](Index pair, io::CsvText& csv) {
                    const GroupDistance& between = growth_.distances[pair];
                    for (const auto& [age, is_marked, distance, p_value] : between.by_age) {
                      if (!lists(is_marked)) continue;
                      csv.row(growth_.trajectories[between.first].group, growth_.trajectories[between.second].group,
                              age, distance, distance / std::sqrt(vertices), p_value.value_or(NAN));
                    }
                  });
  }

  const Executor& executor_;
  const GrowthOutcome& outcome_;
  const Growth& growth_;
  const io::OutputFolder& folder_;
};

void write_faces_by_age(const ShapeModel& model, const Growth& growth, io::OutputFolder& folder) {
  for (const Trajectory& trajectory : growth.trajectories) {
    for (const TrajectoryPoint& point : trajectory.points) {
      if (!point.is_marked) continue;
      io::write_ply(folder.add(mesh_name("faces", fmt::format("{}-{}", trajectory.group, point.age))),
                    model.face(point.values), model.reference.base.triangles,
                    "Facewright: a group's mean face at one age, in mm");
    }
  }
}

/// Returns how many are left.
Index set_aside_groups_with_faults(const AgedPeople& people, GrowthOutcome& outcome) {
  const Grouping& grouping = outcome.sample.grouping;
  Index left = 0;
  for (std::size_t person = 0; person < people.places.size(); ++person) {
    const std::string& fault = outcome.growth.trajectories[grouping.values.empty() ? 0 : grouping.groups[person]].fault;
    left += fault.empty() ? 1 : 0;
    if (!fault.empty()) outcome.rejected.emplace_back(people.places[person]).reason = fault;
  }
  return left;
}

Json growth_json(const FolderJob& job, const GrowthSettings& settings, const GrowthOutcome& outcome, Index people) {
  const Growth& growth = outcome.growth;
  const GrowthOptions& options = growth.options;
  Json json = {{"faces", people},
               {"rejected", outcome.rejected.size()},
               {"input", job.population.string()},
               {"suggested_width", growth.suggested_width}};
  json["groups"] = array_of(growth.trajectories, [](const Trajectory& each) -> Json {
    if (!each.fault.empty()) return {{"group", each.group}, {"count", each.people}, {"fault", each.fault}};
    return {{"group", each.group},
            {"count", each.people},
            {"reach", {each.reach.from, each.reach.to}},
            {"gaps", array_of(each.gaps, [](AgeSpan gap) { return Json::array({gap.from, gap.to}); })},
            {"refused_ages", each.refused}};
  });
  json["differences"] = array_of(growth.distances, [&](const GroupDistance& each) -> Json {
    return {{"first", growth.trajectories[each.first].group},
            {"second", growth.trajectories[each.second].group},
            {"p_value", each.p_value.value_or(NAN)}};
  });
  json["options"] = {{"kernel", name(options.smoothness.kernel)},
                     {"width", options.smoothness.width},
                     {"ages", options.ages},
                     {"resamples", options.resamples},
                     {"permutations", options.permutations},
                     {"seed", options.seed},
                     {"age", settings.people.age},
                     {"by", outcome.sample.grouping.column},
                     {"columns", outcome.columns},
                     {"missing", job.reading.missing}};
  if (!job.subjects.empty()) json["options"]["subjects"] = job.subjects.string();
  return json;
}

}  // namespace
}  // namespace jobs

GrowthOutcome run_growth(const FolderJob& job, const GrowthSettings& settings) {
  using namespace jobs;
  Stopwatch stopwatch;
  validate(settings.options);
  const bool is_model = names_a_model(job.population);
  if (!is_model) io::InputFile{job.population};
  if (is_model && (!settings.columns.empty() || !settings.more_tables.empty()))
    throw OptionError("a model takes no --columns, and no further table");
  if (!is_model && settings.columns.empty()) throw OptionError("a table needs --columns, to name what grows");
  if (!is_model && !job.subjects.empty()) throw OptionError("--subjects is for a model; a table holds its own ages");
  require_between("the number of columns", std::ssize(settings.columns), 0, max_growth_columns);
  std::vector<std::filesystem::path> tables = {is_model ? subjects_of_model(job.population, job.subjects, "--subjects")
                                                        : job.population};
  tables.append_range(settings.more_tables);
  io::OutputFolder folder(job.output,
                          {"growth", with_report({"trajectories.csv", "regions.csv", "distances.csv", "widths.csv",
                                                  "cross_validation.csv", "rejected.csv"})},
                          job.population);
  for (const std::filesystem::path& table : tables) folder.protect(table);

  const std::string by = io::column_name(settings.people.by.value_or(""));
  if (is_model && job.subjects.empty() && !by.empty() && !std::ranges::contains(sex_columns, by))
    throw OptionError(fmt::format("a model keeps only age and sex; to group by {}, give --subjects", io::excerpt(by)));

  const Workload work{{}, Executor(job.execution)};
  const std::optional<ShapeModel> model = is_model ? std::optional(read_model(job.population)) : std::nullopt;
  const ShapeModel* const shapes = model ? &*model : nullptr;
  AgedPeople people = model ? people_of_model(work.executor, *model, tables[0], settings.people, job.reading)
                            : people_of_tables(work.executor, tables, settings.columns, settings.people, job.reading);
  GrowthOutcome outcome{.sample = std::move(people.sample),
                        .ids = std::move(people.ids),
                        .columns = settings.columns,
                        .rejected = std::move(people.rejected)};
  for (Index k = 1; model && k <= model->modes.rows; ++k) outcome.columns.push_back(fmt::format("pc{}", k));
  stopwatch.lap("reading");

  outcome.growth = find_growth(work.executor, outcome.sample, settings.options);
  const Index count = set_aside_groups_with_faults(people, outcome);
  outcome.notes = notes_on(work);
  outcome.notes.append_range(outcome.growth.notes);
  stopwatch.lap(outcome.growth.stages);
  GrowthTables(work.executor, outcome, folder).write(shapes);
  if (model) write_faces_by_age(*model, outcome.growth, folder);
  stopwatch.lap("writing");
  write_page(folder, report::growth_page(work.executor.workers(), outcome, shapes, facts_of(outcome, false)));
  stopwatch.lap("report");
  outcome.summary =
      folder.commit(summary_json(work, outcome.notes, stopwatch, {growth_json(job, settings, outcome, count)}));
  return outcome;
}

}  // namespace facewright
