// The jobs behind `model`, `project`, `morph`, `growth` and `predict`, from files to files.
#pragma once

#include "facewright/growth.hpp"
#include "facewright/jobs.hpp"
#include "facewright/shape_model.hpp"

namespace facewright {

inline constexpr int model_format_version = 1;

/// Reads model.npz, or the one in a folder. Throws InputError if it is damaged, or from a newer Facewright.
ShapeModel read_model(const std::filesystem::path& path);

/// A folder's scans, or one mesh, to be read on demand. Those that its subjects.csv or `subjects` excludes are left
/// out.
ScanSet open_scans(const Executor& executor, const std::filesystem::path& path, const ReadOptions& reading = {},
                   const std::filesystem::path& subjects = {});

struct ModelSettings {
  ModelOptions options;
  bool save_meshes = false;
  /// See ModelHooks. Its scans are those of open_scans.
  decltype(ModelHooks::correspond_all) correspond_all;
};

struct ModelOutcome : Outcome {
  Modelling modelling;
};

/// The scans are `job.population`.
ModelOutcome run_model(const FolderJob& job, const ModelSettings& settings = {});

struct ProjectOutcome : Outcome {
  Projection projection;
};

/// `saved` is as for read_model.
ProjectOutcome run_project(const std::filesystem::path& saved, const FolderJob& job, bool save_meshes = false);

/// The mean face, unless one of these is given.
struct MorphSettings {
  std::vector<double> scores;       ///< Of the first modes, as in scores.csv
  std::optional<int> mode;          ///< From 1
  double deviations = 3;            ///< Along that mode
  std::optional<std::string> face;  ///< One of the model's own
};

/// Writes a PLY file. It replaces no file but an earlier one of its own.
Outcome run_morph(const std::filesystem::path& saved, const std::filesystem::path& file,
                  const MorphSettings& settings = {});

/// Names of columns, in any letter case.
struct AgeColumns {
  std::string age = "age";
  std::optional<std::string> by;  ///< Unset: sex or gender, if there is one. Empty: everyone is in one group
};

struct GrowthSettings {
  GrowthOptions options;
  AgeColumns people;
  std::vector<std::string> columns;                ///< Of a table
  std::vector<std::filesystem::path> more_tables;  ///< With the same columns
};

struct GrowthOutcome : Outcome {
  Growth growth;
  GrowthSample sample;
  std::vector<std::string> ids, columns;
  std::vector<Rejection> rejected;
};

/// `job.population` is a model, whose ages are in `job.subjects` or else were kept with it; or a table.
GrowthOutcome run_growth(const FolderJob& job, const GrowthSettings& settings = {});

struct PredictSettings {
  Smoothness smoothness;
  AgeColumns people;
  std::filesystem::path model_subjects;  ///< The ages of the model's faces. Empty: those kept with it
  std::vector<double> ages;              ///< To move each face to
  /// Of every scan, in the place of a table of subjects.
  std::optional<double> age;
  std::optional<std::string> group;
};

struct Prediction {
  std::string face, group;
  double age = 0;
  /// Of its signed difference from the normal face, in mm.
  double rms_difference = 0, least_difference = 0, greatest_difference = 0;
  double effective = 0;      ///< How many people that normal face stands on
  std::vector<double> ages;  ///< Those asked for that its group reaches
};

struct PredictOutcome : Outcome {
  std::vector<Prediction> people;
  std::vector<Rejection> rejected;
};

/// The scans' own ages are in `job.subjects`, or else in their folder's subjects.csv.
PredictOutcome run_predict(const std::filesystem::path& saved, const FolderJob& job,
                           const PredictSettings& settings = {});

}  // namespace facewright
