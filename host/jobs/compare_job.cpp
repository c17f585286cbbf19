// Compares two forms, or two samples of them.
#include <fmt/core.h>

#include "facewright/error.hpp"
#include "host/io/element_table.hpp"
#include "host/io/rejection_table.hpp"
#include "host/io/text.hpp"
#include "host/jobs/comparison_tables.hpp"
#include "host/jobs/json.hpp"
#include "host/jobs/reports.hpp"
#include "host/jobs/sample_pair.hpp"
#include "host/report/comparison_page.hpp"

namespace facewright {
namespace jobs {
namespace {

Json form_difference_json(const CompareOutcome& outcome) {
  constexpr Index most_named = 5;
  const FormDifference& difference = outcome.comparison.edma->difference;
  const auto first = std::span(difference.influences).first(std::min(std::ssize(difference.influences), most_named));
  return {{"t", difference.t},
          {"size_ratio", difference.size_ratio},
          {"most_influential",
           array_of(first, [&](const LandmarkInfluence& each) { return outcome.labels[each.landmark]; })}};
}

Json scaling_analysis_json(const ScalingAnalysis& fesa, int dimensions) {
  const auto cut = [=](const std::array<double, 3>& values) {
    return Json(std::vector(values.begin(), values.begin() + dimensions));
  };
  double greatest = -HUGE_VAL, least = HUGE_VAL;
  for (const ElementStrain& strain : fesa.strains) {
    greatest = std::max(greatest, strain.principal[0]);
    least = std::min(least, strain.principal[dimensions - 1]);
  }
  return {{"elements", fesa.strains.size()},
          {"principal_strains", cut(fesa.overall.principal)},
          {"principal_directions", array_of(std::span(fesa.overall.directions).first(dimensions), cut)},
          {"greatest_strain", greatest},
          {"least_strain", least}};
}

Json comparison_json(const CompareOutcome& outcome) {
  const FormComparison& found = outcome.comparison;
  Json json = {{"faces", found.forms_a + found.forms_b},
               {"rejected", outcome.rejected.size()},
               {"forms_a", found.forms_a},
               {"forms_b", found.forms_b},
               {"landmarks", found.landmarks},
               {"dimensions", found.dimensions},
               {"centroid_size_a", found.size_a},
               {"centroid_size_b", found.size_b},
               {"sum_of_squares", found.sum_of_squares},
               {"rms", found.rms},
               {"shape_distance", found.shape_distance}};
  if (found.procrustes)
    json.update({{"spread_a", found.procrustes->spread_a}, {"spread_b", found.procrustes->spread_b}});
  if (found.edma) json.update(form_difference_json(outcome));
  if (found.fesa) json.update(scaling_analysis_json(*found.fesa, found.dimensions));
  if (found.tps) {
    const Matrix& affine = found.tps->shifts.affine;
    json["bending_energy"] = found.tps->shifts.bending_energy;
    for (Index row = 0; row < affine.rows; ++row)
      json["affine"].push_back(std::vector(affine.row(row).begin(), affine.row(row).end()));
  }
  return json;
}

Json comparison_options_json(const FolderJob& job, const std::filesystem::path& b, const CompareSettings& settings) {
  Json options = {{"method", name(settings.options.method)}, {"scale", settings.options.scale},
                  {"units", name(job.reading.units)},        {"missing", job.reading.missing},
                  {"form", settings.a.form_columns},         {"where_a", settings.a.conditions},
                  {"where_b", settings.b.conditions}};
  if (settings.b.form_columns != settings.a.form_columns) options["form_b"] = settings.b.form_columns;
  if (!settings.a.label_column.empty()) options["label_a"] = settings.a.label_column;
  if (!settings.b.label_column.empty()) options["label_b"] = settings.b.label_column;
  if (!settings.element_table.empty()) options["elements"] = settings.element_table.string();
  return {{"a", job.population.string()}, {"b", b.string()}, {"options", options}};
}

void note_unused_landmarks(const ScalingAnalysis& fesa, std::span<const std::string> labels,
                           std::vector<std::string>& notes) {
  const auto is_unused = [](const Strain& strain) { return std::isnan(strain.principal[0]); };
  const auto first = std::ranges::find_if(fesa.at_landmarks, is_unused);
  if (first == fesa.at_landmarks.end()) return;
  notes.push_back(fmt::format(
      "{} of the landmarks, such as {}, are in no element and have no strain; Delaunay's elements "
      "leave out one that coincides with another on A",
      std::ranges::count_if(fesa.at_landmarks, is_unused), io::excerpt(labels[first - fesa.at_landmarks.begin()])));
}

void add_comparison_notes(const FormComparison& found, std::span<const std::string> labels,
                          std::vector<std::string>& notes) {
  if (!found.converged)
    notes.emplace_back("a sample's mean was still moving after 1,000 rounds; its forms have little in common");
  if (found.mirror_fits_better && !found.edma)
    notes.emplace_back(
        "B's mirror image would fit A far better than B does; an axis, or right and left, may be reversed");
  if (found.edma) {
    const auto undefined =
        std::ranges::count_if(found.edma->difference.ratios, [](double ratio) { return std::isnan(ratio); });
    if (undefined > 0)
      notes.push_back(fmt::format("{} of the pairs of landmarks coincide, and have no ratio", undefined));
  }
  if (!found.fesa) return;
  note_unused_landmarks(*found.fesa, labels, notes);
  constexpr double thin = 0.02;
  const auto& strains = found.fesa->strains;
  if (const auto count =
          std::ranges::count_if(strains, [](const ElementStrain& each) { return each.volume_ratio < 0; });
      count > 0)
    notes.push_back(fmt::format("{} of the elements are inside out on B, which their strains do not show", count));
  if (const auto count = std::ranges::count_if(strains, [](const ElementStrain& each) { return each.quality < thin; });
      count > 0)
    notes.push_back(fmt::format("{} of the elements are thin (quality under {}), and magnify errors in their landmarks",
                                count, thin));
}

}  // namespace
}  // namespace jobs

CompareOutcome run_compare(const FolderJob& job, const std::filesystem::path& b, const CompareSettings& settings) {
  Stopwatch stopwatch;
  CompareOptions options = settings.options;
  const auto files = jobs::comparison_tables(options.method);
  std::vector<std::string> names = names_of(files);
  names.emplace_back("rejected.csv");
  std::optional<io::OutputFolder> folder;
  if (!job.output.empty()) {
    folder.emplace(job.output, io::Manifest{"compare", jobs::with_report(names)}, job.population);
    for (const std::filesystem::path& input : {b, settings.element_table}) folder->protect(input);
  }

  const jobs::Workload work{{}, Executor(job.execution)};
  jobs::SamplePair pair = jobs::read_sample_pair(work.executor, job, b, settings);
  if (!settings.element_table.empty())
    options.elements = io::read_element_table(settings.element_table, pair.a.labels, pair.a.dimensions);
  stopwatch.lap("reading");

  CompareOutcome outcome;
  try {
    outcome.comparison = compare_forms(work.executor, jobs::forms_of(pair.a), jobs::forms_of(pair.b), options);
  } catch (const InputError& error) {
    throw InputError(fmt::format("{} against {}: {}", job.population.string(), b.string(), error.what()));
  }
  outcome.labels = std::move(pair.a.labels);
  outcome.ids_a = std::move(pair.a.ids);
  outcome.ids_b = std::move(pair.b.ids);
  outcome.rejected = std::move(pair.rejected);
  outcome.notes = notes_on(work);
  outcome.notes.append_range(pair.notes);
  jobs::add_comparison_notes(outcome.comparison, outcome.labels, outcome.notes);
  stopwatch.lap("comparing");

  if (folder) {
    for (const auto& [name, write] : files) write(work, outcome, folder->create(name));
    io::write_rejection_table(work.executor, folder->create(names.back()), outcome.rejected);
    stopwatch.lap("writing");
    const auto title = [](const std::filesystem::path& path, const FormSelection& selection) {
      std::string text = (path.has_filename() ? path : path.parent_path()).filename().string();
      for (const std::string& condition : selection.conditions) text += ", " + condition;
      return text;
    };
    jobs::write_page(*folder, report::comparison_page(
                                  {outcome, title(job.population, settings.a), title(b, settings.b), options.scale},
                                  jobs::facts_of(outcome, false)));
    stopwatch.lap("report");
  }
  jobs::Json summary = summary_json(work, outcome.notes, stopwatch,
                                    {jobs::comparison_json(outcome), jobs::comparison_options_json(job, b, settings)});
  outcome.summary = folder ? folder->commit(std::move(summary)) : io::json_text(summary);
  return outcome;
}

}  // namespace facewright
