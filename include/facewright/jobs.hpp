// Whole jobs, from files to files: what the commands of the same names run.
#pragma once

#include <filesystem>
#include <span>
#include <string>
#include <vector>

#include "facewright/assignment.hpp"
#include "facewright/executor.hpp"
#include "facewright/inspection.hpp"
#include "facewright/io.hpp"
#include "facewright/plug.hpp"
#include "facewright/seal.hpp"
#include "facewright/sizing.hpp"
#include "facewright/synthesis.hpp"

namespace facewright {

/// How seal lines are drawn, where the population is scans.
struct SealingOptions {
  SealLine line = SealLine::under_chin;
  /// A line that was drawn on one scan, to take the place of `line`: a file of landmarks, or a population of one face.
  std::filesystem::path template_line;
  /// The mesh that it was drawn on. Empty: the scan of the population whose ID it has, or starts its name with.
  std::filesystem::path template_scan;
  std::optional<SealTemplate> seal_template;  ///< One that is already made, to take the place of those files
};

/// What jobs that read a population and fill a folder share. Results appear in the folder only once all are written,
/// and a failure leaves earlier ones whole.
struct FolderJob {
  std::filesystem::path population;
  std::filesystem::path output;
  ReadOptions reading;
  ExecutorOptions execution;  ///< `expected_faces` is set from the population
  SealingOptions sealing;
  /// For sizing and assigning. Empty: any subjects.csv in the population's folder.
  std::filesystem::path subjects;
  SurveyColumns columns;
};

/// What is left unset is as the system has it.
struct AssignOptions {
  std::optional<double> tolerance, max_gap;
  std::optional<bool> mirror;
  std::filesystem::path library;  ///< The faces of custom plugs that already exist, as a population. Empty: none
  int matches = usual_plug_matches;
};

struct PlugSettings {
  PlugOptions options;
  /// A table of section, x, y and z, in the population's units, to take the place of `options.sections`.
  std::filesystem::path shell_table;
};

/// What every job has to tell.
struct Outcome {
  std::string summary;             ///< JSON; for a job with a folder, the text of summary.json
  std::vector<std::string> notes;  ///< What the user should be told, such as that the faces are simulated
};

struct SizePlug {
  std::optional<PlugFigures> figures;
  std::string reason;  ///< Why the size has no plug
};

struct SizeOutcome : Outcome {
  Population population;
  Sizing sizing;
  std::vector<SizePlug> plugs;  ///< One for each size, if plugs were asked for
};

struct AssignOutcome : Outcome {
  Population population, library;
  Sizing sizing;
  PlugRanking ranking;  ///< Empty unless there is a library
};

struct PlugOutcome : Outcome {
  std::string face;
  Plug plug;
  FaceFrame frame;  ///< See PlugFace
  std::filesystem::path stl, dxf;
};

struct InspectOutcome : Outcome {
  Inspection inspection;
  std::vector<Rejection> rejected;      ///< Faces that could not be read; empty if a face was asked for by name
  std::optional<SurfaceModes> surface;  ///< If a density was asked for
};

struct ModesOutcome : Outcome {
  SurfaceModes surface;
};

enum class ScanFate { drawn, excluded, set_aside };

struct ScanReport {
  std::string face;
  std::string file;
  ScanFate fate = ScanFate::drawn;
  std::string reason;  ///< Why it was set aside
  Index row = -1;      ///< Its place among the population's faces, if it was drawn
  SealQuality quality;
};

struct SealFiles {
  std::filesystem::path lines, quality, rejected, sheet;
};

struct SealOutcome : Outcome {
  Population population;
  std::vector<ScanReport> scans;
  SealFiles files;
};

struct InfoOutcome : Outcome {
  std::string text;  ///< The summary, a line to each of its figures
};

SizeOutcome run_size(const FolderJob& job, const SizingOptions& options = {},
                     const std::optional<PlugSettings>& plugs = PlugSettings{});
/// `saved` is as for read_system. Scans get the line that the system's did.
AssignOutcome run_assign(const std::filesystem::path& saved, const FolderJob& request,
                         const AssignOptions& options = {});
/// With a density, it also finds the modes of the scan's surface within the seal line.
InspectOutcome run_inspect(const FolderJob& job, const InspectionOptions& options = {},
                           const std::optional<DensityOptions>& density = {});

/// Here `job.population` is a table of x, y and z.
ModesOutcome run_modes(const FolderJob& job, const Ranges& ranges, const ModeCount& count = {});

/// Draws on scans, always on the CPU. Here `job.output` is the table of lines, and the other files go beside it.
/// It replaces no table but an earlier one of its own.
SealOutcome run_seal(const FolderJob& job);

/// A plug for one face, or else for the first, always on the CPU. Here `job.output` is the STL file, and the DXF file
/// goes beside it. It replaces no file but an earlier plug.
PlugOutcome run_plug(const FolderJob& job, const std::optional<std::string>& face = {},
                     const PreparationOptions& preparation = {}, const PlugSettings& settings = {});

/// Writes a simulated population, to a digitiser's 0.01 mm. It replaces no file but an earlier one of its own, and
/// always runs on the CPU.
Outcome run_synth(const std::filesystem::path& file, const SynthesisOptions& options = {},
                  const ExecutorOptions& execution = {});

/// Sizes the population that run_synth would write, and keeps it among the results as simulated-faces.csv.
SizeOutcome run_demo(const std::filesystem::path& output, const SynthesisOptions& synthesis = {},
                     const SizingOptions& options = {}, const ExecutorOptions& execution = {},
                     const std::optional<PlugSettings>& plugs = PlugSettings{});

/// What a mesh, a file of landmarks or a population holds.
InfoOutcome run_info(const std::filesystem::path& file, const ExecutorOptions& execution = {});

/// Reads sizing.json, or the one in a folder. The sizes' counts and tariffs are 0. Throws InputError if it is damaged,
/// or from a newer Facewright.
SizingSystem read_system(const std::filesystem::path& path);

/// As JSON.
std::string summarise(std::span<const DeviceReport> devices);

std::string_view name(ScanFate fate);

/// Such as "0.1.0".
std::string_view version();

}  // namespace facewright
