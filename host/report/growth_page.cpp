#include <algorithm>
#include <numbers>

#include "host/report/model_pages.hpp"
#include "host/report/wording.hpp"

namespace facewright::report {
namespace {

/// An even spread of at most `most` of them.
template <class T>
std::vector<T> thinned(std::vector<T> items, std::size_t most) {
  if (items.size() <= most) return items;
  std::vector<T> kept(most);
  for (std::size_t i = 0; i < most; ++i) kept[i] = items[i * (items.size() - 1) / (most - 1)];
  return kept;
}

/// Calls draw(run) for each stretch of some means that no gap breaks.
template <class Mean, class Draw>
void for_each_stretch(const std::vector<Mean>& means, std::span<const AgeSpan> gaps, const Draw& draw) {
  auto first = means.begin();
  for (const AgeSpan gap : gaps) {
    const auto last =
        std::find_if(first, means.end(), [&](const Mean& mean) { return mean.age > (gap.from + gap.to) / 2; });
    draw(std::span(first, last));
    first = last;
  }
  draw(std::span(first, means.end()));
}

/// One point is drawn as a dot, since it makes no line.
template <class Mean, class Place>
void add_course(Plot& plot, const std::vector<Mean>& means, std::span<const AgeSpan> gaps, const Pen& pen,
                const Place& place) {
  for_each_stretch(means, gaps, [&](std::span<const Mean> stretch) {
    std::vector<Xy> points(stretch.size());
    std::ranges::transform(stretch, points.begin(), place);
    if (points.size() == 1) return plot.dots(std::move(points), {pen.colour, 3 * pen.width});
    plot.line(std::move(points), pen);
  });
}

class GrowthFigures {
 public:
  GrowthFigures(Page& page, const GrowthOutcome& outcome, const ShapeModel* model)
      : page_(page),
        outcome_(outcome),
        growth_(outcome.growth),
        sample_(outcome.sample),
        model_(model),
        columns_(sample_.values.columns) {
    for (const Trajectory& trajectory : growth_.trajectories) {
      for (const TrajectoryPoint& point : trajectory.points) {
        if (point.is_marked) marked_.push_back(point.age);
      }
    }
    std::ranges::sort(marked_);
    marked_.erase(std::unique(marked_.begin(), marked_.end()), marked_.end());
    marked_ = thinned(std::move(marked_), most_listed);
  }

  void add_faces(const kernels::Workers& workers) const {
    constexpr std::size_t most_across = 7, most_groups = 6;
    const std::vector<double> ages = thinned(marked_, most_across);
    std::vector<Sitter> sitters;
    std::vector<std::pair<int, double>> places;
    for_each_group([&](int group, const Trajectory& trajectory) {
      for (const TrajectoryPoint& point : trajectory.points) {
        if (!std::ranges::contains(ages, point.age) || std::cmp_greater_equal(group, most_groups)) continue;
        sitters.push_back({model_->face(point.values)});
        places.emplace_back(group, point.age);
      }
    });
    const auto pictures =
        face_pictures(workers, sitters, model_->reference.base.triangles, ages.size() > 4 ? 150 : 220, Views::front);
    std::vector<Html> rows(most_groups);
    for (std::size_t i = 0; i < pictures.size(); ++i) {
      const auto [group, age] = places[i];
      rows[group] +=
          html(R"(<div class="panel">{}</div>)",
               panel(html("{}, {:g}", shortened(growth_.trajectories[group].group, 14), age), pictures[i].front));
    }
    std::erase_if(rows, [](const Html& row) { return row.empty(); });
    for (Html& row : rows) row = html(R"(<div class="pair">{}</div>)", row);
    page_.section("Faces by age");
    page_.figure(rows, html("Each group's mean face, all at one scale. The meshes are in <code>faces/</code>."));
  }

  void add_columns_by_age() const {
    const Index shown = std::min<Index>(columns_, model_ != nullptr ? 2 : 8);
    std::vector<Html> plots;
    for (Index j = 0; j < shown; ++j) {
      Plot plot(title(j) + " against age", {}, {"Age"}, {title(j)});
      add_people(plot, sample_,
                 [&](Index person) { return Xy{sample_.ages[person], sample_.values(person, j) / unit(j)}; });
      for_each_group([&](int group, const Trajectory& trajectory) {
        for_each_stretch(trajectory.points, trajectory.gaps, [&](std::span<const TrajectoryPoint> stretch) {
          add_band(plot, stretch, j, series_colour(group));
        });
        add_course(plot, trajectory.points, trajectory.gaps, {series_colour(group), 2},
                   [&](const AgeMean& mean) { return by_age(mean, j); });
      });
      plots.push_back(plot.svg());
    }
    page_.section("Change with age");
    page_.figure(plots,
                 html("People, and each group's trajectory within two standard errors. {}",
                      rest_is_in("trajectories.csv", shown, columns_)),
                 group_legend(sample_));
  }

  void add_trajectories() const {
    std::vector<Html> plots;
    for (Index j = 1; j < std::min<Index>(columns_, 3); ++j) {
      Plot plot("Trajectories with their 95% regions", {380, 300}, {title(0)}, {title(j)});
      for_each_group([&](int group, const Trajectory& trajectory) {
        for (const TrajectoryPoint& point : trajectory.points) {
          if (std::ranges::contains(marked_, point.age) && !point.errors.empty())
            plot.area(ellipse(point, j), series_colour(group), 0.14);
        }
      });
      for_each_group([&](int group, const Trajectory& trajectory) {
        add_course(plot, trajectory.points, trajectory.gaps, {series_colour(group), 2},
                   [&](const AgeMean& mean) { return in_plane(mean, j); });
        const std::vector<double> labelled = thinned(marked_, 4);
        for (const TrajectoryPoint& point : trajectory.points) {
          if (std::ranges::contains(marked_, point.age)) plot.dots({in_plane(point, j)}, {series_colour(group), 6});
          if (std::ranges::contains(labelled, point.age))
            plot.label(in_plane(point, j), fmt::format("{:g}", point.age), Side::above);
        }
      });
      plots.push_back(plot.svg());
    }
    if (plots.empty()) return;
    page_.section("Trajectories");
    page_.figure(plots,
                 html("Labels are ages. Each ellipse is a mean's 95% region, from {}. Two groups may overlap in these "
                      "planes and still differ. See also <code>regions.csv</code>.",
                      counted(growth_.options.resamples, "bootstrap resample")),
                 group_legend(sample_));
  }

  void add_distances() const {
    constexpr Index most_pairs = 7;
    if (growth_.distances.empty()) return;
    const Index shown = std::min(std::ssize(growth_.distances), most_pairs);
    const double per_vertex = model_ != nullptr ? std::sqrt(model_->mean.size()) : 1;
    Plot apart("The distance between groups", {}, {"Age"},
               {model_ != nullptr ? "RMS distance between the means (mm)" : "Distance between the means", {0, 0}});
    Plot chance("The permutation test", {}, {"Age"}, {.title = "p", .covers = {0.01, 1}, .logarithmic = true});
    chance.rule_at_y(0.05, "0.05");
    std::vector<LegendEntry> entries;
    for (int pair = 0; pair < shown; ++pair) {
      const GroupDistance& between = growth_.distances[pair];
      const Trajectory &first = growth_.trajectories[between.first], &second = growth_.trajectories[between.second];
      std::vector<AgeSpan> gaps = first.gaps;
      gaps.append_range(second.gaps);
      std::ranges::sort(gaps, {}, &AgeSpan::from);
      const Pen pen{shown == 1 ? Colour::ink : series_colour(pair), 2};
      add_course(apart, between.by_age, gaps, pen,
                 [&](const AgeDistance& at) { return Xy{at.age, at.distance / per_vertex}; });
      add_course(chance, between.by_age, gaps, pen,
                 [&](const AgeDistance& at) { return Xy{at.age, at.p_value.value_or(NAN)}; });
      entries.push_back({html("{} and {}{}", shortened(first.group), shortened(second.group),
                              between.p_value ? ": p = " + significant(*between.p_value, 2) + " over all ages" : ""),
                         pen});
    }
    std::vector<Html> plots = {apart.svg()};
    if (growth_.options.permutations > 0) plots.push_back(chance.svg());
    page_.section("Distance between groups");
    page_.figure(plots,
                 html("Over all {}. Each p is the share of shuffles, among people of about one age, that part the "
                      "groups as far. {}",
                      counted(columns_, model_ != nullptr ? "mode" : "column"),
                      rest_is_in("distances.csv", shown, std::ssize(growth_.distances))),
                 legend(entries));
  }

  void add_correction() const {
    Plot plot("The age of each mean against the kernel's centre", {}, {"t, the kernel's centre"},
              {"Mean age by the same weights"});
    const auto [youngest, oldest] = std::ranges::minmax(sample_.ages);
    plot.line({{youngest, youngest}, {oldest, oldest}}, Plot::rule_pen);
    std::vector<Table::Column> headings = {{"Wanted age"}};
    for_each_group([&](int group, const Trajectory& trajectory) {
      add_course(plot, trajectory.paths[0].means, {}, {series_colour(group), 2},
                 [](const AgeMean& mean) { return Xy{mean.t, mean.age}; });
      headings.push_back({html("t, {}", shortened(trajectory.group, 14))});
    });
    Table table(headings);
    for (const double age : marked_) {
      std::vector<Html> cells = {fmt::format("{:g}", age)};
      for_each_group([&](int /*group*/, const Trajectory& trajectory) {
        const auto point = std::ranges::find(trajectory.points, age, &AgeMean::age);
        cells.emplace_back(significant(point == trajectory.points.end() ? NAN : point->t, 3));
      });
      table.add_row(cells);
    }
    page_.section("The age correction");
    page_.figure({plot.svg()},
                 "Near either end, a kernel finds people on one side only. Every mean here is placed at its true age.",
                 group_legend(sample_));
    page_.table(table,
                "Where the kernel is centred to give each age. A dash marks an age that the group cannot reach.");
  }

  void add_widths() const {
    constexpr std::size_t most_groups = 3;
    std::vector<Html> plots;
    std::vector<LegendEntry> entries;
    for_each_group([&](int /*group*/, const Trajectory& trajectory) {
      if (plots.size() == most_groups) return;
      const bool is_plane = model_ != nullptr && columns_ > 1;
      Plot plot("The trajectory at other widths", {}, {is_plane ? title(0) : "Age"}, {title(is_plane ? 1 : 0)});
      entries.clear();
      for (std::size_t i = trajectory.paths.size(); i-- > 0;) {
        const auto& [smoothness, means] = trajectory.paths[i];
        const Pen pen =
            i < 2 ? Pen{Colour::ink, i == 0 ? 2.2 : 1.2, 1, i == 1} : Pen{series_colour(static_cast<int>(i)), 1.3};
        add_course(plot, means, trajectory.gaps, pen,
                   [&](const AgeMean& mean) { return is_plane ? in_plane(mean, 1) : by_age(mean, 0); });
        entries.push_back({html("{:g}, {}", smoothness.width, name(smoothness.kernel)), pen});
      }
      plots.push_back(panel(shortened(trajectory.group), plot.svg()));
    });
    page_.section("The kernel's width");
    page_.figure(plots,
                 html("A narrow kernel follows individuals; a wide one shortens the trajectory. See also "
                      "<code>widths.csv</code>."),
                 legend(entries));

    Plot trials("Cross-validated error against width", {}, {.title = "Width", .logarithmic = true},
                {"RMS error, each person left out in turn"});
    std::vector<Xy> errors(growth_.trials.size());
    std::ranges::transform(growth_.trials, errors.begin(),
                           [](WidthTrial trial) { return Xy{trial.width, trial.error}; });
    trials.line(std::move(errors), {Colour::blue, 2});
    trials.rule_at_x(growth_.suggested_width, fmt::format("best: {:g}", growth_.suggested_width));
    page_.figure({trials.svg()},
                 "The width that best predicts people who were left out. Where the curve is flat, a wider one is "
                 "smoother at little cost.");
  }

 private:
  template <class Visit>
  void for_each_group(const Visit& visit) const {
    for (int group = 0; group < std::ssize(growth_.trajectories); ++group) {
      if (growth_.trajectories[group].fault.empty()) visit(group, growth_.trajectories[group]);
    }
  }

  double unit(Index column) const { return model_ != nullptr ? std::sqrt(model_->variances[column]) : 1; }
  std::string title(Index column) const {
    return model_ != nullptr ? fmt::format("Mode {} (SD)", column + 1) : shortened(outcome_.columns[column]);
  }
  Xy by_age(const AgeMean& mean, Index column) const { return {mean.age, mean.values[column] / unit(column)}; }
  Xy in_plane(const AgeMean& mean, Index column) const {
    return {mean.values[0] / unit(0), mean.values[column] / unit(column)};
  }

  void add_band(Plot& plot, std::span<const TrajectoryPoint> stretch, Index column, Colour colour) const {
    std::vector<Xy> lower, upper;
    for (const TrajectoryPoint& point : stretch) {
      if (point.errors.empty()) continue;
      lower.push_back({point.age, (point.values[column] - 2 * point.errors[column]) / unit(column)});
      upper.push_back({point.age, (point.values[column] + 2 * point.errors[column]) / unit(column)});
    }
    plot.band(std::move(lower), upper, colour, 0.25);
  }

  std::vector<Xy> ellipse(const TrajectoryPoint& point, Index column) const {
    std::vector<Xy> outline(48);
    const Xy centre = in_plane(point, column);
    const double lag = std::acos(point.correlations[column - 1]);
    for (std::size_t i = 0; i < outline.size(); ++i) {
      const double angle = 2 * std::numbers::pi * static_cast<double>(i) / static_cast<double>(outline.size());
      outline[i] = {centre.x + point.radius * point.errors[0] / unit(0) * std::cos(angle),
                    centre.y + point.radius * point.errors[column] / unit(column) * std::cos(angle - lag)};
    }
    return outline;
  }

  Page& page_;
  const GrowthOutcome& outcome_;
  const Growth& growth_;
  const GrowthSample& sample_;
  const ShapeModel* model_;
  Index columns_;
  std::vector<double> marked_;
};

}  // namespace

std::string growth_page(const kernels::Workers& workers, const GrowthOutcome& outcome, const ShapeModel* model,
                        const RunFacts& run) {
  const Growth& growth = outcome.growth;
  const char* const noun = model != nullptr ? "face" : "row";
  Page page = start_page("Growth trajectories", counted(std::ssize(outcome.sample.ages), noun), run);
  std::vector<KeyFigure> keys = {{fmt::format("{:g}", growth.options.smoothness.width),
                                  html("width of the {} kernel", name(growth.options.smoothness.kernel))},
                                 {fmt::format("{:g}", growth.suggested_width), "width that cross-validation suggests"}};
  for (const Trajectory& trajectory : growth.trajectories) {
    if (!trajectory.fault.empty()) continue;
    keys.push_back({html("{} to {}", significant(trajectory.reach.from, 3), significant(trajectory.reach.to, 3)),
                    html("ages reached by {} ({})", shortened(trajectory.group), counted(trajectory.people, noun))});
  }
  page.key_figures(keys);
  const GrowthFigures figures(page, outcome, model);
  if (model != nullptr) figures.add_faces(workers);
  figures.add_columns_by_age();
  figures.add_trajectories();
  figures.add_distances();
  figures.add_correction();
  figures.add_widths();
  add_closing_sections(page, run, outcome.rejected, noun);
  return page.text();
}

}  // namespace facewright::report
