#include "host/io/table.hpp"

#include <fmt/core.h>

#include <algorithm>

#include "facewright/error.hpp"
#include "host/io/text.hpp"

namespace facewright::io {

Table::Table(const std::filesystem::path& path, std::span<const Column> wanted, Header header)
    : file_(path),
      layout_(header == Header::optional ? layout_of_bare_numbers(file_, wanted)
                                         : layout_from_header(file_, wanted, header == Header::preferred)) {}

std::optional<std::size_t> Table::find(std::string_view name) const {
  const auto found = std::ranges::find(layout_.header, name);
  return found == layout_.header.end() ? std::nullopt : std::optional<std::size_t>(found - layout_.header.begin());
}

bool Table::has_text_beyond_header(const Rows& row) const {
  return !std::ranges::all_of(row.fields().subspan(layout_.header.size()), &std::string_view::empty);
}

bool Table::repeats_header(const Rows& row) const {
  return std::ranges::all_of(layout_.places,
                             [&](std::size_t place) { return column_name(row[place]) == layout_.header[place]; });
}

std::string Table::describe_extra_fields() const {
  const bool commas = layout_.dialect.separator == ',';
  return fmt::format("the row has more than {} fields{}", layout_.header.size(),
                     commas ? " (a decimal comma, or a comma in text, needs quotes round its field)" : "");
}

std::string Table::describe_bad_number(const Rows& row, std::size_t place) const {
  if (row[place].empty()) return fmt::format("{} is missing", layout_.header[place]);
  return fmt::format("{} is {}, which is not a finite number", layout_.header[place], excerpt(row[place]));
}

TableBlock Table::scan_whole(const std::function<void(Rows&)>& parse) const {
  if (block_count() > 1) throw InputError(fmt::format("{} is longer than {} bytes", file_.name(), block_bytes));
  Rows rows;
  rows.load(file_, layout_.data_offset, file_.size(), layout_.dialect);
  parse(rows);
  if (rows.met_long_row()) refuse_long_row(file_, layout_.lines_above_data + rows.line());
  return {.lines_above = layout_.lines_above_data, .bytes = file_.size()};
}

Index Table::block_count() const { return (file_.size() - layout_.data_offset + block_bytes - 1) / block_bytes; }

Index Table::blocks_at_once(const kernels::Workers& workers) const {
  constexpr Index most = 256;
  return std::min({block_count(), 8 * Index{workers.threads()}, most});
}

// Each block guesses that its first row starts after its first line break. The guess is wrong only where that break is
// inside quotes; the block before then ends elsewhere, and this one is parsed again from there.
void Table::scan_blocks(const kernels::Workers& workers, const std::function<void(Rows&, Index)>& parse,
                        const std::function<void(std::span<const TableBlock>)>& collect) const {
  struct Parsed {
    Index begin = 0, end = 0, lines = 0;
    Index long_row = 0;  ///< Its line, if one ended the block
  };
  const auto block_start = [this](Index block) { return layout_.data_offset + block * block_bytes; };
  Index offset = layout_.data_offset;
  Index lines = layout_.lines_above_data;

  for (Index first = 0; first < block_count(); first += blocks_at_once(workers)) {
    const auto parse_slot = [&](Index slot, bool guess) {
      Rows rows;
      rows.load(file_, guess ? block_start(first + slot) - 1 : offset, block_start(first + slot + 1), layout_.dialect);
      if (guess) rows.skip_to_next_line();
      const Index begin = guess ? rows.offset() : offset;
      parse(rows, slot);
      return Parsed{begin, rows.offset(), rows.lines_read(), rows.met_long_row() ? rows.line() : 0};
    };
    std::vector<Parsed> slots(std::min(blocks_at_once(workers), block_count() - first));
    workers.for_each(std::ssize(slots), [&](Index slot) { slots[slot] = parse_slot(slot, slot > 0); });

    std::vector<TableBlock> places;
    for (Index slot = 0; slot < std::ssize(slots); ++slot) {
      const Parsed parsed = slots[slot].begin == offset ? slots[slot] : parse_slot(slot, false);
      if (parsed.long_row > 0) refuse_long_row(file_, lines + parsed.long_row);
      const bool holds_header = first + slot == 0;
      places.push_back({.lines_above = lines, .bytes = holds_header ? parsed.end : parsed.end - offset});
      lines += parsed.lines;
      offset = parsed.end;
    }
    collect(places);
  }
}

}  // namespace facewright::io
