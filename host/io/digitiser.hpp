// The digitiser's bare x y z files: ID.seal.txt with ID.delineators.txt, or one ID.txt that ends in the delineators.
// A file holds one face at most, so whatever is wrong with it sets aside only that face.
#pragma once

#include <filesystem>
#include <optional>
#include <string>

#include "facewright/io.hpp"
#include "host/io/trace_block.hpp"

namespace facewright::io {

struct DigitiserFile {
  std::filesystem::path path;
  std::string face;
  std::optional<Part> part;  ///< Unset if it holds both
  bool has_partner = false;  ///< The file of the other part exists
};

/// Tells the face and the part from the file's name.
DigitiserFile name_digitiser_file(const std::filesystem::path& path);

/// `file` is its place in Population::files, where a face's delineators must follow its seal line.
TraceBlock read_digitiser_file(const DigitiserFile& source, int file, const ReadOptions& options);

}  // namespace facewright::io
