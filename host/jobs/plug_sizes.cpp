#include "host/jobs/plug_sizes.hpp"

#include <fmt/format.h>

#include <algorithm>
#include <charconv>
#include <mutex>

#include "facewright/error.hpp"
#include "host/io/text.hpp"
#include "host/jobs/json.hpp"
#include "host/jobs/plug_files.hpp"
#include "host/jobs/seal_template.hpp"

namespace facewright::jobs {
namespace {

std::string size_plug_name(Index number, std::string_view extension) {
  return fmt::format("plugs/size-{}{}", number, extension);
}

/// How many sizes there will be is not yet known, so every name that a size could take must be free.
void require_free_plug_names(const std::filesystem::path& output, const io::OutputFolder& folder) {
  const std::filesystem::path first = size_plug_name(1, ".stl");
  folder.require_free(first);
  std::error_code absent;
  for (const auto& entry : std::filesystem::directory_iterator(output / first.parent_path(), absent)) {
    const std::string name = first.parent_path() / entry.path().filename();
    Index number = 0;
    if (std::from_chars(name.data() + (name.find('-') + 1), name.data() + name.size(), number).ec != std::errc())
      continue;
    if (name == size_plug_name(number, ".stl") || name == size_plug_name(number, ".dxf")) folder.require_free(name);
  }
}

/// Only lines are kept while scans stream past, so a representative's scan is read again.
class RepresentativeSkins {
 public:
  RepresentativeSkins(const Executor& executor, const FolderJob& job)
      : reading_(job.reading),
        folder_(io::list_scans(executor.workers(), job.population, job.sealing.template_line)),
        sealing_(load_seal_options(executor, job, folder_)) {}

  Mesh warped_onto(const Executor& executor, const Size& size, const PreparationOptions& preparation) const {
    const auto files = std::ranges::find(folder_.scans, size.representative, &io::ScanFiles::id);
    if (files == folder_.scans.end()) {
      throw InputError(fmt::format("the scan of {} has gone", io::excerpt(size.representative)));
    }
    const io::Scan scan = io::read_scan(executor, *files, reading_);
    SealDrawing drawing = draw_seal(executor, scan.file.mesh, scan.landmarks, sealing_);
    return warp_skin(executor, drawing.area, std::move(drawing.surface), size.prototype, preparation);
  }

 private:
  ReadOptions reading_;
  io::ScanFolder folder_;
  SealOptions sealing_;
};

/// One for each reason, since sizes often share theirs.
std::vector<std::string> notes_on_missing_plugs(std::span<const SizePlug> plugs) {
  std::vector<std::string> notes;
  for (const SizePlug& plug : plugs) {
    if (plug.figures || &plug != &*std::ranges::find(plugs, plug.reason, &SizePlug::reason)) continue;
    std::vector<std::size_t> numbers;
    for (std::size_t k = 0; k < plugs.size(); ++k) {
      if (plugs[k].reason == plug.reason) numbers.push_back(k + 1);
    }
    notes.push_back(
        fmt::format("no plug for size{} {}: {}", numbers.size() > 1 ? "s" : "", fmt::join(numbers, ", "), plug.reason));
  }
  return notes;
}

Json size_plugs_json(std::span<const SizePlug> plugs) {
  Json entries = Json::array();
  for (Index number = 1; const SizePlug& plug : plugs) {
    Json entry = {{"size", number}};
    if (plug.figures) {
      entry.update({{"stl", size_plug_name(number, ".stl")}, {"dxf", size_plug_name(number, ".dxf")}});
      entry.update(plug_figures_json(*plug.figures));
    } else {
      entry["reason"] = plug.reason;
    }
    entries.push_back(entry);
    ++number;
  }
  return entries;
}

}  // namespace

SizePlugs::SizePlugs(const FolderJob& job, const std::optional<PlugSettings>& settings, io::OutputFolder& folder)
    : job_(job), settings_(settings), folder_(folder) {
  if (!settings) return;
  options_ = load_plug_options(*settings, job.reading);
  require_free_plug_names(job.output, folder);
}

Json SizePlugs::write(const Workload& work, const PreparationOptions& preparation, SizeOutcome& outcome) const {
  if (!settings_) return Json::object();
  const std::vector<Size>& sizes = outcome.sizing.sizes;
  work.executor.report({"making plugs", 0, std::ssize(sizes)});
  const Executor one_thread = work.executor.one_thread();
  std::optional<RepresentativeSkins> skins;
  std::mutex finding_skins;
  const auto skin_of = [&](const Size& size) -> Mesh {
    if (work.scans.empty()) return {};
    if (const std::scoped_lock lock(finding_skins); !skins) skins.emplace(one_thread, job_);
    return skins->warped_onto(one_thread, size, preparation);
  };

  std::vector<Plug> plugs(sizes.size());
  outcome.plugs.resize(sizes.size());
  work.executor.workers().for_each(std::ssize(sizes), [&](Index k) {
    one_thread.report({});
    try {
      plugs[k] = make_plug(one_thread, sizes[k].prototype, skin_of(sizes[k]), options_);
      outcome.plugs[k].figures = plugs[k].figures;
    } catch (const InputError& error) {
      outcome.plugs[k].reason = error.what();
    } catch (const OptionError& error) {
      outcome.plugs[k].reason = error.what();
    }
  });
  for (Index k = 0; k < std::ssize(sizes); ++k) {
    if (!outcome.plugs[k].figures) continue;
    io::OutputFile stl = folder_.add(size_plug_name(k + 1, ".stl"));
    write_plug(plugs[k], std::move(stl), folder_.add(size_plug_name(k + 1, ".dxf")));
  }

  outcome.notes.append_range(notes_on_missing_plugs(outcome.plugs));
  return {{"plugs", size_plugs_json(outcome.plugs)}, {"options", plug_options_json(*settings_)}};
}

}  // namespace facewright::jobs
