// Builds a model, scores new scans in it, and makes faces from it.
#include <fmt/core.h>

#include "facewright/error.hpp"
#include "host/io/cad_writers.hpp"
#include "host/io/csv_writer.hpp"
#include "host/io/missing_values.hpp"
#include "host/io/spill_file.hpp"
#include "host/io/staged_file.hpp"
#include "host/io/subjects.hpp"
#include "host/io/text.hpp"
#include "host/jobs/aged_people.hpp"
#include "host/jobs/model_files.hpp"
#include "host/jobs/reports.hpp"
#include "host/jobs/saved_model.hpp"
#include "host/report/model_pages.hpp"
#include "kernels/core/require.hpp"

namespace facewright {
namespace jobs {
namespace {

constexpr std::string_view corresponded_title =
    "Facewright: a face in correspondence, in its scan's coordinates and mm";
constexpr std::string_view morph_title = "Facewright morph, in mm";

/// Only ages and sexes are kept with a model, which may be passed on where the rest of the table should not be.
class KeptSubjects {
 public:
  KeptSubjects(const Executor& executor, const FolderJob& job)
      : file_(job.subjects.empty() ? io::find_subjects_table(job.population) : job.subjects) {
    if (file_.empty()) return;
    subjects_ = io::read_subjects(executor.workers(), file_);
    if (!subjects_.find("age") && job.subjects.empty()) file_.clear();
    if (!subjects_.find("age") && !file_.empty()) throw InputError(fmt::format("{} has no column age", subjects_.file));
  }

  bool exist() const { return !file_.empty(); }

  /// Returns those whose ages are known. A fault in the table must not cost the model, and so is only noted.
  GrowthSample keep(const Executor& executor, const io::OutputFolder& folder, const ShapeModel& model,
                    const ReadOptions& reading, std::vector<std::string>& notes) const {
    if (!exist()) return {};
    const std::optional<std::size_t> age = subjects_.find("age"), sex = subjects_.find(sex_columns[0]).or_else([&] {
      return subjects_.find(sex_columns[1]);
    });
    io::write_csv(executor, folder.create("subjects.csv"), sex ? "face,age," + subjects_.columns[*sex] : "face,age",
                  std::ssize(subjects_.faces), [&](Index row, io::CsvText& csv) {
                    if (!age || !std::ranges::binary_search(model.faces, subjects_.faces[row])) return;
                    const auto text = [&](std::size_t column) {
                      const std::string& field = subjects_.field(row, column);
                      return io::is_missing_text(field, subjects_.decimal_mark, reading) ? std::string() : field;
                    };
                    const std::optional<double> number = io::parse_number(text(*age), subjects_.decimal_mark);
                    const std::string years = number ? fmt::format("{}", *number) : text(*age);
                    sex ? csv.row(subjects_.faces[row], years, text(*sex)) : csv.row(subjects_.faces[row], years);
                  });
    try {
      return people_of_model(executor, model, file_, {}, reading).sample;
    } catch (const InputError& error) {
      notes.push_back(fmt::format("the report shows no ages: {}", error.what()));
      return {};
    }
  }

 private:
  std::filesystem::path file_;
  io::Subjects subjects_;
};

/// It may be named by its file as well as by its ID.
std::optional<std::string> base_id(const ScanSet& scans, const std::optional<std::string>& base) {
  if (!base || std::ranges::contains(scans.faces, *base)) return base;
  for (Index scan = 0; scan < scans.size(); ++scan) {
    const std::filesystem::path file = scans.files[scan];
    if (std::error_code error; file.filename() == *base || std::filesystem::equivalent(file, *base, error))
      return scans.faces[scan];
  }
  return base;
}

void write_model_files(const Executor& executor, const io::OutputFolder& folder, const Modelling& modelling) {
  const ShapeModel& model = modelling.model;
  write_model(folder.create(model_file_name), model);
  io::write_ply(folder.create("mean.ply"), model.mean, model.reference.base.triangles,
                "Facewright: a model's mean face, in mm");
  io::write_csv(executor, folder.create("variance.csv"), "mode,variance,share", model.modes.rows,
                [&](Index k, io::CsvText& csv) {
                  csv.row(k + 1, model.variances[k], model.variances[k] / model.total_variance);
                });
  write_face_tables(executor, folder, model.faces, model.scores, modelling.figures, modelling.rejected);
}

Json modelling_json(const Modelling& modelling, const ModelSettings& settings) {
  const ShapeModel& model = modelling.model;
  const ModelOptions& options = settings.options;
  return {{"base", model.reference.base_face},
          {"base_vertices", modelling.base_vertices},
          {"vertices", model.mean.size()},
          {"modes", model.modes.rows},
          {"variance_kept_percent", model.variance_percent()},
          {"options",
           {{"trim", options.reference.trim_distance},
            {"variance", options.variance_percent},
            {"max_modes", options.most_modes},
            {"save_meshes", settings.save_meshes}}}};
}

std::vector<double> morph_scores(const ShapeModel& model, const MorphSettings& settings) {
  if ((settings.scores.empty() ? 0 : 1) + (settings.mode ? 1 : 0) + (settings.face ? 1 : 0) > 1)
    throw OptionError("give scores, a mode or a face, and only one of them");
  if (settings.face) {
    const auto face = std::ranges::find(model.faces, *settings.face);
    if (face == model.faces.end())
      throw OptionError(fmt::format("the model has no face {}", io::excerpt(*settings.face)));
    return {std::from_range, model.scores.row(face - model.faces.begin())};
  }
  if (!settings.mode) return settings.scores;
  require_between("the mode", *settings.mode, 1, model.modes.rows);
  std::vector<double> scores(*settings.mode);
  scores.back() = settings.deviations * std::sqrt(model.variances[*settings.mode - 1]);
  return scores;
}

}  // namespace
}  // namespace jobs

ModelOutcome run_model(const FolderJob& job, const ModelSettings& settings) {
  using namespace jobs;
  Stopwatch stopwatch;
  validate(settings.options);
  const Executor lister({.device = Device::cpu, .threads = job.execution.threads});
  const KeptSubjects subjects(lister, job);
  const ScanSet scans = open_scans(lister, job.population, job.reading, job.subjects);
  std::vector<std::string> names = {
      std::string(model_file_name), "mean.ply", "variance.csv", "scores.csv", "faces.csv", "rejected.csv"};
  if (subjects.exist()) names.emplace_back("subjects.csv");
  io::OutputFolder folder(job.output, {"model", with_report(names)}, job.population);
  if (!job.subjects.empty()) folder.protect(job.subjects);
  for (Index scan = 0; settings.save_meshes && scan < scans.size(); ++scan)
    folder.require_free(mesh_name("meshes", scans.faces[scan]));
  const Workload work = model_workload(job.execution, scans.size());
  stopwatch.lap("listing");

  ModelOptions options = settings.options;
  options.reference.base = base_id(scans, options.reference.base);
  ModelHooks hooks{[&] { return std::make_unique<io::SpillFile>(folder.scratch()); }, settings.correspond_all};
  if (settings.save_meshes) {
    hooks.on_face = [&](const std::string& face, std::span<const Point> vertices, std::span<const Triangle> triangles) {
      io::write_ply(folder.add(mesh_name("meshes", face)), vertices, triangles, corresponded_title);
    };
  }
  ModelOutcome outcome{{}, build_model(work.executor, scans, options, hooks)};
  const Modelling& modelling = outcome.modelling;
  stopwatch.lap(modelling.stages);

  outcome.notes = notes_on(work);
  outcome.notes.append_range(modelling.notes);
  const Json counts = count_faces(modelling.model.faces, modelling.figures, modelling.rejected, outcome.notes);
  write_model_files(work.executor, folder, modelling);
  const GrowthSample aged = subjects.keep(work.executor, folder, modelling.model, job.reading, outcome.notes);
  stopwatch.lap("writing");
  write_page(folder, report::model_page(work.executor.workers(), modelling, aged, facts_of(outcome, false)));
  stopwatch.lap("report");
  outcome.summary = folder.commit(summary_json(work, outcome.notes, stopwatch,
                                               {counts, modelling_json(modelling, settings), scans_source_json(job)}));
  return outcome;
}

ProjectOutcome run_project(const std::filesystem::path& saved, const FolderJob& job, bool save_meshes) {
  using namespace jobs;
  Stopwatch stopwatch;
  const ShapeModel model = read_model(saved);
  const ScanSet scans =
      open_scans(Executor({.device = Device::cpu, .threads = job.execution.threads}), job.population, job.reading);
  io::OutputFolder folder(job.output, {"project", with_report({"scores.csv", "faces.csv", "rejected.csv"})},
                          job.population);
  const Workload work = model_workload(job.execution, scans.size());
  stopwatch.lap("reading");

  std::function<void(const ProjectedFace&)> save;
  if (save_meshes) {
    save = [&](const ProjectedFace& face) {
      const std::vector<double> filled(face.filled.begin(), face.filled.end());
      io::write_ply(folder.add(mesh_name("meshes", scans.faces[face.scan])), face.to_scan(face.aligned),
                    model.reference.base.triangles, corresponded_title,
                    {"filled", filled, report::vertex_colours(filled, {report::Ramp::shading, {1, 0}})});
    };
  }
  ProjectOutcome outcome{{.notes = notes_on(work)}, project(work.executor, model, scans, save)};
  const auto& [faces, scores, figures, rejected] = outcome.projection;
  stopwatch.lap("projecting");
  const Json counts = count_faces(faces, figures, rejected, outcome.notes);
  write_face_tables(work.executor, folder, faces, scores, figures, rejected);
  write_page(folder, report::projection_page(model, outcome.projection, facts_of(outcome, false)));
  stopwatch.lap("writing");
  outcome.summary = folder.commit(
      summary_json(work, outcome.notes, stopwatch,
                   {counts, {{"model", saved.string()}, {"modes", scores.columns}}, scans_source_json(job)}));
  return outcome;
}

Outcome run_morph(const std::filesystem::path& saved, const std::filesystem::path& file,
                  const MorphSettings& settings) {
  using namespace jobs;
  if (io::lower_case(file.extension().string()) != ".ply")
    throw OptionError(fmt::format("{} must end in .ply", file.string()));
  if (std::error_code error;
      std::filesystem::file_size(file, error) > 0 && !error && !io::has_title(io::InputFile(file), morph_title))
    throw OptionError(
        fmt::format("{} is not from an earlier run of morph; remove it, or choose another -o", file.string()));
  const ShapeModel model = read_model(saved);
  const std::vector<double> scores = morph_scores(model, settings);
  const Array<Point> face = model.face(scores);
  const io::StagedFile staged(file);
  io::write_ply(staged.create(), face, model.reference.base.triangles, morph_title);
  staged.commit();
  return {io::json_text({{"version", version()},
                         {"job", "morph"},
                         {"model", saved.string()},
                         {"file", file.string()},
                         {"vertices", face.size()},
                         {"scores", scores}})};
}

}  // namespace facewright
