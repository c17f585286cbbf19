#include "host/report/cluster_page.hpp"

#include <algorithm>

#include "host/report/plot.hpp"
#include "host/report/wording.hpp"

namespace facewright::report {
namespace {

/// The first two components if there is a KLT, or else the first two columns. With only one, membership goes up.
Html partition_plot(const ClusterOutcome& outcome, const Partition& partition) {
  constexpr Index most_rows = 2500;
  const TableClustering& found = outcome.clustering;
  const Matrix& rows = found.klt ? found.scores : outcome.table;
  const auto title = [&](Index column) -> std::string {
    if (column >= rows.columns) return "Highest membership";
    return found.klt ? fmt::format("Component {}", column + 1) : shortened(outcome.columns[column]);
  };
  const auto place = [&](Index row) {
    return Xy{rows(row, 0), rows.columns > 1 ? rows(row, 1) : found.memberships(row, found.fuzzy.labels[row])};
  };
  std::vector<std::vector<Xy>> members(partition.centres.rows);
  const Index shown = std::min(rows.rows, most_rows);
  for (Index i = 0; i < shown; ++i)
    members[partition.labels[i * rows.rows / shown]].push_back(place(i * rows.rows / shown));

  Plot plot("The rows, coloured by cluster", {350, 280}, {title(0)}, {title(1)});
  for (int k = 0; k < std::ssize(members); ++k) plot.dots(members[k], {series_colour(k), 4.5, 0.6});
  for (int k = 0; k < std::ssize(members); ++k) {
    Xy middle{partition.centres(k, 0), rows.columns > 1 ? partition.centres(k, 1) : 1};
    if (found.klt) {
      middle = {};
      const auto count = static_cast<double>(members[k].size());
      for (const Xy point : members[k]) middle = {middle.x + point.x / count, middle.y + point.y / count};
    }
    if (!members[k].empty()) plot.badge(middle, k + 1, series_colour(k));
  }
  return plot.svg();
}

void add_cluster_centres(Page& page, const ClusterOutcome& outcome) {
  constexpr Index most_columns = 6;
  const TableClustering& found = outcome.clustering;
  const Index shown = std::min(outcome.table.columns, most_columns);
  std::vector<Table::Column> columns = {{"Cluster"}, {"Rows"}, {"Share"}};
  for (const std::string& name : std::span(outcome.columns).first(shown)) columns.push_back({shortened(name, 20)});
  columns.push_back({"Representative"});
  columns.push_back({"Share by k-means"});
  Table table(std::move(columns));
  for (Index k = 0; k < found.fuzzy.centres.rows; ++k) {
    std::vector<Html> cells = {grouped(k + 1), grouped(found.fuzzy.counts[k]), percent(100 * found.fuzzy.shares[k])};
    for (const double value : found.fuzzy.centres.row(k).first(shown)) cells.emplace_back(significant(value, 5));
    cells.emplace_back(shortened(outcome.ids[found.representatives[k]], 20));
    cells.emplace_back(percent(100 * found.crisp.shares[k]));
    table.add_row(cells);
  }
  page.table(table, html("The fuzzy centres, in the table's own units{}. A row counts for its cluster of highest "
                         "membership, and shares use any weights.",
                         shown < outcome.table.columns ? "; centres.csv has every column" : ""));
}

void add_validity(Page& page, const TableClustering& found) {
  const auto curve = [&](const char* title, const char* advice, double Validity::* index) {
    std::vector<Xy> points;
    points.reserve(found.sweep.size());
    for (const Validity& step : found.sweep) points.push_back({static_cast<double>(step.clusters), step.*index});
    Plot plot(title, {195, 150}, {.title = "Clusters", .whole = true}, {title});
    plot.rule_at_x(found.validity.clusters);
    plot.line(points, {Colour::blue});
    plot.dots(points, {Colour::blue, 6});
    return panel(advice, plot.svg());
  };
  page.section("How many clusters");
  page.figure({curve("Xie-Beni", "Lower is better", &Validity::xie_beni),
               curve("Partition coefficient", "Higher is crisper", &Validity::partition_coefficient),
               curve("Calinski-Harabasz", "Higher is better", &Validity::calinski_harabasz)},
              "The dashed line is the number used. With no clear best, the rows are one cloud, and any division of it "
              "is a convenience.");
  Table table({{"Clusters"},
               {"Fuzziness"},
               {"Objective"},
               {"Partition coefficient"},
               {"Entropy"},
               {"Xie-Beni"},
               {"K-means objective"},
               {"Calinski-Harabasz"}});
  for (const Validity& v : found.sweep) {
    table.add_row({grouped(v.clusters), significant(v.fuzziness, 3), significant(v.objective, 6),
                   decimal(v.partition_coefficient, 3), decimal(v.partition_entropy, 3), significant(v.xie_beni, 3),
                   significant(v.k_means_objective, 6), significant(v.calinski_harabasz, 4)});
  }
  page.table(table);
}

}  // namespace

std::string cluster_page(const ClusterOutcome& outcome, std::string_view table_name, const RunFacts& run) {
  const TableClustering& found = outcome.clustering;
  Page page = start_page(counted(found.validity.clusters, "cluster"),
                         html("{} and {} of {}", counted(outcome.table.rows, "row"),
                              counted(outcome.table.columns, "column"), shortened(table_name)),
                         run);
  page.key_figures(
      {{significant(found.validity.objective, 6), html("objective, at a fuzziness of {}", found.validity.fuzziness)},
       {decimal(found.validity.partition_coefficient, 3), "partition coefficient"},
       {grouped(found.fuzzy.restarts_at_best), "restarts reached it"},
       {percent(100 * found.agreement), "are in the same cluster by k-means"}});
  page.section("Clusters");
  const Html caption = found.klt
                           ? html("The components keep {} of the variance. Each number lies amid its cluster's rows.",
                                  percent(100 * found.variance_kept))
                           : html("Each number lies on its centre.{}",
                                  outcome.table.columns > 2 ? " Clusters overlap in any two of the columns." : "");
  page.figure({panel("Fuzzy c-means", partition_plot(outcome, found.fuzzy)),
               panel("K-means", partition_plot(outcome, found.crisp))},
              caption);
  add_cluster_centres(page, outcome);
  if (!found.sweep.empty()) add_validity(page, found);
  add_closing_sections(page, run, outcome.rejected, "row");
  return page.text();
}

}  // namespace facewright::report
