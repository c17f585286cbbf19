#include "host/report/page.hpp"

#include "host/report/wording.hpp"

namespace facewright::report {
namespace {

/// The page is 920 pixels wide, and is shrunk as a whole to fit A4 or Letter, so paper keeps the screen's layout.
constexpr std::string_view page_style = R"(
* { box-sizing: border-box; print-color-adjust: exact; -webkit-print-color-adjust: exact; }
body { max-width: 968px; margin: 0 auto; padding: 32px 24px; color: #1c2530; background: #fff; overflow-wrap: break-word;
  font: 15px/1.45 system-ui, "Segoe UI", Roboto, Helvetica, Arial, sans-serif; }
h1 { margin: 0; font-size: 30px; line-height: 1.2; }
h2 { margin: 36px 0 10px; padding-bottom: 4px; border-bottom: 2px solid #1c2530; font-size: 20px; break-after: avoid; }
header p, nav, figcaption, caption, .keys span { color: #525c68; }
header p { margin: 4px 0; }
nav { display: flex; flex-wrap: wrap; gap: 0 16px; font-size: 13px; }
a { color: #00629b; text-decoration: none; }
p { margin: 10px 0; }
h2 + p { break-after: avoid; }
h2 + p + .scroll { margin-top: 0; }
li::first-letter { text-transform: uppercase; }
code { font-size: 0.92em; }
.lead { margin-top: 20px; font-size: 19px; }
.warning, .aside { padding: 8px 12px; border-left: 4px solid #77818c; break-inside: avoid; }
.warning { border-color: #e69f00; background: #fdf4e0; }
.keys { display: flex; flex-wrap: wrap; gap: 10px; margin: 16px 0; break-inside: avoid; }
.keys div { flex: 1 1 auto; padding: 10px 14px; border-radius: 6px; background: #f1f4f7; }
.keys b { display: block; font-size: 28px; line-height: 1.25; }
.keys span { display: block; font-size: 13px; line-height: 1.3; }
figure { margin: 18px 0; }
figure.short, .panel, tr, table.short { break-inside: avoid; }
.panels { display: flex; flex-wrap: wrap; gap: 10px 14px; justify-content: space-evenly; }
.panel { max-width: 100%; text-align: center; }
.pair { display: flex; justify-content: center; }
.pair svg { min-width: 0; }
.panel > h3 { margin: 4px 0 6px; font-size: 13px; }
.panel > h3 small { font-size: inherit; font-weight: normal; }
figcaption, caption { padding-top: 6px; font-size: 13px; text-align: left; caption-side: bottom; break-before: avoid; }
.legend { display: flex; flex-wrap: wrap; gap: 0 18px; justify-content: center; font-size: 13px; break-before: avoid; }
.legend svg { margin-right: 6px; vertical-align: -1px; }
.scroll { margin: 16px 0; overflow-x: auto; }
table { width: 100%; border-collapse: collapse; font-size: 14px; font-variant-numeric: tabular-nums; }
th, td { padding: 4px 8px; text-align: right; border-bottom: 1px solid #e1e6eb; }
th { border-color: #77818c; font-size: 13px; line-height: 1.25; vertical-align: bottom; }
td { white-space: nowrap; vertical-align: top; }
.text { text-align: left; white-space: normal; }
td.text { overflow-wrap: anywhere; min-width: 5em; }
tr.marked { background: #fdf4e0; }
.swatch { display: inline-block; width: 10px; height: 10px; margin-left: 6px; border-radius: 50%; }
svg { max-width: 100%; height: auto; overflow: visible; fill: none; stroke-linecap: round; stroke-linejoin: round; }
text { fill: #1c2530; font-size: 12px; text-anchor: middle; }
.tick { fill: #525c68; font-size: 11px; }
.start { text-anchor: start; }
.end { text-anchor: end; }
.white { fill: #fff; }
.bold { font-size: 11px; font-weight: bold; }
.halo { stroke: #fff; stroke-width: 3px; stroke-opacity: 0.85; paint-order: stroke; font-size: 11px; }
.cells { stroke-width: 1.2; stroke-linecap: butt; shape-rendering: crispEdges; }
@page { margin: 14mm; }
@media print { body { width: 920px; padding: 0; zoom: 0.74; } nav { display: none; } .scroll { overflow: visible; } }
)";

Html class_for(const Table::Column& column) {
  return column.holds == Table::Holds::text ? html(R"( class="text")") : Html();
}

}  // namespace

void Table::add_row(const std::vector<Html>& cells, bool is_marked) {
  rows_ += is_marked ? html(R"(<tr class="marked">)") : html("<tr>");
  for (std::size_t i = 0; i < cells.size(); ++i) rows_ += html("<td{}>{}</td>", class_for(columns_.at(i)), cells[i]);
  rows_ += html("</tr>\n");
  ++row_count_;
}

Html Table::markup(const Html& caption) const {
  constexpr int most_rows_kept_together = 16;
  Html headings;
  for (const Column& column : columns_) headings += html("<th{}>{}</th>", class_for(column), column.heading);
  return html("<table{}>{}<thead><tr>{}</tr></thead>\n{}</table>",
              row_count_ <= most_rows_kept_together ? html(R"( class="short")") : Html(),
              caption.empty() ? Html() : html("<caption>{}</caption>", caption), headings, rows_);
}

Html panel(const Html& title, const Html& content) { return html("<h3>{}</h3>{}", title, content); }

Html abreast(const Html& left, const Html& right) { return html(R"(<div class="pair">{}{}</div>)", left, right); }

void Page::section(const Html& heading) {
  ++sections_;
  contents_ += html(R"(<a href="#part-{}">{}</a>)", sections_, heading);
  body_ += html("<h2 id=\"part-{}\">{}</h2>\n", sections_, heading);
}

void Page::paragraph(const Html& text) { body_ += html("<p>{}</p>\n", text); }

void Page::lead(const Html& text) { body_ += html("<p class=\"lead\">{}</p>\n", text); }

void Page::warning(const Html& text) { body_ += html("<p class=\"warning\">{}</p>\n", text); }

void Page::aside(const Html& text) { body_ += html("<p class=\"aside\">{}</p>\n", text); }

void Page::list(const std::vector<Html>& items) {
  body_ += html("<ul>");
  for (const Html& item : items) body_ += html("<li>{}</li>", item);
  body_ += html("</ul>\n");
}

void Page::key_figures(const std::vector<KeyFigure>& figures) {
  body_ += html(R"(<div class="keys">)");
  for (const auto& [value, meaning] : figures) body_ += html("<div><b>{}</b><span>{}</span></div>", value, meaning);
  body_ += html("</div>\n");
}

void Page::figure(const std::vector<Html>& panels, const Html& caption, const Html& legend) {
  constexpr std::size_t most_panels_kept_together = 6;
  body_ += html(R"(<figure{}><div class="panels">)",
                panels.size() <= most_panels_kept_together ? html(R"( class="short")") : Html());
  for (const Html& content : panels) body_ += html("<div class=\"panel\">{}</div>\n", content);
  body_ += html("</div>{}<figcaption><b>Figure {}.</b> {}</figcaption></figure>\n", legend, ++figures_, caption);
}

void Page::table(const Table& table, const Html& caption) {
  body_ += html("<div class=\"scroll\">{}</div>\n", table.markup(caption));
}

std::string Page::text() const {
  // The policy is a second guard: a browser would refuse a script or a request even if one got in.
  return fmt::format(R"(<!DOCTYPE html>
<html lang="en">
<meta charset="utf-8">
<meta http-equiv="Content-Security-Policy" content="default-src 'none'; img-src data:; style-src 'unsafe-inline'">
<meta name="viewport" content="width=device-width">
<title>{0}</title>
<style>{1}</style>
<header><h1>{0}</h1><p>{2}</p><nav>{3}</nav></header>
{4}</html>
)",
                     title_.markup(), page_style, subtitle_.markup(), contents_.markup(), body_.markup());
}

Html rest_is_in(std::string_view file, Index shown, Index total) {
  if (shown >= total) return html("See also <code>{}</code>.", file);
  return html("{} of {} are shown; all are in <code>{}</code>.", grouped(shown), grouped(total), file);
}

}  // namespace facewright::report
