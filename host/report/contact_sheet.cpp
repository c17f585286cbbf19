#include "host/report/contact_sheet.hpp"

#include <fmt/core.h>

#include "host/report/html.hpp"
#include "host/report/portrait.hpp"

namespace facewright::report {

std::string_view contact_sheet_start() {
  return R"(<!DOCTYPE html>
<html lang="en">
<meta charset="utf-8">
<meta name="viewport" content="width=device-width">
<title>Seal lines</title>
<style>
body { font: 14px system-ui, sans-serif; margin: 16px; }
main { display: grid; grid-template-columns: repeat(auto-fill, minmax(250px, 1fr)); gap: 8px; }
figure { margin: 0; padding: 4px; background: #eee; overflow-wrap: anywhere; break-inside: avoid; }
.set-aside { order: -2; background: #f8c9c4; }
.doubtful { order: -1; background: #ffe29a; }
svg { display: block; width: 100%; fill: none; stroke-linecap: round; stroke-linejoin: round; }
.line { stroke: #e4002b; stroke-width: 1.2; }
.marks { stroke: #0057e7; stroke-width: 3; }
</style>
<h1>Seal lines</h1>
<p>Each scan from the front and from its right, with the seal line in red and the delineators in blue. Scans that were
set aside come first, and then those in doubt. To leave one out, put <code>yes</code> in the <code>exclude</code> column
of <code>subjects.csv</code>.</p>
<main>
)";
}

std::string drawn_card(std::string_view face, const SealDrawing& drawing) {
  const std::string doubts = describe_doubts(drawing.quality);
  return fmt::format("<figure{}>{}<figcaption><b>{}</b> {}</figcaption></figure>\n",
                     doubts.empty() ? "" : " class=\"doubtful\"", portrait_svg(drawing), html_text(face), doubts);
}

std::string set_aside_card(std::string_view face, std::string_view reason) {
  return fmt::format("<figure class=\"set-aside\"><figcaption><b>{}</b> was set aside: {}</figcaption></figure>\n",
                     html_text(face), html_text(reason));
}

std::string_view contact_sheet_end() { return "</main>\n</html>\n"; }

}  // namespace facewright::report
