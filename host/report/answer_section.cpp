// What a sizing's page leads with: the sizes, their tariffs, and how many people they fit.
#include <algorithm>

#include "host/report/sizing_sections.hpp"

namespace facewright::report {
namespace {

void warn_of_leaks(Page& page) {
  page.aside(
      html("<b>Geometric fit does not replace a leak test.</b> <i>Mismatch</i> is the RMS distance between a mask's "
           "seal line and a person's, once they are best aligned. No standard gives a pass mark for it."));
}

void add_verdict_on_one(Page& page, const SizingReport& report) {
  const SizedFace& face = report.sizing.faces[0];
  const std::string id = short_id(report.population, face.face), limits = describe(report.sizing.limits);
  if (face.fits) {
    page.lead(html("Face <b>{}</b> takes <b>size {}</b>, which fits within {}.", id, face.size + 1, limits));
  } else if (face.custom) {
    page.lead(html("Face <b>{}</b> needs <b>a custom mask</b>: no size fits within {}.", id, limits));
  } else {
    page.lead(html("Face <b>{}</b> is issued size {}, which does not fit within {}. <b>Size {}</b> does.", id,
                   face.size + 1, limits, face.second_size + 1));
  }
  std::vector<KeyFigure> figures = {{html("Size {}", face.size + 1), face.fits ? "first choice" : "issued, but no fit"},
                                    {in_mm(face.mismatch), "mismatch"},
                                    {in_mm(face.max_gap), "largest gap"}};
  if (face.second_size >= 0) {
    figures.push_back({html("Size {}", face.second_size + 1), "second choice, at " + in_mm(face.second_mismatch)});
  }
  page.key_figures(figures);
}

void add_verdict_on_many(Page& page, const SizingReport& report) {
  constexpr Index few_faces = 100;
  const Sizing& sizing = report.sizing;
  const GroupFit& everyone = sizing.everyone;
  const Index sizes = std::ssize(sizing.sizes);
  const Html expected = everyone.held_out ? html(" Of new faces from the same population, expect about <b>{}</b>.",
                                                 percent(everyone.held_out->percent_fitted))
                                          : Html();
  page.lead(html("<b>{}</b> {} <b>{}</b> of {} within {}.{}", counted(sizes, "size"), sizes == 1 ? "fits" : "fit",
                 percent(everyone.fitted.percent),
                 report.weights.empty() ? "these " + counted(everyone.faces, "face") : "the weighted population",
                 describe(sizing.limits), expected));
  if (const std::string verdict = describe_accommodation(sizing); !verdict.empty()) {
    is_accommodated(sizing) ? page.paragraph(html("<b>Target met.</b> {}", verdict))
                            : page.warning(html("<b>Target missed.</b> {}", verdict));
  }
  if (!report.is_assignment() && everyone.faces < few_faces)
    page.warning(html("<b>With only {}, these shares are rough.</b>", counted(everyone.faces, "face")));
  page.key_figures(
      {{grouped(sizes), sizes == 1 ? "size" : "sizes"},
       {percent(everyone.fitted.percent),
        has_interval(everyone.fitted) ? html("fitted; 95% interval {}", interval_of(everyone.fitted)) : "fitted"},
       {in_mm(everyone.fit.mean_mismatch), "mean mismatch"},
       {grouped(everyone.custom), everyone.custom == 1 ? "face needs a custom mask" : "faces need a custom mask"}});
}

void add_shares_fitted(Page& page, const SizingReport& report) {
  const Sizing& sizing = report.sizing;
  std::vector<Table::Column> columns = {words("Share accommodated")};
  for (const int mm : tabled_tolerances) columns.push_back({html("Within {} mm", mm)});
  columns.push_back({"Mean mismatch"});
  Table table(columns);
  const auto add = [&](const char* who, const FitFigures& fit) {
    std::vector<Html> cells = {who};
    for (const int mm : tabled_tolerances) cells.emplace_back(percent(fit.percent_within(mm)));
    cells.emplace_back(in_mm(fit.mean_mismatch));
    table.add_row(cells);
  };
  add(report.is_assignment() ? "These faces" : "Training faces", sizing.everyone.fit);
  Html caption;
  if (sizing.everyone.held_out) {
    add("Held-out faces", *sizing.everyone.held_out);
    caption =
        "Training faces made the sizes. Each held-out face is tried on sizes that were made without it, as a new "
        "arrival would be. ";
  }
  if (sizing.limits.max_gap)
    caption +=
        html("At every tolerance, the largest gap must be within {} mm too.", significant(*sizing.limits.max_gap, 4));
  page.table(table, caption);
}

/// Sums over the faces that were issued one size.
struct SizeTally {
  double weight = 0, mismatch = 0, fitted = 0;
};

void add_size_table(Page& page, const SizingReport& report) {
  const Sizing& sizing = report.sizing;
  std::vector<SizeTally> tallies(sizing.sizes.size());
  for (const SizedFace& face : sizing.faces) {
    SizeTally& tally = tallies[face.size];
    const double weight = report.weight(face);
    tally = {tally.weight + weight, tally.mismatch + weight * face.mismatch, tally.fitted + (face.fits ? weight : 0)};
  }
  Table table({{"Size"},
               {"Faces"},
               {"Tariff"},
               {"95% interval"},
               {"Length (mm)"},
               {"Width (mm)"},
               {"Depth (mm)"},
               {"Mean mismatch (mm)"},
               {"Fitted"},
               words("Representative")});
  for (int k = 0; k < std::ssize(sizing.sizes); ++k) {
    const Size& size = sizing.sizes[k];
    const auto [weight, mismatch, fitted] = tallies[k];
    table.add_row({size_tag(k), grouped(size.count), html("<b>{}</b>", percent(size.tariff_percent)),
                   interval_of(sizing.everyone.tariffs[k]), decimal(size.length, 1), decimal(size.width, 1),
                   decimal(size.depth, 1), decimal(mismatch / weight, 2), percent(100 * fitted / weight),
                   shortened(size.representative, 24)});
  }
  page.table(table,
             html("Sizes run from the shortest. Depth is from the cheeks to the nose tip, and the representative "
                  "is the size's most typical training face. Fitted means within {}. See also "
                  "<code>sizes.csv</code>.",
                  describe(sizing.limits)));
}

void add_tariff_figure(Page& page, const Sizing& sizing) {
  constexpr int most_labelled = 16;
  const int sizes = static_cast<int>(sizing.sizes.size());
  if (sizes == 1) return;
  Axis numbers{"Size", {0.4, sizes + 0.6}};
  for (int size = 1; size <= sizes; size += sizes > 2 * most_labelled ? 3 : 1)
    numbers.ticks.push_back({1.0 * size, std::to_string(size)});
  Plot plot("Tariffs", {std::min(140.0 * sizes, 840.0), 130}, numbers, {"Tariff (%)", {0, 0}});
  for (int k = 0; k < sizes; ++k) {
    const auto [tariff, low, high] = sizing.everyone.tariffs[k];
    plot.bar({k + 0.66, k + 1.34}, {0, tariff}, series_colour(k), 0.85);
    plot.whisker({k + 1.0, low}, {k + 1.0, high});
    if (sizes <= most_labelled) plot.label({k + 1.0, high}, percent(tariff), Side::above);
  }
  page.figure({plot.svg()},
              "The tariff is each size's share of people, and so of the stock to order. Whiskers are 95% "
              "bootstrap intervals: how far it might move with another survey of this many faces.");
}

void warn_of_groups(Page& page, const Sizing& sizing) {
  const Index count = std::ranges::count(sizing.groups, true, &GroupFit::badly_served);
  if (count == 0) return;
  const GroupFit& worst = worst_served(sizing.groups);
  page.warning(html("<b>{} {} badly served.</b> Where {} is {}, only {} are fitted.", counted(count, "group"),
                    count == 1 ? "is" : "are", shortened(worst.column), shortened(worst.value),
                    percent(worst.fitted.percent)));
}

}  // namespace

void add_answer(Page& page, const SizingReport& report) {
  if (report.is_of_one_face()) {
    add_verdict_on_one(page, report);
    warn_of_leaks(page);
    return;
  }
  add_verdict_on_many(page, report);
  add_shares_fitted(page, report);
  warn_of_groups(page, report.sizing);
  warn_of_leaks(page);
  page.section("Sizes and tariffs");
  add_size_table(page, report);
  add_tariff_figure(page, report.sizing);
}

}  // namespace facewright::report
