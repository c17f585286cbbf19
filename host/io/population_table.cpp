#include "host/io/population_table.hpp"

#include <fmt/core.h>

#include <array>
#include <optional>

#include "facewright/error.hpp"
#include "host/io/point_columns.hpp"
#include "host/io/spreadsheet.hpp"
#include "host/io/text.hpp"

namespace facewright::io {
namespace {

constexpr std::array<Column, 5> columns = {
    {{"x"}, {"y"}, {"z"}, {"face", Column::Kind::text}, {"part", Column::Kind::text}}};

std::optional<Part> parse_part(std::string_view text) {
  std::string word = lower_case(text);
  if (word.ends_with('s')) word.pop_back();
  for (const Part part : {Part::seal, Part::delineator}) {
    if (word == name(part)) return part;
  }
  return std::nullopt;
}

Stretch start_stretch(std::string_view face, std::string_view part_text, Index line) {
  const std::optional<Part> part = parse_part(part_text);
  Stretch stretch{.face = std::string(without_formula_guard(face)), .part = part.value_or(Part::seal), .line = line};
  if (!part) stretch.fault = fmt::format("part is {}; it must be seal or delineator", excerpt(part_text));
  if (face.empty()) stretch.fault = "the row has no face ID";
  return stretch;
}

void parse_block(const Table& table, const PointColumns& coordinates, Rows& rows, TraceBlock& block) {
  block.points.clear();
  block.stretches.clear();
  const std::size_t face_place = table.place(3);
  const std::size_t part_place = table.place(4);
  std::string_view face;
  std::string_view part;

  while (rows.next()) {
    if (block.stretches.empty() || rows[face_place] != face || rows[part_place] != part) [[unlikely]] {
      if (table.repeats_header(rows)) continue;
      face = rows[face_place];
      part = rows[part_place];
      block.stretches.push_back(start_stretch(face, part, rows.line()));
    }
    if (block.stretches.back().fault.empty()) coordinates.read(rows, block);
  }
}

}  // namespace

bool is_population_table(const std::filesystem::path& path) try {
  return Table(path, columns).has_header();
} catch (const InputError&) {
  return false;
}

void read_population_table(const kernels::Workers& workers, const std::filesystem::path& path, int file,
                           const ReadOptions& options, const TraceSink& sink) {
  const Table table(path, columns);
  const PointColumns coordinates(table, options);
  const auto parse = [&](Rows& rows, TraceBlock& block) {
    block.file = file;
    parse_block(table, coordinates, rows, block);
  };
  table.scan<TraceBlock>(workers, parse, sink);
}

void write_population_table(const Executor& executor, OutputFile file, const Population& population) {
  const auto write_face = [&](Index index, CsvText& csv) {
    const Face& face = population.faces[index];
    for (const auto& [x, y, z] : population.seal(face)) csv.row(face.id, name(Part::seal), x, y, z);
    for (const auto& [x, y, z] : population.delineators(face)) csv.row(face.id, name(Part::delineator), x, y, z);
  };
  write_csv(executor, std::move(file), "face,part,x,y,z", std::ssize(population.faces), write_face);
}

}  // namespace facewright::io
