#include "host/io/digitiser.hpp"

#include <fmt/core.h>

#include "facewright/error.hpp"
#include "facewright/preparation.hpp"
#include "host/io/point_columns.hpp"
#include "host/io/text.hpp"

namespace facewright::io {
namespace {

/// The block's one stretch takes every point up to the first bad row.
void read_points(const std::filesystem::path& path, const ReadOptions& options, TraceBlock& block) {
  const Table table(path, xyz_columns, Table::Header::optional);
  const PointColumns coordinates(table, options);
  Stretch& stretch = block.stretches.front();
  static_cast<TableBlock&>(block) = table.scan_whole([&](Rows& rows) {
    while (stretch.fault.empty() && rows.next()) {
      if (stretch.points == 0) stretch.line = rows.line();
      coordinates.read(rows, block);
    }
  });
}

void split_off_delineators(TraceBlock& block) {
  Stretch& seal = block.stretches.front();
  if (seal.points <= standard_delineators) {
    seal.fault = fmt::format("the file has {} points, too few for a seal line and then {} delineators", seal.points,
                             standard_delineators);
    return;
  }
  seal.points -= standard_delineators;
  block.stretches.push_back({seal.face, Part::delineator, standard_delineators, seal.line});
}

}  // namespace

DigitiserFile name_digitiser_file(const std::filesystem::path& path) {
  const std::filesystem::path stem = path.stem();
  const std::string suffix = lower_case(stem.extension().string());
  if (suffix == ".seal") return {path, stem.stem().string(), Part::seal};
  if (suffix == ".delineators") return {path, stem.stem().string(), Part::delineator};
  return {path, stem.string(), std::nullopt};
}

TraceBlock read_digitiser_file(const DigitiserFile& source, int file, const ReadOptions& options) {
  TraceBlock block;
  block.file = file;
  block.continues_last_file = source.has_partner && source.part == Part::delineator;
  Stretch& stretch = block.stretches.emplace_back(Stretch{source.face, source.part.value_or(Part::seal)});
  if (source.part && !source.has_partner) {
    stretch.fault =
        fmt::format("{}.{}.txt is missing", source.face, source.part == Part::seal ? "delineators" : "seal");
    return block;
  }
  try {
    read_points(source.path, options, block);
  } catch (const InputError& error) {
    stretch.fault = error.what();
  }
  if (!source.part && stretch.fault.empty()) split_off_delineators(block);
  return block;
}

}  // namespace facewright::io
