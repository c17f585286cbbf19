#include "host/io/output_folder.hpp"

#include <fcntl.h>
#include <fmt/core.h>
#include <sys/file.h>

#include <algorithm>
#include <array>
#include <cerrno>
#include <fstream>
#include <nlohmann/json.hpp>
#include <optional>

#include "facewright/error.hpp"

namespace facewright::io {
namespace {

namespace fs = std::filesystem;

/// It leaves first and arrives last, so a folder that has it is whole.
const std::string summary_name = "summary.json";

bool is_present(const fs::path& path) {
  std::error_code ignored;
  return fs::exists(fs::symlink_status(path, ignored));
}

bool is_same_file(const fs::path& a, const fs::path& b) {
  std::error_code ignored;
  return fs::equivalent(a, b, ignored);
}

[[noreturn]] void refuse(const fs::path& path, std::string_view reason) {
  throw OptionError(fmt::format("{} {}; name another output folder", path.string(), reason));
}

}  // namespace

std::optional<Manifest> manifest_of(const fs::path& folder) {
  std::error_code ignored;
  if (!fs::is_regular_file(folder / summary_name, ignored)) return std::nullopt;
  try {
    const auto summary = nlohmann::ordered_json::parse(std::ifstream(folder / summary_name));
    return Manifest{summary.at("job"), summary.at("files")};
  } catch (const nlohmann::json::exception&) {
    return std::nullopt;
  }
}

OutputFolder::OutputFolder(fs::path folder, Manifest manifest, fs::path input)
    : folder_(std::move(folder)),
      staging_(folder_ / ".facewright-staging"),
      incoming_(staging_ / "incoming"),
      outgoing_(staging_ / "outgoing"),
      manifest_(std::move(manifest)),
      input_(std::move(input)) {
  std::error_code error;
  if (folder_.empty()) throw OptionError("the output folder has no name");
  if (fs::exists(folder_, error) && !fs::is_directory(folder_, error)) refuse(folder_, "is a file");
  if (is_same_file(folder_, input_)) refuse(folder_, "holds the input");
  created_folder_ = fs::create_directories(folder_, error);
  if (error) fail_to_write(folder_, error);
  lock();
  clear_staging();  // That of a run which was killed
  find_earlier_results();
  for (const fs::path& part : {incoming_, outgoing_}) {
    fs::create_directories(part, error);
    if (error) fail_to_write(folder_, error);
  }
}

OutputFolder::~OutputFolder() {
  try {
    clear_staging();
  } catch (const std::exception&) {
    return;  // The next run restores what is still in staging
  }
  std::error_code not_empty;
  if (created_folder_) fs::remove(folder_, not_empty);
}

// The system drops the lock when the process ends, however it ends.
void OutputFolder::lock() {
  lock_ = Descriptor(::open(folder_.c_str(), O_RDONLY | O_DIRECTORY | O_CLOEXEC));
  if (!lock_.is_open()) fail_to_write(folder_, last_error());
  if (::flock(lock_.number(), LOCK_EX | LOCK_NB) != 0 && errno == EWOULDBLOCK) {
    throw OutputError(fmt::format("another run is writing to {}; wait, or name another folder", folder_.string()));
  }
}

std::optional<Manifest> OutputFolder::read_manifest(const fs::path& from) const {
  std::optional<Manifest> manifest = manifest_of(from);
  if (manifest) std::erase_if(manifest->files, [&](const std::string& name) { return !stays_inside(name); });
  return manifest;
}

// A summary may have been edited, and a link in place of a subfolder may lead anywhere.
bool OutputFolder::stays_inside(const std::string& name) const {
  const auto is_plain = [](std::string_view part) {
    return !part.empty() && part[0] != '.' && part.find('/') == part.npos && part.find('\0') == part.npos;
  };
  const std::size_t slash = name.find('/');
  if (slash == std::string::npos) return is_plain(name);
  const std::string subfolder = name.substr(0, slash);
  const auto is_real_or_absent = [&](const fs::path& home) {
    std::error_code ignored;
    return !is_present(home / subfolder) || fs::is_directory(fs::symlink_status(home / subfolder, ignored));
  };
  return is_plain(subfolder) && is_plain(name.substr(slash + 1)) &&
         std::ranges::all_of(std::array{folder_, incoming_, outgoing_}, is_real_or_absent);
}

void OutputFolder::find_earlier_results() {
  if (const std::optional<Manifest> earlier = read_manifest(folder_)) {
    if (earlier->job != manifest_.job) refuse(folder_, fmt::format("holds the results of `{}`", earlier->job));
    earlier_results_ = {summary_name};
    std::ranges::copy_if(earlier->files, std::back_inserter(earlier_results_), [&](const std::string& name) {
      std::error_code ignored;
      return fs::is_regular_file(folder_ / name, ignored) && !is_same_file(folder_ / name, input_);
    });
  }
  for (const std::string& name : manifest_.files) require_free(name);
  require_free(summary_name);
}

void OutputFolder::require_free(const std::string& name) const {
  const fs::path target = folder_ / name;
  if (!stays_inside(name)) refuse(target, "would not lie in an ordinary folder of the results");
  if (is_same_file(target, input_)) refuse(target, "is the input, and would be replaced");
  if (is_present(target) && !std::ranges::contains(earlier_results_, name)) {
    refuse(target, "is not a result of an earlier run, and would be replaced");
  }
}

void OutputFolder::protect(const fs::path& input) const {
  if (is_same_file(folder_, input)) refuse(folder_, "holds the input");
  for (const std::string& name : earlier_results_) {
    if (is_same_file(folder_ / name, input)) refuse(input, "is an input, and would be replaced");
  }
}

OutputFile OutputFolder::create(std::string_view name) const {
  std::error_code reported_by_opening;
  fs::create_directory((incoming_ / name).parent_path(), reported_by_opening);
  return {incoming_ / name, folder_ / name};
}

OutputFile OutputFolder::add(const std::string& name) {
  require_free(name);
  manifest_.files.push_back(name);
  return create(name);
}

std::string OutputFolder::commit(nlohmann::ordered_json summary) {
  summary["job"] = manifest_.job;
  summary["files"] = manifest_.files;
  std::string text = json_text(summary);
  for (const std::string& name : manifest_.files) {
    if (!is_present(incoming_ / name)) throw OutputError(fmt::format("{} was not written", name));
  }
  OutputFile file = create(summary_name);
  file.write(text);
  file.close();
  for (const std::string& name : earlier_results_) {
    if (is_present(folder_ / name)) move(name, folder_, outgoing_);
  }
  for (const std::string& name : manifest_.files) move(name, incoming_, folder_);
  move(summary_name, incoming_, folder_);
  return text;
}

// A subfolder comes with its first file, and goes with its last.
void OutputFolder::move(const std::string& name, const fs::path& from, const fs::path& to) const {
  const fs::path subfolder = fs::path(name).parent_path();
  std::error_code error, not_empty;
  if (!subfolder.empty()) fs::create_directory(to / subfolder, error);
  if (!error) fs::rename(from / name, to / name, error);
  if (error) fail_to_write(folder_ / name, error);
  if (!subfolder.empty()) fs::remove(from / subfolder, not_empty);
}

// While the new summary is still in staging, a commit is unfinished. Its moves are made backwards, so that this too
// can be interrupted and repeated.
void OutputFolder::undo_commit() const {
  const std::optional<Manifest> unfinished = read_manifest(incoming_);
  if (!unfinished) return;
  for (const std::string& name : unfinished->files) {
    if (!is_present(incoming_ / name) && is_present(folder_ / name)) move(name, folder_, incoming_);
  }
  if (const std::optional<Manifest> earlier = read_manifest(outgoing_)) {
    for (const std::string& name : earlier->files) {
      if (is_present(outgoing_ / name)) move(name, outgoing_, folder_);
    }
    move(summary_name, outgoing_, folder_);
  }
  move(summary_name, incoming_, outgoing_);
}

void OutputFolder::clear_staging() const {
  undo_commit();
  std::error_code error;
  fs::remove_all(staging_, error);
  if (error) fail_to_write(folder_, error);
}

std::string json_text(const nlohmann::ordered_json& json, int indent) {
  return json.dump(indent, ' ', false, nlohmann::json::error_handler_t::replace) + '\n';
}

}  // namespace facewright::io
