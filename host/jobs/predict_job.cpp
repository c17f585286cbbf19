// Holds scans against the normal faces of their ages, and moves them along their groups' trajectories.
#include <fmt/core.h>

#include <map>

#include "facewright/error.hpp"
#include "host/io/cad_writers.hpp"
#include "host/io/csv_writer.hpp"
#include "host/io/rejection_table.hpp"
#include "host/io/subject_ages.hpp"
#include "host/io/subjects.hpp"
#include "host/jobs/aged_people.hpp"
#include "host/jobs/model_files.hpp"
#include "host/jobs/reports.hpp"
#include "host/model/reference.hpp"
#include "host/report/model_pages.hpp"
#include "kernels/core/require.hpp"

namespace facewright {
namespace jobs {
namespace {

/// Each scan's age and group, from the settings or from a table.
io::NumberTable ages_of_scans(const Executor& executor, const FolderJob& job, const PredictSettings& settings,
                              const ScanSet& scans, const Grouping& grouping) {
  const bool needs_group = !grouping.values.empty();
  if (settings.age) {
    if (needs_group && !settings.group)
      throw OptionError(
          fmt::format("with --age, give --group too: the model's faces are divided by {}", grouping.column));
    return {.values = {scans.size(), 1, Array<double>(scans.size(), *settings.age)},
            .ids = scans.faces,
            .labels = std::vector(scans.size(), settings.group.value_or(""))};
  }
  std::error_code error;
  const std::filesystem::path home =
      std::filesystem::is_directory(job.population, error) ? job.population : "." / job.population.parent_path();
  const std::filesystem::path table = job.subjects.empty() ? io::find_subjects_table(home) : job.subjects;
  if (table.empty()) throw OptionError("the scans have no subjects.csv; give --subjects, or --age and --group");
  const bool reads_group = needs_group && !settings.group;
  io::NumberTable read =
      io::read_subject_ages(executor, table, scans.faces, settings.people.age,
                            reads_group ? group_column(settings.people) : io::LabelColumn{}, job.reading);
  if (reads_group && read.label_column.empty())
    throw InputError(fmt::format("{} has no column {}; give --group", table.string(), grouping.column));
  if (!reads_group) read.labels.assign(read.ids.size(), settings.group.value_or(""));
  return read;
}

constexpr std::string_view thin_norm =
    "some normal faces stand on fewer than four people; a larger --width would steady them";

/// Passes over NaN.
void summarise_differences(std::span<const double> differences, std::span<const double> areas, Prediction& person) {
  report::Interval range;
  double squares = 0, area = 0;
  for (std::size_t i = 0; i < differences.size(); ++i) {
    if (std::isnan(differences[i])) continue;
    range.include(differences[i]);
    squares += areas[i] * differences[i] * differences[i], area += areas[i];
  }
  person.rms_difference = std::sqrt(squares / area);
  person.least_difference = range.low, person.greatest_difference = range.high;
}

class Predictor {
 public:
  Predictor(const ShapeModel& model, const GrowthSample& sample, const PredictSettings& settings,
            io::OutputFolder& folder, PredictOutcome& outcome)
      : model_(model),
        norms_(sample, settings.smoothness),
        is_grouped_(!sample.grouping.values.empty()),
        ages_(settings.ages),
        folder_(folder),
        outcome_(outcome) {
    std::ranges::sort(ages_);
    ages_.erase(std::unique(ages_.begin(), ages_.end()), ages_.end());
  }

  /// Those of the scans that have a normal face.
  ScanSet admit(const ScanSet& scans, const io::NumberTable& people) {
    outcome_.rejected = people.rejected;
    ScanSet admitted;
    for (Index row = 0, scan = 0; row < people.values.rows; ++row) {
      while (scans.faces[scan] != people.ids[row]) ++scan;
      try {
        Prediction person{people.ids[row], is_grouped_ ? people.labels[row] : "all", people.values(row, 0)};
        if (person.group.empty()) throw InputError("its group is missing");
        const AgeMean normal = normal_of(person.group, person.age);
        person.effective = normal.effective;
        waiting_.push_back({scan, person, normal.values});
        admitted.faces.push_back(scans.faces[scan]);
        admitted.files.push_back(scans.files[scan]);
      } catch (const InputError& error) {
        outcome_.rejected.push_back(scans.rejection(scan, error.what()));
      }
    }
    if (waiting_.empty())
      model::refuse_scans("none of the scans has a normal face to be held against", outcome_.rejected);
    admitted.read = [this, &scans](const Executor& executor, Index scan) {
      return scans.read(executor, waiting_[scan].scan);
    };
    return admitted;
  }

  void predict(const ProjectedFace& face) {
    constexpr std::size_t most_pictured = 8, most_ages_pictured = 3;
    const std::vector<double>& normal = waiting_[face.scan].normal;
    Prediction& person = outcome_.people.emplace_back(waiting_[face.scan].person);
    const std::span<const Triangle> triangles = model_.reference.base.triangles;
    std::vector<double> differences = signed_differences(model_, face.aligned, model_.face(normal));
    for (std::size_t i = 0; i < face.filled.size(); ++i) differences[i] = face.filled[i] ? NAN : differences[i];
    summarise_differences(differences, model_.reference.areas, person);

    const Array<Point> scanned(std::from_range, face.aligned);
    report::PredictedSitter sitter{{scanned}, {scanned, report::vertex_colours(differences, report::difference_scale)}};
    io::write_ply(folder_.add(mesh_name("differences", person.face)), face.to_scan(face.aligned), triangles,
                  "Facewright: a face against the normal one; blue is -10 mm and red is +10 mm",
                  {"difference_mm", differences, sitter.differences.colours});
    for (const double age : ages_) {
      const std::optional<AgeMean>& target = target_of(person.group, age);
      if (!target) continue;
      const Array<Point> aged = moved_face(model_, face.aligned, normal, target->values);
      io::write_ply(folder_.add(mesh_name("aged", fmt::format("{}-{}", person.face, age))), face.to_scan(aged),
                    triangles, "Facewright: a face moved to another age, in mm");
      person.ages.push_back(age);
      if (sitter.aged.size() < most_ages_pictured) sitter.aged.push_back({aged});
    }
    if (sitters.size() < most_pictured) sitters.push_back(std::move(sitter));
  }

  /// Throws OptionError if ages were asked for, and no admitted scan's group reaches any.
  void require_a_target() {
    bool is_reached = ages_.empty();
    for (const Waiting& each : waiting_) {
      for (const double age : ages_) is_reached |= target_of(each.person.group, age).has_value();
    }
    if (!is_reached) throw OptionError(outcome_.notes.back());
  }

  std::vector<report::PredictedSitter> sitters;

 private:
  struct Waiting {
    Index scan;
    Prediction person;
    std::vector<double> normal;
  };

  /// A mean of two or three people is mostly their own looks.
  AgeMean normal_of(const std::string& group, double age) const {
    constexpr double fewest_people = 4;
    AgeMean mean = norms_.at(group, age);
    if (mean.effective < fewest_people && !std::ranges::contains(outcome_.notes, thin_norm))
      outcome_.notes.emplace_back(thin_norm);
    return mean;
  }

  const std::optional<AgeMean>& target_of(const std::string& group, double age) {
    const auto [target, is_new] = targets_.try_emplace({group, age});
    try {
      if (is_new) target->second = normal_of(group, age);
    } catch (const InputError& error) {
      outcome_.notes.emplace_back(error.what());
    }
    return target->second;
  }

  const ShapeModel& model_;
  GrowthNorms norms_;
  bool is_grouped_;
  std::vector<double> ages_;
  io::OutputFolder& folder_;
  PredictOutcome& outcome_;
  std::vector<Waiting> waiting_;
  std::map<std::pair<std::string, double>, std::optional<AgeMean>> targets_;
};

}  // namespace
}  // namespace jobs

PredictOutcome run_predict(const std::filesystem::path& saved, const FolderJob& job, const PredictSettings& settings) {
  using namespace jobs;
  Stopwatch stopwatch;
  validate(GrowthOptions{settings.smoothness, settings.ages});
  const ShapeModel model = read_model(saved);
  const Executor reader({.device = Device::cpu, .threads = job.execution.threads});
  const AgedPeople norm =
      people_of_model(reader, model, subjects_of_model(saved, settings.model_subjects, "--model-subjects"),
                      settings.people, job.reading);
  const ScanSet scans = open_scans(reader, job.population, job.reading, job.subjects);
  io::OutputFolder folder(job.output,
                          {"predict", with_report({"predictions.csv", "scores.csv", "faces.csv", "rejected.csv"})},
                          job.population);
  const Workload work = model_workload(job.execution, scans.size());
  PredictOutcome outcome{{.notes = notes_on(work)}};
  if (!norm.rejected.empty())
    outcome.notes.push_back(fmt::format("{} of the model's faces have no part in the normal ones; for example, {}",
                                        norm.rejected.size(), describe(norm.rejected[0])));
  Predictor predictor(model, norm.sample, settings, folder, outcome);
  const ScanSet admitted = predictor.admit(scans, ages_of_scans(reader, job, settings, scans, norm.sample.grouping));
  predictor.require_a_target();
  stopwatch.lap("reading");

  const Projection projection =
      project(work.executor, model, admitted, [&](const ProjectedFace& face) { predictor.predict(face); });
  outcome.rejected.append_range(projection.rejected);
  stopwatch.lap("predicting");
  const Json counts = count_faces(projection.faces, projection.figures, outcome.rejected, outcome.notes);
  write_face_tables(work.executor, folder, projection.faces, projection.scores, projection.figures, outcome.rejected);
  io::write_csv(work.executor, folder.create("predictions.csv"),
                "face,group,age,rms_difference_mm,least_difference_mm,greatest_difference_mm,effective_count",
                std::ssize(outcome.people), [&](Index row, io::CsvText& csv) {
                  const Prediction& person = outcome.people[row];
                  csv.row(person.face, person.group, person.age, person.rms_difference, person.least_difference,
                          person.greatest_difference, person.effective);
                });
  write_page(folder, report::prediction_page(work.executor.workers(), model, outcome, predictor.sitters,
                                             facts_of(outcome, false)));
  stopwatch.lap("writing");
  const Json options = {{"kernel", name(settings.smoothness.kernel)},
                        {"width", settings.smoothness.width},
                        {"to", settings.ages},
                        {"by", norm.sample.grouping.column}};
  outcome.summary =
      folder.commit(summary_json(work, outcome.notes, stopwatch,
                                 {counts, {{"model", saved.string()}, {"options", options}}, scans_source_json(job)}));
  return outcome;
}

}  // namespace facewright
