#include "host/io/csv_writer.hpp"

#include <fmt/compile.h>

#include <algorithm>
#include <array>
#include <cmath>
#include <vector>

#include "host/io/spreadsheet.hpp"
#include "kernels/core/workers.hpp"

namespace facewright::io {
namespace {

/// Semicolons and tabs count, because they separate fields in some countries' spreadsheets.
bool needs_quotes(std::string_view text) {
  return std::ranges::any_of(
      text, [](char c) { return c == ',' || c == '"' || c == ';' || (static_cast<unsigned char>(c) < ' '); });
}

template <class Number>
void append_field(std::string& text, Number number) {
  std::array<char, 32> field;
  text.append(field.data(), fmt::format_to(field.data(), FMT_COMPILE("{},"), number) - field.data());
}

}  // namespace

void CsvText::add(std::string_view text) {
  const bool quoted = needs_quotes(text);
  if (quoted) text_ += '"';
  if (runs_as_formula(text)) text_ += formula_guard;
  if (quoted) {
    for (const char c : text) text_.append(c == '"' ? 2 : 1, c);
    text_ += '"';
  } else {
    text_ += text;
  }
  text_ += ',';
}

void CsvText::add(double number) {
  if (std::isfinite(number)) {
    append_field(text_, number);
  } else {
    text_ += ',';
  }
}

void CsvText::add(std::span<const double> numbers) {
  for (const double number : numbers) add(number);
}

void CsvText::add_integer(Index number) { append_field(text_, number); }

std::string csv_field(std::string_view text) {
  CsvText csv;
  csv.row(text);
  return std::string(csv.text().substr(0, csv.text().size() - 1));
}

std::string numbered_columns(std::string_view stem, Index count) {
  std::string header;
  for (Index k = 1; k <= count; ++k) header += fmt::format(",{}{}", stem, k);
  return header;
}

void write_csv(const Executor& executor, OutputFile file, std::string_view header, Index count,
               const std::function<void(Index, CsvText&)>& write_item) {
  constexpr Index items_per_block = 128;
  struct alignas(64) Block : CsvText {};  // Threads must not share a cache line
  const Index block_count = (count + items_per_block - 1) / items_per_block;
  std::vector<Block> blocks(std::min<Index>(block_count, 64));

  file.write(std::string(header) + '\n');
  for (Index first = 0; first < block_count; first += std::ssize(blocks)) {
    executor.report({"writing", first * items_per_block, count});
    blocks.resize(std::min(std::ssize(blocks), block_count - first));
    executor.workers().for_each(std::ssize(blocks), [&](Index slot) {
      blocks[slot].clear();
      const Index begin = (first + slot) * items_per_block;
      for (Index item = begin; item < std::min(begin + items_per_block, count); ++item) write_item(item, blocks[slot]);
    });
    for (const Block& block : blocks) file.write(block.text());
  }
  file.close();
}

}  // namespace facewright::io
