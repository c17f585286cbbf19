// One face's own plug.
#include <fmt/core.h>

#include "facewright/error.hpp"
#include "host/io/output_folder.hpp"
#include "host/io/staged_file.hpp"
#include "host/io/text.hpp"
#include "host/jobs/json.hpp"
#include "host/jobs/plug_files.hpp"
#include "host/seal/prepared_face.hpp"
#include "host/seal/preparer.hpp"

namespace facewright {
namespace {

/// No input is a plug, so this guards those too.
void refuse_to_replace_other_than_plug(const std::filesystem::path& file) {
  std::error_code error;
  const bool holds_data = std::filesystem::file_size(file, error) > 0 && !error;
  if (holds_data && !jobs::is_plug_file(file)) {
    throw OptionError(fmt::format("{} is not an earlier plug; remove it, or choose another -o", file.string()));
  }
}

/// Leaves the skin empty unless the population is scans.
jobs::Workload read_face_and_skin(const Executor& executor, const FolderJob& job,
                                  const std::optional<std::string>& face, Mesh& skin) {
  if (!io::holds_scans(job.population)) return {jobs::read_traces(executor, job).population, executor};
  const io::ScanFolder folder = io::list_scans(executor.workers(), job.population, job.sealing.template_line);
  const auto keep_skin = [&](const jobs::DrawnScan& scan) { skin = scan.drawing.surface; };
  jobs::DrawnScans drawn = jobs::draw_scans(executor, job, folder, {true, face, keep_skin}, std::nullopt);
  std::vector<std::string> notes;
  if (const std::string doubts = describe_doubts(drawn.reports.back().quality); !doubts.empty()) {
    notes.push_back(fmt::format("the seal line may be off ({}); check it with `facewright seal`", doubts));
  }
  return {std::move(drawn.population), executor, std::move(drawn.reports), notes};
}

jobs::Json frame_json(const FaceFrame& frame) {
  const auto triple = [](Point p) { return jobs::Json::array({p.x, p.y, p.z}); };
  return {
      {"origin", triple(frame.origin)}, {"x", triple(frame.up)}, {"y", triple(frame.right)}, {"z", triple(frame.out)}};
}

}  // namespace

PlugOutcome run_plug(const FolderJob& job, const std::optional<std::string>& face,
                     const PreparationOptions& preparation, const PlugSettings& settings) {
  Stopwatch stopwatch;
  validate(preparation);
  const PlugOptions options = jobs::load_plug_options(settings, job.reading);
  if (io::lower_case(job.output.extension().string()) != ".stl") {
    throw OptionError(fmt::format("a plug's file must end in .stl, unlike {}", job.output.string()));
  }
  PlugOutcome outcome;
  outcome.stl = job.output;
  outcome.dxf = std::filesystem::path(job.output).replace_extension(".dxf");
  for (const auto& file : {outcome.stl, outcome.dxf}) refuse_to_replace_other_than_plug(file);
  const io::StagedFile stl(outcome.stl), dxf(outcome.dxf);

  ExecutorOptions on_host = job.execution;
  on_host.device = Device::cpu;
  Mesh skin;
  const jobs::Workload work = read_face_and_skin(Executor(on_host), job, face, skin);
  const Population& population = work.population;
  const Face& chosen = population.faces[find_face(population, face)];
  outcome.face = chosen.id;
  stopwatch.lap("reading");

  const auto no_plug = [&](const Error& error) {
    return describe(rejection(population, chosen, fmt::format("no plug: {}", error.what())));
  };
  try {
    const auto seal = population.seal(chosen), delineators = population.delineators(chosen);
    const SealArea traced{{seal.begin(), seal.end()}, {delineators.begin(), delineators.end()}};
    const PlugFace prepared = prepare_plug_face(work.executor, traced, std::move(skin), preparation);
    outcome.plug = make_plug(work.executor, prepared.area, prepared.skin, options);
    outcome.frame = prepared.frame;
  } catch (const InputError& error) {
    throw InputError(no_plug(error));
  } catch (const OptionError& error) {
    throw OptionError(no_plug(error));
  }
  stopwatch.lap("plugs");
  work.executor.report({});
  jobs::write_plug(outcome.plug, stl.create(), dxf.create());
  for (const io::StagedFile* file : {&dxf, &stl}) file->commit();
  stopwatch.lap("writing");

  outcome.notes = notes_on(work);
  if (!face && !population.rejected.empty()) {
    outcome.notes.push_back("the first usable face was taken; set aside: " + describe(population.rejected.front()));
  }
  jobs::Json used = jobs::plug_options_json(settings);
  used.update({{"orient", name(preparation.orientation)}, {"mirror", preparation.mirror}});
  const jobs::Json figures = {{"job", "plug"},
                              {"faces", 1},
                              {"face", chosen.id},
                              {"stl", outcome.stl.string()},
                              {"dxf", outcome.dxf.string()},
                              {"frame", frame_json(outcome.frame)},
                              {"options", used}};
  outcome.summary =
      io::json_text(summary_json(work, outcome.notes, stopwatch,
                                 {figures, jobs::plug_figures_json(outcome.plug.figures), jobs::source_json(job)}));
  return outcome;
}

}  // namespace facewright
