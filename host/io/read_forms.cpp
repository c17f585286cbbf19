#include <fmt/core.h>

#include <algorithm>

#include "facewright/error.hpp"
#include "host/io/form_matcher.hpp"
#include "host/io/landmark_formats.hpp"
#include "host/io/output_folder.hpp"
#include "host/io/population_files.hpp"
#include "host/io/subjects.hpp"
#include "host/io/text.hpp"

namespace facewright {
namespace io {
namespace {

constexpr Index max_tps_sample_bytes = Index{256} << 20;

std::string extension_in_lower_case(const std::filesystem::path& path) { return lower_case(path.extension().string()); }

bool is_tps(const std::filesystem::path& path) { return extension_in_lower_case(path) == ".tps"; }

bool is_form_table(const std::filesystem::path& path) {
  const std::string extension = extension_in_lower_case(path);
  return extension == ".csv" || extension == ".tsv" || extension == ".txt";
}

std::vector<Specimen> specimens_in(const std::filesystem::path& path, const ReadOptions& options) {
  if (!is_tps(path)) return {{read_landmarks(path, options)[0]}};
  const InputFile file(path);
  if (file.size() > max_tps_sample_bytes)
    refuse_file(file, "it is over the limit of 256 MiB for TPS; save it as a table");
  return read_tps_specimens(file, options);
}

/// What one file of a sample holds.
struct FormFile {
  std::filesystem::path path;
  std::vector<FormBlock> blocks;
  FormTableFacts facts;
  bool has_curves = false;

  std::string id() const { return landmark_file_id(path).value_or(path.stem().string()); }

  void read(const Executor& executor, const ReadOptions& options, const FormSelection& selection,
            const std::function<void(FormBlock&)>& sink) {
    if (is_form_table(path)) {
      facts = read_form_table(executor.workers(), path, options, selection, sink);
      return;
    }
    if (!selection.conditions.empty() || !selection.form_columns.empty() || !selection.label_column.empty())
      throw OptionError(fmt::format("{} is not a table, so it has no columns to choose forms by", path.string()));
    const std::vector<Specimen> specimens = specimens_in(path, options);
    for (Index number = 1; const Specimen& specimen : specimens) {
      FormBlock block = block_of(specimen);
      if (specimens.size() > 1 && specimen.set.id.empty()) block.stretches[0].id = std::to_string(number);
      if (is_tps(path) && specimen.scale != 1) block.stretches[0].is_scaled = specimen.scale.has_value();
      has_curves = has_curves || !specimen.set.curves.empty();
      sink(block);
      ++number;
    }
  }

  static FormBlock block_of(const Specimen& specimen) {
    FormBlock block;
    FormStretch stretch{specimen.set.id, specimen.line, 0, specimen.set.dimensions, true, specimen.fault};
    for (const auto& [label, position] : specimen.set.landmarks) {
      if (!stretch.fault.empty()) break;
      if (!position) {
        stretch.fault =
            fmt::format("landmark {} is missing", label.empty() ? std::to_string(stretch.rows + 1) : excerpt(label));
        break;
      }
      block.points.insert(block.points.end(), {position->x, position->y, position->z});
      if (block.names.empty() || block.names.back() != label) block.names.push_back(label);
      block.labels.push_back(static_cast<int>(block.names.size()) - 1);
      ++stretch.rows;
    }
    block.stretches.push_back(std::move(stretch));
    return block;
  }
};

/// What the commands that take any table have written there. Other commands' results may well be landmarks.
std::vector<std::string> analyses_in(const std::filesystem::path& folder) {
  constexpr std::array<std::string_view, 4> analyses = {"compare", "cluster", "krige", "modes"};
  const std::optional<Manifest> manifest = manifest_of(folder);
  return manifest && std::ranges::contains(analyses, manifest->job) ? manifest->files : std::vector<std::string>();
}

/// Files are read a few at a time on every thread. One that cannot be read is a form with a fault.
bool add_form_folder(const Executor& executor, const std::filesystem::path& folder, const ReadOptions& options,
                     const FormSelection& selection, FormMatcher& matcher) {
  constexpr Index files_at_once = 256;
  std::vector<std::filesystem::path> paths = visible_files(folder);
  const std::vector<std::string> results = analyses_in(folder);
  std::erase_if(paths, [&](const auto& path) {
    return is_subjects_table(path) || std::ranges::contains(results, path.filename().string()) ||
           !(landmark_file_id(path) || is_form_table(path));
  });
  if (paths.empty()) throw InputError(fmt::format("{} holds no files of landmarks", folder.string()));

  bool has_curves = false;
  for (Index first = 0; first < std::ssize(paths); first += files_at_once) {
    executor.report({"reading", first, std::ssize(paths)});
    std::vector<FormFile> files(std::min(files_at_once, std::ssize(paths) - first));
    executor.workers().for_each(std::ssize(files), [&](Index i) {
      FormFile& file = files[i];
      file.path = paths[first + i];
      try {
        file.read(executor, options, selection, [&](FormBlock& block) { file.blocks.push_back(std::move(block)); });
      } catch (const InputError& error) {
        file.blocks.assign(1, {});
        file.blocks[0].stretches.push_back({.fault = error.what()});
      }
    });
    for (FormFile& file : files) {
      matcher.start_file(file.path);
      for (FormBlock& block : file.blocks) matcher.add(block);
      matcher.end_file(file.id(), file.facts.guessed_form_column);
      has_curves = has_curves || file.has_curves;
    }
  }
  return has_curves;
}

}  // namespace
}  // namespace io

FormSample read_forms(const Executor& executor, const std::filesystem::path& path, const ReadOptions& options,
                      const FormSelection& selection) {
  io::FormMatcher matcher;
  io::FormFile file{path};
  if (std::error_code ignored; std::filesystem::is_directory(path, ignored)) {
    file.has_curves = io::add_form_folder(executor, path, options, selection, matcher);
  } else {
    const Index size = io::InputFile(path).size();
    Index bytes = 0;
    matcher.start_file(path);
    file.read(executor, options, selection, [&](io::FormBlock& block) {
      executor.report({"reading", bytes += block.bytes, size});
      matcher.add(block);
    });
    matcher.end_file(file.id(), file.facts.guessed_form_column);
  }

  FormSample sample = std::move(matcher).finish(options.units);
  if (sample.ids.empty() && sample.rejected.empty()) {
    throw InputError(fmt::format("{} holds no forms{}", path.string(),
                                 selection.conditions.empty() ? "" : " that meet the conditions"));
  }
  if (sample.ids.empty()) {
    throw InputError((sample.rejected.size() > 1 ? "no form can be used; the first is " : "") +
                     describe(sample.rejected[0], "form"));
  }
  sample.columns = std::move(file.facts.columns);
  if (sample.columns.empty()) sample.fields.clear();
  sample.decimal_mark = file.facts.decimal_mark;
  if (file.has_curves) sample.notes.emplace_back("curves were left out; only landmarks are used");
  return sample;
}

}  // namespace facewright
