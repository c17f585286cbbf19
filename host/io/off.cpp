#include "host/io/mesh_elements.hpp"
#include "host/io/mesh_formats.hpp"
#include "host/io/rows.hpp"

namespace facewright::io {

MeshFile read_off(const kernels::Workers& workers, const InputFile& file) {
  Words words(file, 0, max_row_bytes);
  // Letters before OFF announce textures, colours and normals, which follow x y z and so need no reading.
  const std::string_view keyword = words.next_line() ? words.word() : "";
  if (!keyword.ends_with("OFF") || keyword.find_first_not_of("STCN") != keyword.size() - 3) {
    refuse_file(file, "it does not begin with the word OFF, COFF or NOFF");
  }
  if (words.line_is_spent() && !words.next_line()) refuse_file(file, "it ends before its counts");
  const Index vertices = words.integer();
  const Index faces = words.integer();
  if (vertices < 0 || faces < 0) words.fail("a count is negative");

  const std::array<Element, 2> elements = {
      {{Element::Kind::vertex, "vertex", vertices, {{Property::x}, {Property::y}, {Property::z}}},
       {Element::Kind::face, "face", faces, {{Property::corners, Scalar::int32, Scalar::int32}}}}};
  return read_text_elements(workers, file, words.end_of_line(), elements);
}

}  // namespace facewright::io
