// A report: one file that needs no other, runs no script, and prints as it looks.
#pragma once

#include <string>
#include <string_view>
#include <vector>

#include "facewright/array.hpp"
#include "host/report/html.hpp"

namespace facewright::report {

class Table {
 public:
  enum class Holds { numbers, text };
  struct Column {
    Html heading;
    Holds holds = Holds::numbers;
  };

  explicit Table(std::vector<Column> columns) : columns_(std::move(columns)) {}

  /// A row that is marked stands out; one of its cells should say why.
  void add_row(const std::vector<Html>& cells, bool is_marked = false);
  Html markup(const Html& caption) const;

 private:
  std::vector<Column> columns_;
  Html rows_;
  int row_count_ = 0;
};

/// A column of text.
inline Table::Column words(Html heading) { return {std::move(heading), Table::Holds::text}; }

struct KeyFigure {
  Html value;
  Html meaning;
};

/// One of a figure's pictures, under its title.
Html panel(const Html& title, const Html& content);
/// Two pictures that stay side by side.
Html abreast(const Html& left, const Html& right);

class Page {
 public:
  Page(Html title, Html subtitle) : title_(std::move(title)), subtitle_(std::move(subtitle)) {}

  void section(const Html& heading);
  void paragraph(const Html& text);
  /// The answer, in larger type.
  void lead(const Html& text);
  void warning(const Html& text);
  /// What holds for every such page, and is no cause for alarm.
  void aside(const Html& text);
  void list(const std::vector<Html>& items);
  void key_figures(const std::vector<KeyFigure>& figures);
  /// The panels go side by side, in as many rows as they need, with the legend below. Figures are numbered.
  void figure(const std::vector<Html>& panels, const Html& caption, const Html& legend = {});
  void table(const Table& table, const Html& caption = {});

  std::string text() const;

 private:
  Html title_, subtitle_, contents_, body_;
  int sections_ = 0, figures_ = 0;
};

/// The last words of a caption to a list that may have been cut: how much of it is shown, and which file holds it all.
Html rest_is_in(std::string_view file, Index shown, Index total);

}  // namespace facewright::report
