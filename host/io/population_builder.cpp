#include "host/io/population_builder.hpp"

#include <fmt/core.h>

#include <algorithm>
#include <array>
#include <cmath>

#include "facewright/preparation.hpp"
#include "host/io/text.hpp"
#include "host/io/units.hpp"

namespace facewright::io {
namespace {

/// Whether the points go most of the way round a loop.
bool comes_back_to_start(std::span<const Point> trace) {
  if (std::ssize(trace) < min_seal_points) return false;
  double reach = 0;
  for (const Point& point : trace) reach = std::max(reach, distance(point, trace.front()));
  return distance(trace.back(), trace.front()) < reach / 2;
}

/// Tells two traces from one that was merely interrupted: a piece is a loop by itself, and much is left over.
bool holds_second_trace(const Population& population, std::span<const PointRange> pieces) {
  Index total = 0;
  for (const PointRange& piece : pieces) total += piece.count;
  return std::ranges::any_of(pieces, [&](const PointRange& piece) {
    return 2 * (total - piece.count) >= piece.count && comes_back_to_start(population.within(piece));
  });
}

double median_coordinate(const Population& population, const Face& face, int axis) {
  std::vector<double> values;
  for (const PointRange part : {face.seal, face.delineators}) {
    for (const auto& [x, y, z] : population.within(part)) values.push_back(std::array{x, y, z}.at(axis));
  }
  const auto middle = values.begin() + std::ssize(values) / 2;
  std::ranges::nth_element(values, middle);
  return *middle;
}

}  // namespace

PopulationBuilder::PopulationBuilder(const kernels::Workers& workers, std::vector<std::string> files, Index total_bytes,
                                     Units units)
    : workers_(workers), total_bytes_(total_bytes), units_(units) {
  population_.files = std::move(files);
}

void PopulationBuilder::add(std::span<TraceBlock> blocks) {
  std::vector<Index> firsts = {std::ssize(population_.points)};
  for (const TraceBlock& block : blocks) {
    firsts.push_back(firsts.back() + std::ssize(block.points));
    bytes_added_ += block.bytes;
  }
  reserve_points(firsts.back());
  population_.points.resize(firsts.back());
  workers_.for_each(std::ssize(blocks),
                    [&](Index i) { std::ranges::copy(blocks[i].points, population_.points.begin() + firsts[i]); });

  Index first = firsts.front();
  for (TraceBlock& block : blocks) {
    for (Stretch& stretch : block.stretches) {
      add_stretch(block, stretch, first);
      first += stretch.points;
    }
  }
}

// Growing the array would hold two copies at once, so room for every file is projected from what has been read so far.
// Spare room is never touched, and costs only address space.
void PopulationBuilder::reserve_points(Index needed) {
  if (std::cmp_less_equal(needed, population_.points.capacity())) return;
  constexpr double margin = 1.25;
  constexpr std::size_t usual_points_per_face = 150;
  const double share_read = static_cast<double>(bytes_added_ + 1) / static_cast<double>(total_bytes_ + 1);
  population_.points.reserve(
      static_cast<std::size_t>(margin * static_cast<double>(needed) / std::min(share_read, 1.0)));
  face_of_id_.reserve(population_.points.capacity() / usual_points_per_face);
}

void PopulationBuilder::add_stretch(const TraceBlock& block, Stretch& stretch, Index first_point) {
  const Piece piece{{first_point, stretch.points}, {block.file, block.lines_above + stretch.line}};
  const auto [file, line] = piece.origin;
  if (stretch.face.empty()) {
    if (!nameless_rows_) nameless_rows_ = {"", population_.files[file], line, std::move(stretch.fault)};
    return;
  }
  const Index face = find_or_add_face(stretch.face, piece.origin);
  settle_nameless_rows(face);
  last_face_ = face;

  if (const int home = population_.faces[face].file; home < (block.continues_last_file ? file - 1 : file)) {
    set_aside(face, piece.origin, fmt::format("its ID is also used in {}", population_.files[home]));
  } else if (!stretch.fault.empty()) {
    set_aside(face, piece.origin, std::move(stretch.fault));
  } else {
    extend({face, stretch.part}, piece);
    for (const PossibleCode& code : stretch.possible_codes) {
      possible_codes_.push_back({face, {file, block.lines_above + code.line}, code});
    }
  }
}

Index PopulationBuilder::find_or_add_face(std::string& id, Origin origin) {
  if (last_face_ && population_.faces[*last_face_].id == id) return *last_face_;
  const auto [entry, is_new] = face_of_id_.try_emplace(id, std::ssize(population_.faces));
  if (is_new) {
    const bool is_text = is_utf8(id);
    population_.faces.push_back({is_text ? std::move(id) : escaped(id), {}, {}, origin.file, origin.line});
    if (!is_text) set_aside(entry->second, origin, "its ID is not UTF-8 text; save the file as \"CSV UTF-8\"");
  }
  return entry->second;
}

PointRange& PopulationBuilder::range_of(PartOfFace part) {
  Face& face = population_.faces[part.first];
  return part.second == Part::seal ? face.seal : face.delineators;
}

void PopulationBuilder::extend(PartOfFace part, const Piece& piece) {
  PointRange& first = range_of(part);
  if (first.count == 0) {
    first = piece.range;
    return;
  }
  const auto later = later_pieces_.find(part);
  PointRange& last = later == later_pieces_.end() ? first : later->second.back().range;
  if (last.first + last.count == piece.range.first) {
    last.count += piece.range.count;
  } else {
    later_pieces_[part].push_back(piece);
  }
}

void PopulationBuilder::set_aside(Index face, Origin origin, std::string reason) {
  if (faults_.contains(face)) return;
  faults_[face] = {population_.faces[face].id, population_.files[origin.file], origin.line, std::move(reason)};
}

// Rows with no ID that lie among one face's rows are surely its own. Others are reported by themselves.
void PopulationBuilder::settle_nameless_rows(std::optional<Index> next_face) {
  if (!nameless_rows_) return;
  if (next_face && next_face == last_face_) {
    nameless_rows_->face = population_.faces[*next_face].id;
    faults_.try_emplace(*next_face, *nameless_rows_);
  } else {
    population_.rejected.push_back(*nameless_rows_);
  }
  nameless_rows_.reset();
}

void PopulationBuilder::join_scattered_parts() {
  Array<Point>& points = population_.points;
  for (const auto& [part, later] : later_pieces_) {
    PointRange& joined = range_of(part);
    std::vector<PointRange> pieces = {joined};
    for (const Piece& piece : later) pieces.push_back(piece.range);
    if (part.second == Part::seal && holds_second_trace(population_, pieces)) {
      const Index first_line = population_.faces[part.first].line;
      set_aside(part.first, later.front().origin,
                fmt::format("a second seal line has the same ID as the one from line {}", first_line));
      continue;
    }
    joined = {std::ssize(points), 0};
    for (const PointRange& piece : pieces) {
      points.resize(points.size() + piece.count);
      std::copy_n(points.begin() + piece.first, piece.count, points.end() - piece.count);
      joined.count += piece.count;
    }
  }
}

void PopulationBuilder::set_aside_missing_value_codes() {
  for (const auto& [face, origin, code] : possible_codes_) {
    if (faults_.contains(face)) continue;
    const double middle = median_coordinate(population_, population_.faces[face], code.axis);
    if (std::abs(code.value * mm_per(units_) - middle) < impossible_breadth) continue;
    set_aside(face, origin,
              fmt::format("{} is {}, far outside the rest of the face: it seems to be a missing-value code",
                          "xyz"[code.axis], code.value));
  }
}

void PopulationBuilder::set_aside_impossible_sizes() {
  const std::vector<Face>& faces = population_.faces;
  std::vector<std::string> reasons(faces.size());
  workers_.for_ranges(std::ssize(faces), 1024, [&](Index first, Index last) {
    for (Index i = first; i < last; ++i) reasons[i] = describe_wrong_units(population_.seal(faces[i]), units_);
  });
  for (Index i = 0; i < std::ssize(faces); ++i) {
    if (!reasons[i].empty()) set_aside(i, {faces[i].file, faces[i].line}, std::move(reasons[i]));
  }
}

void PopulationBuilder::move_out_faulty_faces() {
  if (faults_.empty()) return;
  for (auto& [face, rejection] : faults_) {
    population_.faces[face].id.clear();
    population_.rejected.push_back(std::move(rejection));
  }
  std::erase_if(population_.faces, [](const Face& face) { return face.id.empty(); });
}

Population PopulationBuilder::finish() && {
  settle_nameless_rows(std::nullopt);
  join_scattered_parts();
  set_aside_missing_value_codes();
  set_aside_impossible_sizes();
  move_out_faulty_faces();
  return std::move(population_);
}

}  // namespace facewright::io
