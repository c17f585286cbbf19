// What the readers of each population format produce, before rows are gathered into faces.
#pragma once

#include <functional>
#include <span>
#include <string>
#include <string_view>
#include <vector>

#include "facewright/population.hpp"
#include "host/io/table.hpp"

namespace facewright::io {

enum class Part { seal, delineator };

constexpr std::string_view name(Part part) { return part == Part::seal ? "seal" : "delineator"; }

/// A coordinate such as -9999. Only the rest of its face can tell whether it is a missing-value code.
struct PossibleCode {
  int axis = 0;
  double value = 0;  ///< As written
  Index line = 0;
};

/// Adjacent rows of one part of one face.
struct Stretch {
  std::string face;  ///< Empty if the rows have no ID
  Part part = Part::seal;
  Index points = 0;
  Index line = 0;          ///< Within the block: of its first row, or of its fault
  std::string fault = {};  ///< Why the face must be set aside, if it must
  std::vector<PossibleCode> possible_codes = {};
};

struct alignas(64) TraceBlock : TableBlock {  // Threads must not share a cache line
  int file = 0;                               ///< Its place in Population::files
  bool continues_last_file = false;           ///< As ID.delineators.txt continues ID.seal.txt
  Array<Point> points;                        ///< In mm: those of each stretch in turn
  std::vector<Stretch> stretches;
};

/// Takes the next few blocks.
using TraceSink = std::function<void(std::span<TraceBlock>)>;

}  // namespace facewright::io
