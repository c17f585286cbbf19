#include "host/jobs/reports.hpp"

#include <algorithm>

#include "host/report/inspection_page.hpp"
#include "host/report/sizing_page.hpp"

namespace facewright::jobs {
namespace {

constexpr std::string_view report_name = "report.html";

/// A few dozen faces, evenly spread, give a steady variogram.
PooledVariograms variograms_of(const Workload& work, const Sizing& sizing) {
  constexpr Index most_faces = 36;
  const Index all = std::ssize(sizing.faces), count = std::min(all, most_faces);
  std::vector<Index> faces;
  for (Index i = 0; i < count; ++i) {
    if (const SizedFace& face = sizing.faces[i * all / count]; !face.outlier) faces.push_back(face.face);
  }
  return pool_variograms(work.executor, work.population, faces, sizing.options.preparation);
}

report::SizingReport report_on(const Workload& work, const Sizing& sizing, const Outcome& outcome) {
  return {sizing, work.population, facts_of(outcome, is_simulated(work.population)), work.survey.weights,
          variograms_of(work, sizing)};
}

report::Html about_plugs(std::span<const SizePlug> plugs) {
  const auto is_made = [](const SizePlug& plug) { return plug.figures.has_value(); };
  const auto first = std::ranges::find_if(plugs, is_made);
  if (first == plugs.end()) return {};
  const double scale = first->figures->scale;
  return report::html(
      "<b>Plugs.</b> The mould for size N is <code>plugs/size-N.stl</code>, in mm and {}. Its seal curves are in "
      "<code>plugs/size-N.dxf</code>.{}",
      scale == 1 ? "at true size" : fmt::format("enlarged {:.4g} times to allow for shrinkage", scale),
      std::ranges::all_of(plugs, is_made) ? "" : " Some sizes have none; the notes say why.");
}

}  // namespace

void write_page(const io::OutputFolder& folder, std::string_view page) {
  io::OutputFile file = folder.create(report_name);
  file.write(page);
  file.close();
}

report::RunFacts facts_of(const Outcome& outcome, bool simulated) {
  return {fmt::format("Facewright {}", version()), simulated ? "These faces" : "", outcome.notes};
}

std::vector<std::string> with_report(std::vector<std::string> files) {
  files.emplace_back(report_name);
  return files;
}

void write_report(const io::OutputFolder& folder, const Workload& work, const SizeOutcome& outcome) {
  report::SizingReport report = report_on(work, outcome.sizing, outcome);
  report.plugs = about_plugs(outcome.plugs);
  write_page(folder, sizing_page(report));
}

void write_report(const io::OutputFolder& folder, const Workload& work, const AssignOutcome& outcome) {
  report::SizingReport report = report_on(work, outcome.sizing, outcome);
  if (report.run.simulated.empty() && is_simulated(outcome.sizing.sizes[0].representative))
    report.run.simulated = "The faces behind these sizes";
  report.ranking = &outcome.ranking;
  report.library = &outcome.library;
  write_page(folder, sizing_page(report));
}

void write_report(const io::OutputFolder& folder, const Workload& work, const InspectOutcome& outcome) {
  const Face& face = *std::ranges::find(work.population.faces, outcome.inspection.face, &Face::id);
  write_page(folder, report::inspection_page({outcome.inspection, work.population.seal(face), outcome.surface,
                                              outcome.rejected, facts_of(outcome, is_simulated(face.id))}));
}

}  // namespace facewright::jobs
