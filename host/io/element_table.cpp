#include "host/io/element_table.hpp"

#include <fmt/core.h>

#include <algorithm>

#include "host/io/label_places.hpp"
#include "host/io/table.hpp"
#include "host/io/text.hpp"

namespace facewright::io {

std::vector<int> read_element_table(const std::filesystem::path& path, std::span<const std::string> labels,
                                    int dimensions) {
  constexpr Column::Kind text = Column::Kind::text;
  constexpr std::array<Column, 4> corners = {{{"a", text}, {"b", text}, {"c", text}, {"d", text}}};
  const Table table(path, std::span(corners).first(dimensions + 1), Table::Header::preferred);
  std::vector<std::string> names(labels.begin(), labels.end());
  // Where labels are numbers, one that is absent must not be taken for a place in the order.
  if (std::ranges::none_of(labels, [](const std::string& label) { return parse_number(label, '.').has_value(); })) {
    names.resize(2 * labels.size());
    for (std::size_t place = 0; place < labels.size(); ++place)
      names[labels.size() + place] = std::to_string(place + 1);
  }
  const LabelPlaces places(names);

  std::vector<int> elements;
  table.scan_whole([&](Rows& rows) {
    while (rows.next()) {
      const Index line = table.lines_above_data() + rows.line();
      if (table.has_extra_fields(rows))
        refuse_line(table.file(), line,
                    fmt::format("an element in {}D has just {} landmarks", dimensions, dimensions + 1));
      for (int corner = 0; corner <= dimensions; ++corner) {
        const int found = places.find(rows[table.place(corner)]);
        if (found < 0)
          refuse_line(table.file(), line,
                      fmt::format("the forms have no landmark {}", excerpt(rows[table.place(corner)])));
        elements.push_back(found % static_cast<int>(labels.size()));
      }
    }
  });
  if (elements.empty()) refuse_file(table.file(), "it holds no elements");
  return elements;
}

}  // namespace facewright::io
