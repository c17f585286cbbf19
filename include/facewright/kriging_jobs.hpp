// The jobs of the commands krige, modes and egg. Here `FolderJob::population` is a table of points.
#pragma once

#include "facewright/geostatistics.hpp"
#include "facewright/jobs.hpp"

namespace facewright {

struct PointColumnNames {
  std::string x = "x", y = "y", value = "z";
};

/// Where a surface is wanted: at the x and y of a table, or on a grid over the points' box.
struct PlaceChoice {
  std::filesystem::path table;
  int columns = 0;  ///< The grid's nodes along x. With no rows, along its longer side, and about as far apart both ways
  int rows = 0;
};

struct KrigeSettings {
  PointColumnNames columns;
  bool logarithm = false;  ///< Krige the natural logarithm of the value
  ModelChoice model;
  VariogramOptions variogram = {.windows = {{0, 90}, {90, 90}}};
  KrigingOptions kriging;
  PlaceChoice places;  ///< By default, a grid of 100
};

/// Of the points' values less their estimates from the others.
struct ValidationErrors {
  double mean = 0, rms = 0;
  double standardised_rms = 0;  ///< Near 1 if the variances are right
};

struct KrigeOutcome : Outcome {
  std::vector<Point> points, places;
  SpatialStructure structure;
  KrigingOptions options;
  Predictions predictions, left_out;
  ValidationErrors errors;
};

/// Lengths and values keep the table's units.
KrigeOutcome run_krige(const FolderJob& job, const KrigeSettings& settings = {});

struct ModesSettings {
  PointColumnNames columns;
  /// No nugget unless one is given. The sill is otherwise the residuals' variance, or 1 if the shape never levels off.
  ModelChoice model;
  TrendOrder trend = TrendOrder::quadratic;
  ModeCount count;
  PlaceChoice places;  ///< By default the points themselves, if there are no more than max_dense_mode_points
  bool save_energy = false;
};

struct ModelModesOutcome : ModesOutcome {
  VariogramModel model;
};

ModelModesOutcome run_modes(const FolderJob& job, const ModesSettings& settings);

struct EggOutcome : Outcome {
  std::vector<Egg> eggs;
};

EggOutcome run_egg(const std::filesystem::path& output, const ExecutorOptions& execution = {});

}  // namespace facewright
