#include "host/report/comparison_page.hpp"

#include <algorithm>
#include <numeric>

#include "host/report/plot.hpp"
#include "host/report/wording.hpp"

namespace facewright::report {
namespace {

constexpr Colour colour_of_a = Colour::blue, colour_of_b = Colour::vermilion;
constexpr Index most_landmarks_listed = 10, most_landmarks_labelled = 24, most_marks = 3000;

/// Longer ones would run together in a picture, which numbers the landmarks instead.
bool has_short_labels(const CompareOutcome& outcome) {
  return std::ranges::all_of(outcome.labels, [](const std::string& label) { return label.size() <= 4; });
}

Html key_to_landmarks(const CompareOutcome& outcome) {
  Html key = "In the pictures: ";
  for (int number = 1; const std::string& label : outcome.labels) {
    key += html("<b>{}</b> {}{}", number, shortened(label), number < std::ssize(outcome.labels) ? ", " : ".");
    ++number;
  }
  return key;
}

/// Forms, seen along one axis.
struct FormView {
  const CompareOutcome& outcome;
  int across, up;

  Xy at(std::span<const double> coordinates, Index point) const {
    const Index first = point * outcome.comparison.dimensions;
    return {coordinates[first + across], coordinates[first + up]};
  }

  /// Of many, an even sample. The step is prime to the landmarks, so that it meets them all.
  std::vector<Xy> all(std::span<const double> coordinates) const {
    const Index count = std::ssize(coordinates) / outcome.comparison.dimensions;
    Index step = (count + most_marks - 1) / most_marks;
    while (std::gcd(step, Index{outcome.comparison.landmarks}) > 1) ++step;
    std::vector<Xy> points;
    for (Index point = 0; point < count; point += step) points.push_back(at(coordinates, point));
    return points;
  }

  Plot plot(std::string_view description) const {
    const Frame frame = outcome.comparison.dimensions == 2 ? Frame{340, 320, true} : Frame{235, 260, true};
    return {description, frame, {std::string(1, "xyz"[across])}, {std::string(1, "xyz"[up])}};
  }

  void mark_landmarks(Plot& plot, std::span<const double> form, Colour colour) const {
    plot.dots(all(form), {colour, outcome.comparison.landmarks > 100 ? 3.0 : 7.0});
    for (Index i = 0; i < outcome.comparison.landmarks && outcome.comparison.landmarks <= most_landmarks_labelled; ++i)
      plot.label(at(form, i), has_short_labels(outcome) ? outcome.labels[i] : std::to_string(i + 1), Side::above);
  }
};

/// A picture for 2D forms, or one from each of three sides.
std::vector<Html> from_each_side(const CompareOutcome& outcome, const std::function<Html(const FormView&)>& draw) {
  if (outcome.comparison.dimensions == 2) return {draw({outcome, 0, 1})};
  return {draw({outcome, 0, 1}), draw({outcome, 2, 1}), draw({outcome, 0, 2})};
}

/// The places of the `most` greatest keys, greatest first. NaN is passed over.
std::vector<Index> greatest_places(Index count, Index most, const std::function<double(Index)>& key) {
  std::vector<std::pair<double, Index>> keyed;
  for (Index place = 0; place < count; ++place) {
    if (const double value = key(place); !std::isnan(value)) keyed.emplace_back(-value, place);
  }
  std::vector<Index> places(std::min(std::ssize(keyed), most));
  std::ranges::partial_sort(keyed, keyed.begin() + std::ssize(places));
  for (std::size_t i = 0; i < places.size(); ++i) places[i] = keyed[i].second;
  return places;
}

void add_mean_forms(Page& page, const ComparisonReport& report) {
  const FormComparison& found = report.outcome.comparison;
  const auto draw = [&](const FormView& view) {
    Plot plot = view.plot("The mean forms of A and B, laid on one another");
    if (found.procrustes && found.forms_a > 1) plot.dots(view.all(found.procrustes->a.aligned), {colour_of_a, 4, 0.4});
    if (found.procrustes && found.forms_b > 1) plot.dots(view.all(found.procrustes->b.aligned), {colour_of_b, 4, 0.4});
    for (Index i = 0; i < found.landmarks && found.landmarks <= most_marks; ++i)
      plot.line({view.at(found.mean_a, i), view.at(found.mean_b, i)}, {Colour::grey, 1});
    plot.dots(view.all(found.mean_b), {colour_of_b, found.landmarks > 100 ? 3.0 : 7.0});
    view.mark_landmarks(plot, found.mean_a, colour_of_a);
    return plot.svg();
  };
  page.section("Superimposition");
  const bool has_samples = found.forms_a + found.forms_b > 2;
  page.figure(
      from_each_side(report.outcome, draw),
      html("B is turned{} onto A, and never mirrored. {}", report.scaled ? ", shifted and resized" : " and shifted",
           !has_samples ? "" : "Large dots are the samples' Procrustes means."),
      legend({{html("A: {}", shortened(report.name_a, 60)), {colour_of_a, 7}, LegendEntry::Kind::dot},
              {html("B: {}", shortened(report.name_b, 60)), {colour_of_b, 7}, LegendEntry::Kind::dot}}));
  if (!found.procrustes) return;

  Table table({words("Landmark"), {"Gap"}, {"Share of the sum of squares"}});
  const std::vector<Index> worst =
      greatest_places(found.landmarks, most_landmarks_listed, [&](Index i) { return found.gaps[i]; });
  for (const Index i : worst)
    table.add_row({shortened(report.outcome.labels[i]), significant(found.gaps[i], 4),
                   percent(100 * found.gaps[i] * found.gaps[i] / found.sum_of_squares)});
  page.table(table, html("Least squares spreads one landmark's change over all of them. {}",
                         rest_is_in("means.csv", std::ssize(worst), found.landmarks)));
}

void add_form_difference(Page& page, const CompareOutcome& outcome) {
  const FormComparison& found = outcome.comparison;
  const FormDifference& difference = found.edma->difference;
  std::vector<std::pair<int, int>> pairs;
  for (int i = 0; i < found.landmarks; ++i) {
    for (int j = i + 1; j < found.landmarks; ++j) pairs.emplace_back(i, j);
  }
  const auto departure = [&](Index pair) { return std::log(difference.ratios[pair] / difference.size_ratio); };
  const std::vector<Index> extremes =
      greatest_places(std::ssize(pairs), most_marks, [&](Index pair) { return std::abs(departure(pair)); });
  const Index drawn = std::min(std::ssize(extremes), std::clamp<Index>(std::ssize(pairs) / 4, 3, 12));

  std::vector<Html> panels = from_each_side(outcome, [&](const FormView& view) {
    Plot plot = view.plot("The distances that differ most, drawn on A");
    for (const Index pair : std::span(extremes).first(drawn)) {
      if (std::abs(departure(pair)) < 1e-4) continue;
      plot.line({view.at(found.mean_a, pairs[pair].first), view.at(found.mean_a, pairs[pair].second)},
                {departure(pair) > 0 ? colour_of_a : colour_of_b,
                 1 + 3 * std::abs(departure(pair) / departure(extremes[0]))});
    }
    view.mark_landmarks(plot, found.mean_a, Colour::ink);
    return plot.svg();
  });
  Plot ratios("Each landmark's ratios", {340, 260}, {.title = "Landmark, in order", .whole = true},
              {"Distance in A / distance in B"});
  std::vector<Xy> dots;
  for (const Index pair : extremes) {
    for (const int end : {pairs[pair].first, pairs[pair].second}) dots.push_back({end + 1.0, difference.ratios[pair]});
  }
  ratios.dots(dots, {Colour::indigo, 5, 0.6});
  ratios.rule_at_y(difference.size_ratio);
  panels.push_back(ratios.svg());
  page.section("Form difference");
  page.figure(
      panels,
      "The distances whose ratios lie furthest from the size ratio, which is dashed; and the ratios at each landmark.",
      legend({{"Longer in A, for its size", {colour_of_a, 3}}, {"Longer in B, for its size", {colour_of_b, 3}}}));

  Table table({words("Landmark"), {"Influence"}, {"T without it"}});
  const Index listed = std::min<Index>(found.landmarks, most_landmarks_listed);
  for (const auto& [landmark, influence, t_without] : std::span(difference.influences).first(listed))
    table.add_row({shortened(outcome.labels[landmark]), decimal(influence, 4), decimal(t_without, 4)});
  page.table(table, html("Influence is how far a landmark's ratios lie from the median one, in natural logarithms. {}",
                         rest_is_in("influence.csv", listed, found.landmarks)));
}

/// The grid's middle layer across the view, and the landmarks, at these places.
Html warped_grid(const FormView& view, std::span<const double> places) {
  const FormComparison& found = view.outcome.comparison;
  const std::array<int, 3>& shape = found.tps->grid.shape;
  Plot plot = view.plot("A square grid on A, carried by the warp");
  for (const auto& [along, beside] : {std::pair(view.across, view.up), std::pair(view.up, view.across)}) {
    std::array<int, 3> node = {shape[0] / 2, shape[1] / 2, shape[2] / 2};
    for (node[beside] = 0; node[beside] < shape[beside]; ++node[beside]) {
      std::vector<Xy> line;
      for (node[along] = 0; node[along] < shape[along]; ++node[along])
        line.push_back(view.at(places, found.landmarks + node[0] + shape[0] * (node[1] + shape[1] * node[2])));
      plot.line(std::move(line), {Colour::grey, 0.8});
    }
  }
  view.mark_landmarks(plot, places.first(found.mean_a.size()), colour_of_b);
  return plot.svg();
}

void add_deformation_grids(Page& page, const CompareOutcome& outcome) {
  const SplineComparison& tps = *outcome.comparison.tps;
  const Array<double>&affine = tps.shifts.affine_parts.values, &non_affine = tps.shifts.non_affine_parts.values;
  std::vector<double> whole(affine.size()), bent = tps.reference;
  bent.append_range(tps.grid.nodes);
  std::ranges::transform(affine, non_affine, whole.begin(), std::plus());
  // The non-affine part is far from zero on average; without its mean, its grid stays over A.
  const std::size_t dimensions = outcome.comparison.dimensions;
  std::array<double, 3> mean{};
  for (std::size_t i = 0; i < tps.reference.size(); ++i)
    mean[i % dimensions] += non_affine[i] / outcome.comparison.landmarks;
  for (std::size_t i = 0; i < bent.size(); ++i) bent[i] += non_affine[i] - mean[i % dimensions];

  const auto grids = [&](std::span<const double> places) {
    return from_each_side(outcome, [=](const FormView& view) { return warped_grid(view, places); });
  };
  page.section("Deformation");
  page.figure(grids(whole), html("A square grid on A, as the spline carries it to B.{}",
                                 dimensions == 3 ? " Each view is a section through the middle." : ""));
  std::vector<Html> parts;
  for (const Html& grid : grids(affine)) parts.push_back(panel("Affine part", grid));
  for (const Html& grid : grids(bent)) parts.push_back(panel("Non-affine part", grid));
  page.figure(parts,
              "The affine part keeps lines straight and costs no energy. The non-affine part, added here to A, is all "
              "of the bending.");
}

void draw_principal_strains(Plot& plot, const FormView& view, Xy centre, const Strain& strain, double reach) {
  for (int k = 0; k < view.outcome.comparison.dimensions; ++k) {
    const double half = reach * std::abs(strain.principal[k]);
    const Xy arm = {half * strain.directions[k][view.across], half * strain.directions[k][view.up]};
    plot.line({{centre.x - arm.x, centre.y - arm.y}, {centre.x + arm.x, centre.y + arm.y}},
              {strain.principal[k] > 0 ? colour_of_b : colour_of_a, 2.5});
  }
}

void add_strains(Page& page, const CompareOutcome& outcome) {
  const FormComparison& found = outcome.comparison;
  const ScalingAnalysis& fesa = *found.fesa;
  const int dimensions = found.dimensions, corners = dimensions + 1;
  const auto greatest = [&](const Strain& strain) {
    return std::max(strain.principal[0], -strain.principal[dimensions - 1]);
  };
  const std::vector<Index> strained =
      greatest_places(found.landmarks, most_marks / 6, [&](Index i) { return greatest(fesa.at_landmarks[i]); });
  const double longest = greatest(fesa.at_landmarks[strained[0]]);
  const double reach = 0.6 * found.size_a / std::pow(found.landmarks, 0.85) / std::max(longest, 1e-6);

  const auto draw = [&](const FormView& view) {
    Plot plot = view.plot("The elements on A, and the principal strains at each landmark");
    for (Index element = 0; element < std::min(std::ssize(fesa.strains), most_marks); ++element) {
      std::vector<Xy> outline;
      for (const int k : {0, 1, 2, 0, corners - 1, 1, 2, corners - 1})
        outline.push_back(view.at(found.mean_a, fesa.elements[element * corners + k]));
      plot.line(std::move(outline), {Colour::silver, 0.8});
    }
    for (const Index i : strained)
      draw_principal_strains(plot, view, view.at(found.mean_a, i), fesa.at_landmarks[i], reach);
    view.mark_landmarks(plot, found.mean_a, Colour::ink);
    return plot.svg();
  };
  page.section("Strain");
  page.figure(from_each_side(outcome, draw),
              html("The elements on A, and the principal strains at each landmark. The longest arm is {}%.",
                   significant(100 * longest, 3)),
              legend({{"Longer in B", {colour_of_b, 2.5}}, {"Shorter in B", {colour_of_a, 2.5}}}));

  Table table({words("Landmark"), {"Greatest strain"}, {"Least strain"}});
  const Index listed = std::min(std::ssize(strained), most_landmarks_listed);
  for (const Index i : std::span(strained).first(listed)) {
    const auto& principal = fesa.at_landmarks[i].principal;
    table.add_row({shortened(outcome.labels[i]), signed_decimal(100 * principal[0], 1) + "%",
                   signed_decimal(100 * principal[dimensions - 1], 1) + "%"});
  }
  page.table(table, html("Each is from the mean tensor of the elements that meet there. {}",
                         rest_is_in("landmarks.csv", listed, found.landmarks)));
}

std::vector<KeyFigure> comparison_figures(const FormComparison& found) {
  std::vector<KeyFigure> figures;
  if (found.edma) {
    figures = {{decimal(found.edma->difference.t, 4), "T, the greatest ratio over the least"},
               {decimal(found.edma->difference.size_ratio, 4), "size ratio, A over B"}};
  } else if (found.tps) {
    figures = {{significant(found.tps->shifts.bending_energy, 4), "bending energy"}};
  } else if (found.fesa) {
    const auto& principal = found.fesa->overall.principal;
    figures = {{html("{}% to {}%", signed_decimal(100 * principal[found.dimensions - 1], 1),
                     signed_decimal(100 * principal[0], 1)),
                "principal strains overall"},
               {grouped(std::ssize(found.fesa->strains)), "elements"}};
  } else {
    figures = {
        {significant(found.sum_of_squares, 4), "sum of squared gaps"},
        {html("{}, {}", significant(found.size_a, 4), significant(found.size_b, 4)), "centroid sizes of A and B"}};
  }
  figures.push_back({significant(found.rms, 4), "RMS gap"});
  figures.push_back({decimal(found.shape_distance, 4), "Procrustes distance in shape"});
  return figures;
}

const char* comparison_title(const FormComparison& found) {
  if (found.edma) return "Euclidean distance matrix analysis";
  if (found.tps) return "Thin-plate spline";
  return found.fesa ? "Finite-element scaling analysis" : "Procrustes analysis";
}

}  // namespace

std::string comparison_page(const ComparisonReport& report, const RunFacts& run) {
  const FormComparison& found = report.outcome.comparison;
  Page page = start_page(comparison_title(found),
                         html("{} against {}, with {} in {}D", counted(found.forms_a, "form"), grouped(found.forms_b),
                              counted(found.landmarks, "landmark"), found.dimensions),
                         run);
  page.key_figures(comparison_figures(found));
  if (found.landmarks <= most_landmarks_labelled && !has_short_labels(report.outcome))
    page.aside(key_to_landmarks(report.outcome));
  if (found.edma) add_form_difference(page, report.outcome);
  if (found.tps) add_deformation_grids(page, report.outcome);
  if (found.fesa) add_strains(page, report.outcome);
  add_mean_forms(page, report);
  add_closing_sections(page, run, report.outcome.rejected, "form");
  return page.text();
}

}  // namespace facewright::report
