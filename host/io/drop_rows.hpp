#pragma once

#include <cstddef>
#include <utility>
#include <vector>

namespace facewright::io {

/// Each table is row-major, of any width, and has a row for each flag.
template <class... Tables>
void drop_rows(const std::vector<bool>& is_dropped, Tables&... tables) {
  const auto drop_from = [&](auto& table) {
    const std::size_t width = table.size() / is_dropped.size();
    std::size_t kept = 0;
    for (std::size_t i = 0; i < table.size(); ++i) {
      if (!is_dropped[i / width]) std::swap(table[kept++], table[i]);
    }
    table.resize(kept);
  };
  (drop_from(tables), ...);
}

}  // namespace facewright::io
