// Gathers stretches of rows into faces.
#pragma once

#include <map>
#include <optional>
#include <span>
#include <string>
#include <unordered_map>
#include <utility>
#include <vector>

#include "facewright/io.hpp"
#include "host/io/trace_block.hpp"
#include "kernels/core/workers.hpp"

namespace facewright::io {

/// Points stay in the order of their rows. Only a part whose own rows lie apart is ever moved.
class PopulationBuilder {
 public:
  PopulationBuilder(const kernels::Workers& workers, std::vector<std::string> files, Index total_bytes, Units units);

  /// Blocks must come in the order of their files and rows.
  void add(std::span<TraceBlock> blocks);
  Index bytes_added() const { return bytes_added_; }

  Population finish() &&;

 private:
  /// Where a stretch stands in the files.
  struct Origin {
    int file = 0;
    Index line = 0;
  };
  struct Piece {
    PointRange range;
    Origin origin;
  };
  struct CodeInFace {
    Index face = 0;
    Origin origin;
    PossibleCode code;
  };
  using PartOfFace = std::pair<Index, Part>;

  void reserve_points(Index needed);
  void add_stretch(const TraceBlock& block, Stretch& stretch, Index first_point);
  Index find_or_add_face(std::string& id, Origin origin);
  void extend(PartOfFace part, const Piece& piece);
  PointRange& range_of(PartOfFace part);
  void set_aside(Index face, Origin origin, std::string reason);
  void settle_nameless_rows(std::optional<Index> next_face);
  void join_scattered_parts();
  void set_aside_missing_value_codes();
  void set_aside_impossible_sizes();
  void move_out_faulty_faces();

  const kernels::Workers& workers_;
  Index total_bytes_;
  Index bytes_added_ = 0;
  Units units_;

  Population population_;
  std::unordered_map<std::string, Index> face_of_id_;
  std::optional<Index> last_face_;
  std::map<PartOfFace, std::vector<Piece>> later_pieces_;
  std::vector<CodeInFace> possible_codes_;
  std::map<Index, Rejection> faults_;
  std::optional<Rejection> nameless_rows_;  ///< Met since the last row that had an ID
};

}  // namespace facewright::io
