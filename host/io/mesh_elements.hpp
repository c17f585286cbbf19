// The records under a PLY header. OFF's are a case of them.
#pragma once

#include <array>
#include <optional>
#include <span>
#include <string>
#include <vector>

#include "host/io/mesh_pieces.hpp"

namespace facewright::io {

enum class Scalar { int8, uint8, int16, uint16, int32, uint32, float32, float64 };

struct Property {
  enum Role { x, y, z, corners, unused };
  Role role = unused;
  Scalar type = Scalar::float64;
  std::optional<Scalar> length_type;  ///< Set for a list
};

struct Element {
  enum class Kind { vertex, face, other };
  Kind kind = Kind::other;
  std::string name;
  Index count = 0;
  std::vector<Property> properties;
};

/// The records start at byte `begin`. As text, they stand one to a line.
MeshFile read_text_elements(const kernels::Workers& workers, const InputFile& file, Index begin,
                            std::span<const Element> elements);
MeshFile read_binary_elements(const kernels::Workers& workers, const InputFile& file, Index begin,
                              std::span<const Element> elements, bool big_endian);

/// Throws InputError if the header's counts are past the limits.
void require_element_limits(const InputFile& file, std::span<const Element> elements);
[[noreturn]] void refuse_short_file(const InputFile& file, const Element& element);

}  // namespace facewright::io
