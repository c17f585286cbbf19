#include <fmt/core.h>

#include <numeric>

#include "host/io/mesh_elements.hpp"
#include "host/io/text.hpp"

namespace facewright::io {
namespace {

void read_text_record(Words& words, const Element& element, MeshPiece& piece) {
  const auto skip_word = [&] {
    if (words.word().empty()) words.fail("the line has fewer values than the header gives it");
  };
  std::array<double, 3> xyz{};
  for (const Property& property : element.properties) {
    if (property.role == Property::corners) {
      const Index corners = words.integer();
      if (corners < 0 || corners > max_polygon_corners) words.fail(describe_corner_count(corners));
      piece.add_polygon(corners, [&] { return words.integer(); });
    } else if (property.role != Property::unused) {
      xyz[property.role] = words.number();
    } else {
      for (Index values = property.length_type ? words.integer() : 1; values > 0; --values) skip_word();
    }
  }
  if (element.kind == Element::Kind::vertex) piece.mesh.vertices.push_back({xyz[0], xyz[1], xyz[2]});
}

}  // namespace

void require_element_limits(const InputFile& file, std::span<const Element> elements) {
  for (const auto& [kind, name, count, properties] : elements) {
    require_mesh_limits(file, kind == Element::Kind::vertex ? count : 0, kind == Element::Kind::face ? count : 0);
  }
}

void refuse_short_file(const InputFile& file, const Element& element) {
  refuse_file(file, fmt::format("it is cut short: the header promises {} of {}, which is more than the file holds",
                                element.count, excerpt(element.name)));
}

// Only its number tells what a line holds, so a first pass counts the lines of each block.
MeshFile read_text_elements(const kernels::Workers& workers, const InputFile& file, Index begin,
                            std::span<const Element> elements) {
  require_element_limits(file, elements);
  std::vector<MeshPiece> pieces(count_text_blocks(file, begin));
  std::vector<Index> first_record(pieces.size() + 1);
  for_each_text_block(workers, file, begin, [&](Index block, Words& words) {
    Index lines = 0;
    while (words.next_line()) ++lines;
    first_record[block + 1] = lines;
  });
  std::partial_sum(first_record.begin(), first_record.end(), first_record.begin());
  Index promised = 0;
  for (const Element& element : elements) {
    promised += element.count;
    if (promised > first_record.back()) refuse_short_file(file, element);
  }

  for_each_text_block(workers, file, begin, [&](Index block, Words& words) {
    MeshPiece piece;
    Index record = first_record[block], end = 0;
    for (const Element& element : elements) {
      for (end += element.count; record < end && words.next_line(); ++record) read_text_record(words, element, piece);
    }
    if (words.next_line()) words.fail("there are more lines than the header promises");
    pieces[block] = std::move(piece);
  });
  return join_pieces(workers, file, pieces);
}

}  // namespace facewright::io
