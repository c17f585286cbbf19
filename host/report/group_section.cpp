// Fit and tariffs by group.
#include <algorithm>

#include "host/report/sizing_sections.hpp"

namespace facewright::report {
namespace {

using Groups = std::vector<const GroupFit*>;

/// Everyone, and then the groups in their own order. If there are too many, the worst served stay.
Groups groups_to_show(const Sizing& sizing) {
  constexpr std::size_t most_groups = 30;
  Groups groups(sizing.groups.size());
  std::ranges::transform(sizing.groups, groups.begin(), [](const GroupFit& group) { return &group; });
  std::ranges::stable_sort(
      groups, {}, [](const GroupFit* group) { return std::pair(!group->badly_served, group->fitted.percent); });
  groups.resize(std::min(groups.size(), most_groups));
  std::ranges::sort(groups);
  groups.insert(groups.begin(), &sizing.everyone);
  return groups;
}

std::string group_name(const GroupFit& group, std::size_t most_bytes) {
  if (group.column.empty()) return "Everyone";
  return shortened(group.column, most_bytes) + ": " + shortened(group.value, most_bytes);
}

Axis row_axis(const Groups& groups) {
  return {.covers = {-0.5, static_cast<double>(groups.size()) - 0.5}, .reversed = true};
}

Frame row_frame(const Groups& groups) { return {300, 21.0 * static_cast<double>(groups.size())}; }

Html fitted_plot(const Groups& groups) {
  Axis names = row_axis(groups);
  for (double row = 0; const GroupFit* group : groups) names.ticks.push_back({row++, group_name(*group, 16)});
  Plot plot("Share fitted by group", row_frame(groups), {"Fitted (%)", {90, 100}}, names);
  plot.rule_at_x(groups[0]->fitted.percent);
  for (double row = 0; const GroupFit* group : groups) {
    const auto [fitted, low, high] = group->fitted;
    plot.whisker({low, row}, {high, row});
    plot.dots({{fitted, row}}, group->badly_served ? Pen{Colour::vermilion, 12} : Pen{Colour::blue, 8});
    ++row;
  }
  return plot.svg();
}

Html group_tariff_plot(const Groups& groups) {
  Plot plot("Tariffs by group", row_frame(groups), {"Tariff (%)", {0, 100}}, row_axis(groups));
  for (double row = 0; const GroupFit* group : groups) {
    double start = 0;
    for (int size = 0; size < std::ssize(group->tariffs); ++size) {
      const double share = group->tariffs[size].percent, end = std::min(start + share, 100.0);
      if (share > 0) plot.numbered_bar({start, end}, {row - 0.4, row + 0.4}, size + 1, series_colour(size));
      start = end;
    }
    ++row;
  }
  return plot.svg();
}

Table group_table(const Groups& groups) {
  const bool has_held_out = groups[0]->held_out.has_value();
  std::vector<Table::Column> columns = {words("Group"), {"Faces"}, {"Fitted"}, {"95% interval"}};
  if (has_held_out) columns.push_back({"Held out"});
  columns.insert(columns.end(), {{"Mean mismatch (mm)"}, {"Custom masks"}, {""}});
  Table table(columns);
  for (const GroupFit* group : groups) {
    std::vector<Html> cells = {group_name(*group, 40), grouped(group->faces), percent(group->fitted.percent),
                               interval_of(group->fitted)};
    if (has_held_out) cells.emplace_back(percent(group->held_out ? group->held_out->percent_fitted : NAN));
    cells.insert(cells.end(), {decimal(group->fit.mean_mismatch, 2), grouped(group->custom),
                               group->badly_served ? html("<b>badly served</b>") : Html()});
    table.add_row(cells, group->badly_served);
  }
  return table;
}

}  // namespace

void add_groups(Page& page, const SizingReport& report) {
  using enum LegendEntry::Kind;
  const Sizing& sizing = report.sizing;
  if (sizing.groups.empty() || report.is_of_one_face()) return;
  const Groups groups = groups_to_show(sizing);
  const Index shown = std::ssize(groups) - 1, total = std::ssize(sizing.groups);
  page.section("Groups");
  page.figure(
      {panel("Share fitted", fitted_plot(groups)), panel("Tariffs, by the size's number", group_tariff_plot(groups))},
      html("The share of each group that is fitted within {}, with its 95% interval, and the sizes that it takes. "
           "A group is badly served if all of its interval lies below everyone's share.",
           describe(sizing.limits)),
      legend({{"Group", {Colour::blue, 8}, dot},
              {"Badly served", {Colour::vermilion, 12}, dot},
              {"Everyone's share", Plot::rule_pen}}));
  page.table(group_table(groups), html("{}{}", shown < total ? "These are the worst served groups. " : "",
                                       rest_is_in("groups.csv", shown, total)));
}

}  // namespace facewright::report
