// How much rests on the tolerance, and what fit tests say of it.
#include "host/report/sizing_sections.hpp"

namespace facewright::report {
namespace {

std::vector<Xy> accommodation_curve(const FitFigures& fit) {
  std::vector<Xy> points(FitFigures::steps);
  for (int step = 0; step < FitFigures::steps; ++step)
    points[step] = {step * FitFigures::step, fit.percent_by_tolerance[step]};
  return points;
}

}  // namespace

void add_accommodation(Page& page, const SizingReport& report) {
  if (report.is_of_one_face()) return;
  const Sizing& sizing = report.sizing;
  const GroupFit& everyone = sizing.everyone;
  const std::vector<Xy> curve = accommodation_curve(everyone.fit);
  Plot plot("Share accommodated against tolerance", {760, 210}, {"Tolerance on the mismatch (mm)", {0, curve.back().x}},
            {"Accommodated (%)", {0, 100}});
  if (sizing.limits.tolerance < curve.back().x) plot.rule_at_x(sizing.limits.tolerance, describe(sizing.limits));
  plot.line(curve, training_pen);
  if (everyone.held_out) plot.line(accommodation_curve(*everyone.held_out), held_out_pen);
  for (const int mm : tabled_tolerances) {
    const Xy point = {1.0 * mm, everyone.fit.percent_within(mm)};
    plot.dots({point}, {training_pen.colour, 7});
    plot.label(point, percent(point.y), Side::upper_left);
  }
  page.section("Tolerance");
  page.figure({plot.svg()},
              html("The share of people accommodated at each tolerance. Where the curve is steep, the answer rests on "
                   "the tolerance more than on the sizes. This report uses {}.",
                   describe(sizing.limits)),
              everyone.held_out ? training_legend() : Html());
}

void add_fit_tests(Page& page, const SizingReport& report) {
  const Sizing& sizing = report.sizing;
  if (!sizing.fit_tests) return;
  const auto& [tests, passes, concordance, tolerance, low, high, failure] = *sizing.fit_tests;
  std::vector<KeyFigure> figures = {
      {html("{} of {}", grouped(passes), grouped(tests)), "fit tests were passed"},
      {decimal(concordance, 2), "chance that a pass has less mismatch than a failure; 0.5 tells nothing"}};
  if (tolerance) {
    figures.push_back(
        {in_mm(*tolerance), html("mismatch at which half pass; 95% interval {} to {}", decimal(low, 2), in_mm(high))});
  }
  page.section("Fit tests");
  page.key_figures(figures);
  page.paragraph(html("{}This report uses {}.",
                      tolerance ? Html() : html("They give no tolerance, since {}. ", failure),
                      describe(sizing.limits)));
}

}  // namespace facewright::report
