// What more sizes would buy, and how faces flow between them.
#include <algorithm>

#include "host/report/sizing_sections.hpp"

namespace facewright::report {
namespace {

constexpr double least_safety_factor = 1.2;

using Steps = std::span<const SweepStep>;

Plot plot_over_sizes(const Sizing& sizing, Frame frame, Axis figure) {
  const std::string description = figure.title;
  Plot plot(description, frame, {.title = "Number of sizes", .whole = true}, std::move(figure));
  const auto chosen = static_cast<double>(sizing.sizes.size());
  plot.bar({chosen - 0.3, chosen + 0.3}, {-Plot::edge, Plot::edge}, Colour::orange, 0.2);
  return plot;
}

void add_series(Plot& plot, Steps steps, const Pen& pen, const std::function<double(const SweepStep&)>& figure) {
  std::vector<Xy> points;
  for (const SweepStep& step : steps) points.push_back({1.0 * step.sizes, figure(step)});
  plot.line(points, pen);
  plot.dots(points, {pen.colour, 5});
}

void add_fit_figure(Page& page, const Sizing& sizing) {
  const auto fit_plot = [&](Axis axis, double FitFigures::* figure) {
    Plot plot = plot_over_sizes(sizing, {380, 190}, std::move(axis));
    add_series(plot, sizing.sweep, training_pen, [&](const SweepStep& step) { return step.fit.*figure; });
    add_series(plot, sizing.sweep, held_out_pen,
               [&](const SweepStep& step) { return step.held_out ? *step.held_out.*figure : NAN; });
    return plot;
  };
  Plot fitted = fit_plot({"Fitted (%)", {90, 100}}, &FitFigures::percent_fitted);
  if (const std::optional<double> target = sizing.options.accommodate) fitted.rule_at_y(*target, "target");
  const bool has_held_out =
      std::ranges::any_of(sizing.sweep, [](const SweepStep& step) { return step.held_out.has_value(); });
  page.figure(
      {panel("Accommodation", fitted.svg()),
       panel("Fit", fit_plot({"Mean mismatch (mm)"}, &FitFigures::mean_mismatch).svg())},
      html("What each further size buys. Fitted means within {}. The system of this report is shaded.{}",
           describe(sizing.limits),
           has_held_out ? " Once the held-out curve levels off, more sizes serve only the faces that made them." : ""),
      has_held_out ? training_legend() : Html());
}

void add_validity_figure(Page& page, const Sizing& sizing) {
  const auto index_plot = [&](Axis axis, double SweepStep::* index) {
    Plot plot = plot_over_sizes(sizing, {235, 140}, std::move(axis));
    add_series(plot, sizing.sweep, training_pen, [&](const SweepStep& step) { return step.*index; });
    return plot;
  };
  Plot safety = index_plot({.title = "Safety factor", .logarithmic = true}, &SweepStep::safety_factor);
  safety.rule_at_y(least_safety_factor, "should be above this");
  page.figure({panel(html("Xie-Beni <small>lower is better</small>"),
                     index_plot({"Index", {0, 0}}, &SweepStep::xie_beni).svg()),
               panel(html("Partition coefficient <small>higher is crisper</small>"),
                     index_plot({"Coefficient", {0, 1}}, &SweepStep::partition_coefficient).svg()),
               panel(html("Safety factor <small>faces / (sizes × features)</small>"), safety.svg())},
              "How distinct the clusters are, and whether there are faces enough for them. Faces vary smoothly, so "
              "the first two seldom single out a number; they also jump where the winning features change.");
}

/// Where each size's block lies along a row, in percent of faces and with a gap between blocks.
std::vector<Interval> flow_blocks(const SweepStep& step, double per_face, double all_gaps) {
  const double gap = all_gaps / std::max(step.sizes - 1, 1);
  std::vector<Interval> blocks;
  for (double start = step.sizes == 1 ? all_gaps / 2 : 0; const Index count : step.counts) {
    blocks.push_back({start, start + per_face * static_cast<double>(count)});
    start = blocks.back().high + gap;
  }
  return blocks;
}

/// A band that leaves one stretch and reaches another, both square on.
void add_ribbon(Plot& plot, Xy from, Xy to, double width, Colour colour, int steps) {
  std::vector<Xy> left, right;
  for (int step = 0; step <= steps; ++step) {
    const double t = 1.0 * step / steps;
    left.push_back({std::lerp(from.x, to.x, t * t * (3 - 2 * t)), std::lerp(from.y, to.y, t)});
    right.push_back({left.back().x + width, left.back().y});
  }
  plot.band(left, right, colour, 0.35);
}

void add_flow_figure(Page& page, const Sizing& sizing) {
  // The thinnest ribbons could not be seen, and there can be thousands of them in a row.
  constexpr double all_gaps = 8, half_block = 0.17, thinnest_ribbon = 0.4;
  const Steps steps = sizing.sweep;
  const auto rows = static_cast<double>(steps.size());
  const double per_face = (100 - all_gaps) / static_cast<double>(sizing.everyone.faces);
  Axis numbers{.title = "Number of sizes", .covers = {-0.3, rows - 0.7}, .reversed = true};
  for (double row = 0; const SweepStep& step : steps) numbers.ticks.push_back({row++, std::to_string(step.sizes)});
  Plot plot("How faces flow between sizes", {850, std::min(56 * rows, 1100.0)}, {.covers = {0, 100}}, numbers);

  std::vector<Interval> above;
  for (double row = 0; const SweepStep& step : steps) {
    const std::vector<Interval> blocks = flow_blocks(step, per_face, all_gaps);
    std::vector<Interval> below = blocks;
    for (int from = 0; from < step.flow.rows; ++from) {
      for (int to = 0; to < step.flow.columns; ++to) {
        const double width = per_face * step.flow(from, to);
        if (width >= thinnest_ribbon) {
          add_ribbon(plot, {above[from].low, row - 1 + half_block}, {below[to].low, row - half_block}, width,
                     series_colour(from), rows > 20 ? 1 : 10);
        }
        above[from].low += width;
        below[to].low += width;
      }
    }
    for (int size = 0; size < step.sizes; ++size)
      plot.numbered_bar(blocks[size], {row - half_block, row + half_block}, size + 1, series_colour(size));
    above = blocks;
    ++row;
  }
  page.figure(
      {plot.svg()},
      html("How faces flow between sizes as their number grows. Each row is a system, and each numbered block a "
           "size, as wide as its share of the faces. A block that passes down whole is a group that holds "
           "together. The smallest flows are only in <code>flow.csv</code>."));
}

void add_sweep_table(Page& page, const Sizing& sizing) {
  Table table({{"Sizes"},
               words("Features"),
               {"Fitted"},
               {"Held out"},
               {"Mean mismatch (mm)"},
               {"Held out (mm)"},
               {"Xie-Beni"},
               {"Partition coefficient"},
               {"Safety factor"}});
  for (const SweepStep& step : sizing.sweep) {
    const bool is_chosen = step.sizes == std::ssize(sizing.sizes);
    const FitFigures held_out = step.held_out.value_or(FitFigures{NAN, NAN});
    table.add_row({is_chosen ? html("<b>chosen: {}</b>", step.sizes) : grouped(step.sizes), step.features,
                   percent(step.fit.percent_fitted), percent(held_out.percent_fitted),
                   decimal(step.fit.mean_mismatch, 2), decimal(held_out.mean_mismatch, 2), decimal(step.xie_beni, 2),
                   decimal(step.partition_coefficient, 3), decimal(step.safety_factor, 1)},
                  is_chosen);
  }
  page.table(table, html("Fitted means within {}. See also <code>sweep.csv</code>.", describe(sizing.limits)));
}

}  // namespace

void add_sweep(Page& page, const SizingReport& report) {
  const Sizing& sizing = report.sizing;
  if (sizing.sweep.size() < 2) return;
  page.section("How many sizes");
  add_fit_figure(page, sizing);
  add_sweep_table(page, sizing);
  add_validity_figure(page, sizing);
  add_flow_figure(page, sizing);
}

}  // namespace facewright::report
