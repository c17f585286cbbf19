// The lists of people on a sizing's page: who takes what, who needs a custom mask, and which plugs might serve.
#include <algorithm>

#include "host/report/sizing_sections.hpp"

namespace facewright::report {
namespace {

/// The first rows of Sizing::faces that a list has room for: those who need a custom mask most, and then by ID.
std::vector<Index> neediest_rows(const Sizing& sizing, Index most) {
  const auto need = [&](Index row) { return sizing.faces[row].custom ? sizing.faces[row].mismatch : -1; };
  std::vector<Index> rows;
  for (Index row = 0; row < std::ssize(sizing.faces); ++row) {
    if (std::ssize(rows) == most && need(row) <= need(rows.back())) continue;
    rows.insert(std::ranges::upper_bound(rows, need(row), std::greater(), need), row);
    if (std::ssize(rows) > most) rows.pop_back();
  }
  return rows;
}

Table face_table(const SizingReport& report, std::span<const Index> rows, bool with_verdict) {
  std::vector<Table::Column> columns = {words("Face"),     {"Length (mm)"},      {"Width (mm)"},
                                        {"Size"},          {"Mismatch (mm)"},    {"Largest gap (mm)"},
                                        {"Second choice"}, {"Its mismatch (mm)"}};
  if (with_verdict) columns.push_back(words("Fits"));
  Table table(columns);
  for (const Index row : rows) {
    const SizedFace& face = report.sizing.faces[row];
    std::vector<Html> cells = {short_id(report.population, face.face),
                               decimal(face.measures.length, 1),
                               decimal(face.measures.width, 1),
                               size_tag(face.size),
                               decimal(face.mismatch, 2),
                               decimal(face.max_gap, 2),
                               face.second_size < 0 ? Html("none") : size_tag(face.second_size),
                               decimal(face.second_mismatch, 2)};
    if (with_verdict) cells.emplace_back(face.fits ? "yes" : face.custom ? "no: custom" : "second choice");
    table.add_row(cells, with_verdict && !face.fits);
  }
  return table;
}

bool lists_each_face(const SizingReport& report) {
  return report.is_assignment() && std::ssize(report.sizing.faces) <= 2 * most_listed;
}

}  // namespace

void add_each_face(Page& page, const SizingReport& report) {
  if (!lists_each_face(report) || report.is_of_one_face()) return;
  page.section("Each face");
  page.paragraph(
      html("Any who need a custom mask come first. A size fits within {}. See also <code>assignments.csv</code>.",
           describe(report.sizing.limits)));
  page.table(face_table(report, neediest_rows(report.sizing, std::ssize(report.sizing.faces)), true));
}

void add_custom_masks(Page& page, const SizingReport& report) {
  constexpr Index most_shown = 10;
  const Index custom = report.sizing.everyone.custom, shown = std::min(custom, most_shown);
  if (custom == 0 || lists_each_face(report) || report.is_of_one_face()) return;
  page.section("Custom masks");
  page.paragraph(html("For {}, no size fits within {}.", counted(custom, "face"), describe(report.sizing.limits)));
  page.table(face_table(report, neediest_rows(report.sizing, shown), false),
             html("The worst come first. {}", rest_is_in("custom.csv", shown, custom)));
}

void add_library_plugs(Page& page, const SizingReport& report) {
  if (report.ranking == nullptr || report.ranking->matches.empty()) return;
  const auto& [per_face, matches, rejected] = *report.ranking;
  const Sizing& sizing = report.sizing;
  const Index ranks = std::clamp<Index>(most_listed / std::ssize(sizing.faces), 1, per_face);
  const std::vector<Index> rows = neediest_rows(sizing, most_listed);
  Table table({words("Face"),
               {"Mismatch in its size (mm)"},
               {"Rank"},
               words("Plug"),
               {"Mismatch (mm)"},
               {"Largest gap (mm)"},
               words("Fits")});
  for (const Index row : rows) {
    const SizedFace& face = sizing.faces[row];
    for (Index rank = 0; rank < ranks; ++rank) {
      const PlugMatch& match = matches[row * per_face + rank];
      table.add_row({rank == 0 ? short_id(report.population, face.face) : "",
                     rank == 0 ? decimal(face.mismatch, 2) : "", grouped(rank + 1),
                     short_id(*report.library, match.plug), decimal(match.mismatch, 2), decimal(match.max_gap, 2),
                     match.fits ? "yes" : "no"});
    }
  }
  page.section("Library plugs");
  page.table(table,
             html("The best of the library's {}, with any who need a custom mask first. A plug fits within {}. {}",
                  counted(std::ssize(report.library->faces), "plug"), describe(sizing.limits),
                  rest_is_in("library.csv", std::ssize(rows) * ranks, std::ssize(matches))));
}

}  // namespace facewright::report
