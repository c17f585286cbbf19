// The one reader of tables. It parses blocks of a file in parallel, and holds only a few of them at a time.
#pragma once

#include <concepts>
#include <filesystem>
#include <functional>
#include <optional>
#include <string>
#include <vector>

#include "host/io/file.hpp"
#include "host/io/rows.hpp"
#include "host/io/table_layout.hpp"
#include "kernels/core/workers.hpp"

namespace facewright::io {

/// Where a block lay. What a reader makes of a block derives from this.
struct TableBlock {
  Index lines_above = 0;  ///< Add it to Rows::line() to get a line of the file
  Index bytes = 0;
};

class Table {
 public:
  static constexpr Index block_bytes = Index{1} << 19;

  /// Where it is `optional`, spaces may separate all fields; where it is `preferred`, only if there is none.
  enum class Header { required, preferred, optional };

  /// Throws InputError if the file cannot be read or lacks a wanted column.
  Table(const std::filesystem::path& path, std::span<const Column> wanted, Header header = Header::required);

  /// Where the given one of the wanted columns stands in a row.
  std::size_t place(std::size_t wanted) const { return layout_.places[wanted]; }
  const std::string& column(std::size_t place) const { return layout_.header[place]; }
  const std::vector<std::string>& columns() const { return layout_.header; }
  /// Where a column stands that may be absent.
  std::optional<std::size_t> find(std::string_view name) const;
  bool has_header() const { return layout_.has_header; }
  Index lines_above_data() const { return layout_.lines_above_data; }
  const InputFile& file() const { return file_; }
  const Dialect& dialect() const { return layout_.dialect; }

  /// Such a row's fields cannot be matched to columns.
  bool has_extra_fields(const Rows& row) const {
    return row.fields().size() > layout_.header.size() && has_text_beyond_header(row);
  }
  /// As where files were joined end to end.
  bool repeats_header(const Rows& row) const;
  /// Reasons, for messages.
  std::string describe_extra_fields() const;
  std::string describe_bad_number(const Rows& row, std::size_t place) const;

  /// Calls parse(Rows&, Block&) on any thread; it must replace what the block held. Then calls collect(span<Block>) on
  /// this thread, with a few blocks at a time and in the file's order.
  template <std::derived_from<TableBlock> Block, class Parse, class Collect>
  void scan(const kernels::Workers& workers, const Parse& parse, const Collect& collect) const {
    std::vector<Block> blocks(blocks_at_once(workers));
    scan_blocks(
        workers, [&](Rows& rows, Index slot) { parse(rows, blocks[slot]); },
        [&](std::span<const TableBlock> places) {
          for (std::size_t slot = 0; slot < places.size(); ++slot)
            static_cast<TableBlock&>(blocks[slot]) = places[slot];
          collect(std::span(blocks).first(places.size()));
        });
  }

  /// The same for a file that is small by nature, as one block and on this thread. A larger one is refused.
  TableBlock scan_whole(const std::function<void(Rows&)>& parse) const;

 private:
  bool has_text_beyond_header(const Rows& row) const;
  Index block_count() const;
  Index blocks_at_once(const kernels::Workers& workers) const;
  void scan_blocks(const kernels::Workers& workers, const std::function<void(Rows&, Index)>& parse,
                   const std::function<void(std::span<const TableBlock>)>& collect) const;

  InputFile file_;
  TableLayout layout_;
};

}  // namespace facewright::io
