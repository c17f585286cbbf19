// A model, and new faces in it.
#include <algorithm>

#include "host/report/model_pages.hpp"
#include "host/report/wording.hpp"

namespace facewright::report {
namespace {

void add_mean_face(Page& page, const kernels::Workers& workers, const ShapeModel& model) {
  std::vector<double> spread(model.mean.size());
  for (Index k = 0; k < model.modes.rows; ++k) {
    for (Index i = 0; const double entry : model.modes.row(k)) spread[i++ / 3] += model.variances[k] * entry * entry;
  }
  for (double& value : spread) value = std::sqrt(value);
  const ColourScale scale = ColourScale::spanning(spread);
  const std::array sitters = {Sitter{model.mean}, Sitter{model.mean, vertex_colours(spread, scale)}};
  const auto pictures = face_pictures(workers, sitters, model.reference.base.triangles, 250, Views::front_and_side);
  page.section("The mean face");
  page.figure({panel("Its form", abreast(pictures[0].front, pictures[0].side)),
               panel("How much each point varies", abreast(pictures[1].front, pictures[1].side))},
              html("The part that every scan covers, sampled by the mesh of <b>{}</b>. It is in <code>mean.ply</code>.",
                   shortened(model.reference.base_face)),
              colour_bar(scale, "RMS distance from the mean (mm)"));
}

void add_first_modes(Page& page, const kernels::Workers& workers, const ShapeModel& model) {
  const Index count = std::min<Index>(model.modes.rows, 3);
  std::vector<Sitter> sitters;
  for (Index k = 0; k < count; ++k) {
    std::vector<double> scores(k + 1);
    for (const double deviations : {-3, 3}) {
      scores[k] = deviations * std::sqrt(model.variances[k]);
      sitters.push_back({model.face(scores)});
    }
  }
  const auto pictures = face_pictures(workers, sitters, model.reference.base.triangles, 240, Views::front_and_side);
  std::vector<Html> panels;
  for (Index i = 0; const auto& [front, side] : pictures) {
    panels.push_back(panel(html("Mode {} <small>({})</small> at {}3 SD", i / 2 + 1,
                                percent(100 * model.variances[i / 2] / model.total_variance), i % 2 == 0 ? "−" : "+"),
                           abreast(front, side)));
    ++i;
  }
  page.section("The first modes");
  page.figure(panels, "All at one scale. Size is left in the model, and a positive score makes a face larger.");
}

void add_variance(Page& page, const ShapeModel& model) {
  const Axis modes{.title = "Mode", .whole = true};
  Plot each("Each mode's share of the variance", {}, modes,
            {.title = "Share of the variance (%)", .logarithmic = true});
  Plot together("The share of the first modes together", {}, modes,
                {"Share of the first modes together (%)", {0, 100}});
  std::vector<Xy> shares, totals;
  for (double mode = 0, total = 0; const double variance : model.variances) {
    shares.push_back({++mode, 100 * variance / model.total_variance});
    totals.push_back({mode, total += shares.back().y});
  }
  for (const auto& [plot, points] : {std::pair{&each, &shares}, {&together, &totals}}) {
    plot->line(*points, {Colour::blue});
    plot->dots(*points, {Colour::blue, 4});
  }
  page.section("Variance by mode");
  page.figure({each.svg(), together.svg()}, html("See also <code>variance.csv</code>."));
}

/// With one mode, the second axis is empty.
std::vector<Xy> first_two_scores(const ShapeModel& model, const Matrix& scores) {
  constexpr Index most = 1500;
  std::vector<Xy> points(std::min(scores.rows, most));
  for (Index i = 0; i < std::ssize(points); ++i) {
    const auto in_deviations = [&](Index k) {
      return k < scores.columns ? scores(i * scores.rows / std::ssize(points), k) / std::sqrt(model.variances[k]) : 0;
    };
    points[i] = {in_deviations(0), in_deviations(1)};
  }
  return points;
}

Plot shape_space_plot() { return {"Faces in the first two modes", {}, {"Mode 1 (SD)"}, {"Mode 2 (SD)"}}; }

void add_scores(Page& page, const ShapeModel& model, const GrowthSample& aged) {
  Plot space = shape_space_plot();
  space.dots(first_two_scores(model, model.scores), {Colour::grey, 4, 0.6});
  page.section("The faces");
  if (aged.ages.empty()) return page.figure({space.svg()}, html("All the scores are in <code>scores.csv</code>."));
  Plot by_age("The first mode against age", {}, {"Age"}, {"Mode 1 (SD)"});
  add_people(by_age, aged, [&](Index person) {
    return Xy{aged.ages[person], aged.values(person, 0) / std::sqrt(model.variances[0])};
  });
  page.figure({space.svg(), by_age.svg()}, html("All the scores are in <code>scores.csv</code>."), group_legend(aged));
}

/// Doubtful faces come first, and then the most unusual.
void add_face_list(Page& page, std::span<const std::string> faces, std::span<const FaceFigures> figures, Index most) {
  std::vector<Index> order(faces.size());
  for (Index i = 0; i < std::ssize(order); ++i) order[i] = i;
  const auto doubtful = std::ranges::count_if(figures, [](const FaceFigures& each) { return !each.doubts.empty(); });
  const Index shown = std::min({std::max(most, doubtful), most_listed, std::ssize(order)});
  std::ranges::sort(order, {},
                    [&](Index i) { return std::tuple(figures[i].doubts.empty(), -figures[i].mahalanobis, i); });
  Table table(
      {words("Face"), {"From the base (mm)"}, {"Residual (mm)"}, {"Mahalanobis"}, {"Percentile"}, words("Doubts")});
  for (const Index i : std::span(order).first(shown)) {
    const FaceFigures& face = figures[i];
    table.add_row({shortened(faces[i]), decimal(face.quality.rms_distance, 2), decimal(face.residual, 2),
                   decimal(face.mahalanobis, 1), decimal(face.percentile, 1), face.doubts},
                  !face.doubts.empty());
  }
  page.section("Faces to look at");
  page.table(table, html("Poor correspondences come first, and then the most unusual faces. {}",
                         rest_is_in("faces.csv", shown, std::ssize(order))));
}

}  // namespace

void add_people(Plot& plot, const GrowthSample& sample, const std::function<Xy(Index)>& place) {
  constexpr Index most = 1500;
  const Index all = std::ssize(sample.ages), count = std::min(all, most);
  std::vector<std::vector<Xy>> groups(std::max<std::size_t>(sample.grouping.values.size(), 1));
  for (Index i = 0; i < count; ++i) {
    const Index person = i * all / count;
    groups[sample.grouping.values.empty() ? 0 : sample.grouping.groups[person]].push_back(place(person));
  }
  for (int group = 0; std::vector<Xy>& points : groups)
    plot.dots(std::move(points), {series_colour(group++), 3.5, count > 50 ? 0.3 : 0.7});
}

Html group_legend(const GrowthSample& sample) {
  std::vector<LegendEntry> entries;
  entries.reserve(sample.grouping.values.size());
  for (int group = 0; const std::string& name : sample.grouping.values)
    entries.push_back({shortened(name), {series_colour(group++), 8}, LegendEntry::Kind::dot});
  return legend(entries);
}

std::string model_page(const kernels::Workers& workers, const Modelling& modelling, const GrowthSample& aged,
                       const RunFacts& run) {
  const ShapeModel& model = modelling.model;
  Page page = start_page("Dense surface model", counted(model.scores.rows, "face"), run);
  page.key_figures(
      {{grouped(std::ssize(model.mean)), html("vertices, of the base's {}", grouped(modelling.base_vertices))},
       {grouped(model.modes.rows), html("{} {} of the variance", model.modes.rows == 1 ? "mode holds" : "modes hold",
                                        percent(model.variance_percent()))},
       {decimal(std::sqrt(model.total_variance / static_cast<double>(model.mean.size())), 1) + " mm",
        "RMS from a face to the mean"}});
  add_mean_face(page, workers, model);
  add_first_modes(page, workers, model);
  add_variance(page, model);
  add_scores(page, model, aged);
  add_face_list(page, model.faces, modelling.figures, 5);
  add_closing_sections(page, run, modelling.rejected);
  return page.text();
}

std::string projection_page(const ShapeModel& model, const Projection& projection, const RunFacts& run) {
  Page page = start_page("Faces in a model", counted(projection.scores.rows, "face"), run);
  Plot space = shape_space_plot();
  const Pen own{Colour::silver, 4}, projected{Colour::vermilion, 5, 0.8};
  space.dots(first_two_scores(model, model.scores), own);
  space.dots(first_two_scores(model, projection.scores), projected);
  page.section("Scores");
  page.figure(
      {space.svg()}, html("All the scores are in <code>scores.csv</code>."),
      legend({{"The model's faces", own, LegendEntry::Kind::dot}, {"These faces", projected, LegendEntry::Kind::dot}}));
  add_face_list(page, projection.faces, projection.figures, most_listed);
  page.aside(
      "The percentile is among the model's own faces, if it has four or more to a mode. A large residual marks a shape "
      "that the modes cannot make.");
  add_closing_sections(page, run, projection.rejected);
  return page.text();
}

std::string prediction_page(const kernels::Workers& workers, const ShapeModel& model, const PredictOutcome& outcome,
                            std::span<const PredictedSitter> sitters, const RunFacts& run) {
  Page page = start_page("Faces against their age", counted(std::ssize(outcome.people), "face"), run);
  page.aside("A prediction moves a face as its group's mean moves. It is no forecast of how one person will grow.");
  for (std::size_t i = 0; i < sitters.size(); ++i) {
    const Prediction& person = outcome.people[i];
    std::vector<Sitter> faces = {sitters[i].differences, sitters[i].scanned};
    faces.append_range(sitters[i].aged);
    const auto pictures = face_pictures(workers, faces, model.reference.base.triangles, 190, Views::front);
    std::vector<Html> panels = {panel("From the normal face", pictures[0].front),
                                panel(html("Scanned at {:g}", person.age), pictures[1].front)};
    for (std::size_t k = 2; k < pictures.size(); ++k)
      panels.push_back(panel(html("Predicted at {:g}", person.ages[k - 2]), pictures[k].front));
    page.section(shortened(person.face));
    page.figure(panels,
                html("{} mm RMS from the mean of the group <b>{}</b> at {:g}. Red stands out from it, blue lies behind "
                     "it, and dark grey is not on the scan.",
                     decimal(person.rms_difference, 1), shortened(person.group), person.age),
                colour_bar(difference_scale, "Signed difference (mm)"));
  }
  page.paragraph(rest_is_in("predictions.csv", std::ssize(sitters), std::ssize(outcome.people)));
  add_closing_sections(page, run, outcome.rejected);
  return page.text();
}

}  // namespace facewright::report
