#include "host/io/words.hpp"

#include <fmt/core.h>

#include <algorithm>
#include <cstring>

#include "host/io/rows.hpp"
#include "host/io/text.hpp"

namespace facewright::io {

// The byte before the stretch is loaded too, to tell whether a line starts at `begin`.
Words::Words(const InputFile& file, Index begin, Index end)
    : file_(file), first_byte_(std::max<Index>(begin - 1, 0)), within_line_(begin > 0) {
  end = std::min(end, file.size());
  const Index length = std::min(end + max_row_bytes, file.size()) - first_byte_;
  text_.resize(length + 3);
  file.read(first_byte_, std::span(text_).first(length));
  // The added line break ends the last line, so that no loop needs to test for the end of the text.
  std::memcpy(&text_[length], "\n\n", 3);
  cursor_ = text_.data();
  last_start_ = cursor_ + (end - first_byte_);
  text_end_ = cursor_ + length;
  if (begin == 0 && std::string_view(cursor_, length).starts_with(byte_order_mark)) cursor_ += byte_order_mark.size();
}

bool Words::next_line() {
  do {
    if (within_line_) pass_line();
    within_line_ = cursor_ < last_start_;
  } while (within_line_ && line_is_spent());
  return within_line_;
}

Index Words::end_of_line() {
  if (within_line_) pass_line();
  within_line_ = false;
  return std::min(first_byte_ + (cursor_ - text_.data()), file_.size());
}

void Words::pass_line() {
  while (!is_line_break(*cursor_)) cursor_ += std::max<std::size_t>(std::strcspn(cursor_, "\r\n"), 1);
  if (cursor_ >= text_end_ && first_byte_ + (text_end_ - text_.data()) < file_.size()) {
    fail(fmt::format("the line is longer than {} bytes", max_row_bytes));
  }
  cursor_ += cursor_[0] == '\r' && cursor_[1] == '\n' ? 2 : 1;
}

/// Tabs and other control characters, and a backslash that continues the line.
void Words::skip_odd_blanks() {
  for (;; ++cursor_) {
    if (*cursor_ == '\\' && is_line_break(cursor_[1]) && cursor_ + 2 < text_end_) {
      cursor_ += cursor_[1] == '\r' && cursor_[2] == '\n' ? 2 : 1;
    } else if (static_cast<unsigned char>(*cursor_) > ' ' || is_line_break(*cursor_)) {
      return;
    }
  }
}

void Words::refuse_word(std::string_view wanted) {
  const std::string_view found = word();
  if (found.empty()) fail(fmt::format("the line ends where {} is due", wanted));
  fail(fmt::format("{} is not {}", excerpt(found), wanted));
}

// Lines are counted only here, since no stretch knows how many lie above it.
void Words::fail(std::string_view cause) const {
  const Index here = first_byte_ + (std::min(cursor_, text_end_) - text_.data());
  Index line = 1;
  char previous = 0;
  std::string bytes;
  for (Index offset = 0; offset < here; offset += std::ssize(bytes)) {
    bytes.resize(std::min(here - offset, max_row_bytes));
    file_.read(offset, bytes);
    for (const char c : bytes) line += std::exchange(previous, c) == '\r' && c == '\n' ? 0 : int{is_line_break(c)};
  }
  refuse_line(file_, line, cause);
}

}  // namespace facewright::io
