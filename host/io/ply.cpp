#include <fmt/core.h>

#include <algorithm>

#include "host/io/mesh_elements.hpp"
#include "host/io/mesh_formats.hpp"
#include "host/io/rows.hpp"
#include "host/io/text.hpp"

namespace facewright::io {
namespace {

Scalar ply_type(const Words& words, std::string_view word) {
  constexpr std::array<std::string_view, 16> names = {"char",   "int8",    "uchar",  "uint8",  "short", "int16",
                                                      "ushort", "uint16",  "int",    "int32",  "uint",  "uint32",
                                                      "float",  "float32", "double", "float64"};
  const auto* found = std::ranges::find(names, word);
  if (found == names.end()) words.fail(fmt::format("{} is not one of PLY's types", excerpt(word)));
  return static_cast<Scalar>((found - names.begin()) / 2);
}

Element ply_element(Words& words, std::span<const Element> earlier) {
  Element element{.name = lower_case(words.word())};
  element.count = words.integer();
  if (element.count < 0) words.fail("the count is negative");
  if (element.name == "tristrips" && element.count > 0) words.fail("triangle strips are not read; save it with faces");
  if (std::ranges::contains(earlier, element.name, &Element::name)) words.fail("the element is declared twice");
  if (element.name == "vertex") element.kind = Element::Kind::vertex;
  if (element.name == "face") element.kind = Element::Kind::face;
  return element;
}

Property ply_property(Words& words, Element::Kind kind) {
  Property property;
  std::string_view type = words.word();
  if (type == "list") {
    property.length_type = ply_type(words, words.word());
    type = words.word();
  }
  property.type = ply_type(words, type);
  const std::string name = lower_case(words.word());
  if (kind == Element::Kind::vertex && !property.length_type && (name == "x" || name == "y" || name == "z")) {
    property.role = static_cast<Property::Role>(name[0] - 'x');
  }
  if (kind == Element::Kind::face && property.length_type && (name == "vertex_index" || name == "vertex_indices")) {
    property.role = Property::corners;
  }
  if (property.length_type >= Scalar::float32 ||
      (property.role == Property::corners && property.type >= Scalar::float32)) {
    words.fail("lengths and indices must have a whole-number type");
  }
  return property;
}

void require_ply_roles(const InputFile& file, const Element& element) {
  const auto has = [&](Property::Role role) {
    return std::ranges::count(element.properties, role, &Property::role) == 1;
  };
  if (element.kind == Element::Kind::vertex && !(has(Property::x) && has(Property::y) && has(Property::z))) {
    refuse_file(file, "its vertices need the properties x, y and z, once each");
  }
  if (element.kind == Element::Kind::face && element.count > 0 && !has(Property::corners)) {
    refuse_file(file, "its faces need one list named vertex_indices");
  }
}

}  // namespace

MeshFile read_ply(const kernels::Workers& workers, const InputFile& file) {
  Words words(file, 0, max_row_bytes);
  if (!words.next_line() || lower_case(words.word()) != "ply") refuse_file(file, "it does not begin with \"ply\"");
  std::string format;
  std::vector<Element> elements;
  for (std::string_view keyword; keyword != "end_header";) {
    if (!words.next_line()) refuse_file(file, "its header has no end_header");
    keyword = words.word();
    if (keyword == "format") format = words.word();
    if (keyword == "element") elements.push_back(ply_element(words, elements));
    if (keyword == "property") {
      if (elements.empty()) words.fail("a property comes before any element");
      elements.back().properties.push_back(ply_property(words, elements.back().kind));
    }
  }
  for (const Element& element : elements) require_ply_roles(file, element);

  if (format == "ascii") return read_text_elements(workers, file, words.end_of_line(), elements);
  if (format != "binary_little_endian" && format != "binary_big_endian") {
    refuse_file(file, fmt::format("{} is not one of PLY's formats", excerpt(format)));
  }
  return read_binary_elements(workers, file, words.end_of_line(), elements, format == "binary_big_endian");
}

}  // namespace facewright::io
