#include "host/io/rows.hpp"

#include <algorithm>
#include <bit>

#include "host/io/byte_masks.hpp"
#include "host/io/text.hpp"

namespace facewright::io {
namespace {

bool is_line_break(char c) { return c == '\n' || c == '\r'; }

/// The first quote in [from, end) that is not doubled, or `end`.
char* closing_quote(char* from, char* end) {
  char* quote = std::find(from, end, '"');
  while (end - quote >= 2 && quote[1] == '"') quote = std::find(quote + 2, end, '"');
  return quote;
}

}  // namespace

void Rows::load(const InputFile& file, Index begin, Index end, Dialect dialect) {
  end = std::min(end, file.size());
  const Index length = std::max<Index>(std::min(end + max_row_bytes + 1, file.size()) - begin, 0);
  text_.resize(length + 1 + ByteMasks::window_bytes);
  file.read(begin, std::span(text_).first(length));
  // The added line break ends the last row, so that no loop needs to test for the end of the text.
  text_[length] = '\n';
  std::fill(text_.begin() + length + 1, text_.end(), '\0');

  dialect_ = dialect;
  begin_ = begin;
  cursor_ = text_.data();
  last_start_ = cursor_ + std::max<Index>(end - begin, 0);
  text_end_ = cursor_ + length;
  field_count_ = 0;
  line_ = lines_read_ = 0;
  met_long_row_ = false;
  if (begin == 0 && std::string_view(cursor_, length).starts_with(byte_order_mark)) cursor_ += byte_order_mark.size();
}

void Rows::skip_to_next_line() {
  pass_line_break(std::find_if(cursor_, text_end_, is_line_break));
  lines_read_ = 0;
}

bool Rows::next() {
  while (cursor_ < last_start_ && !met_long_row_) {
    line_ = lines_read_ + 1;
    char* end = split_plain_row();
    if (end == nullptr) end = split_any_row();
    met_long_row_ = end - cursor_ > max_row_bytes;
    pass_line_break(end);
    if (!met_long_row_ && !std::ranges::all_of(fields(), &std::string_view::empty)) return true;
  }
  return false;
}

double Rows::number_in_any_form(std::size_t column) const {
  return parse_number(fields_[column], dialect_.decimal_mark).value_or(not_a_number);
}

/// Returns the row's line break, or null if it has quotes or blanks to remove. Most rows have none.
char* Rows::split_plain_row() {
  if (dialect_.separator == ' ') return nullptr;
  std::size_t count = 0;
  const char* start = cursor_;
  for (char* window = cursor_;; window += ByteMasks::window_bytes) {
    make_room(count + ByteMasks::window_bytes);
    const ByteMasks masks(window, dialect_.separator);
    const std::uint64_t up_to_first_special = masks.specials ^ (masks.specials - 1);
    std::string_view* const fields = fields_.data();
    for (std::uint64_t ends = (masks.separators | masks.specials) & up_to_first_special; ends != 0; ends &= ends - 1) {
      const char* const end = window + std::countr_zero(ends);
      fields[count++] = {start, end};
      start = end + 1;
    }
    if (masks.specials != 0) {
      char* const end = window + std::countr_zero(masks.specials);
      field_count_ = count;
      return is_line_break(*end) ? end : nullptr;
    }
  }
}

/// Returns the row's line break.
char* Rows::split_any_row() {
  field_count_ = 0;
  for (char* start = cursor_;;) {
    make_room(field_count_ + 1);
    std::string_view& field = fields_[field_count_++];
    start = skip_padding(start);
    char* end = *start == '"' ? unquote(start, field) : nullptr;
    if (end == nullptr) {
      end = std::find_if(start, text_end_, [this](char c) { return is_separator(c) || is_line_break(c); });
      field = trim_end({start, end});
    }
    if (is_line_break(*end)) return end;
    start = end + 1;
  }
}

void Rows::make_room(std::size_t fields) {
  if (fields_.size() < fields) [[unlikely]]
    fields_.resize(2 * fields);
}

char* Rows::skip_padding(char* text) const {
  while (is_padding(*text)) ++text;
  return text;
}

/// Returns the field's end. A quote that is never properly closed is only a character: then this returns null, and the
/// stray quote spoils one field instead of swallowing the rows below.
char* Rows::unquote(char* opening, std::string_view& field) {
  char* const limit = opening + std::min<Index>(text_end_ - opening, max_row_bytes);
  char* const closing = closing_quote(opening + 1, limit);
  if (closing == limit) return nullptr;
  char* const end = dialect_.separator == ' ' ? closing + 1 : skip_padding(closing + 1);
  if (!is_separator(*end) && !is_line_break(*end)) return nullptr;

  char* kept = opening + 1;
  for (const char* c = kept; c < closing; c += *c == '"' ? 2 : 1) {
    if (*c == '\n' || (*c == '\r' && c[1] != '\n')) ++lines_read_;
    *kept++ = *c;
  }
  field = trimmed({opening + 1, kept});
  return end;
}

void Rows::pass_line_break(char* line_break) {
  cursor_ = line_break + (line_break[0] == '\r' && line_break[1] == '\n' ? 2 : 1);
  ++lines_read_;
}

}  // namespace facewright::io
