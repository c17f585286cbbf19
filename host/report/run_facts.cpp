#include "host/report/run_facts.hpp"

#include <algorithm>
#include <cctype>

#include "host/report/wording.hpp"

namespace facewright::report {
namespace {

constexpr std::size_t longest_sentence = 500;

void add_notes(Page& page, std::span<const std::string> notes) {
  constexpr Index most_notes = 100;
  const Index shown = std::min(std::ssize(notes), most_notes);
  std::vector<Html> items;
  for (const std::string& note : notes.first(shown)) items.emplace_back(shortened(note, longest_sentence));
  if (shown < std::ssize(notes)) items.push_back(rest_is_in("summary.json", shown, std::ssize(notes)));
  page.section("Notes");
  page.list(items);
}

void add_rejections(Page& page, std::span<const Rejection> rejected, std::string_view noun) {
  const Index shown = std::min(std::ssize(rejected), most_listed);
  std::string heading(noun);
  heading[0] = static_cast<char>(std::toupper(heading[0]));
  Table table({words(heading), words("Where"), words("Why")});
  for (const auto& [face, file, line, reason] : rejected.first(shown)) {
    table.add_row({shortened(face), html("{}{}", shortened(file), line > 0 ? html(", line {}", line) : Html()),
                   shortened(reason, longest_sentence)});
  }
  page.section("Set aside");
  page.table(table, html("{} could not be used, and had no part in any figure here. {}",
                         counted(std::ssize(rejected), noun), rest_is_in("rejected.csv", shown, std::ssize(rejected))));
}

}  // namespace

Page start_page(const Html& title, const Html& subject, const RunFacts& run) {
  Page page(title, html("{} · {}", subject, run.maker));
  if (!run.simulated.empty()) page.warning(html("<b>{} are simulated.</b> They are not survey data.", run.simulated));
  return page;
}

void add_closing_sections(Page& page, const RunFacts& run, std::span<const Rejection> rejected, std::string_view noun) {
  if (!run.notes.empty()) add_notes(page, run.notes);
  if (!rejected.empty()) add_rejections(page, rejected, noun);
}

}  // namespace facewright::report
