#include "host/report/plot.hpp"

#include <gmock/gmock.h>

#include "host/report/distribution.hpp"
#include "host/report/wording.hpp"

namespace facewright::report {
namespace {

using testing::AllOf;
using testing::ContainsRegex;
using testing::ElementsAre;
using testing::HasSubstr;
using testing::Not;

std::vector<std::string> tick_labels(Axis axis, Interval drawn, double wanted) {
  axis.title = "title";
  std::vector<std::string> labels;
  for (const Tick& tick : Scale(axis, drawn).ticks(wanted)) labels.push_back(tick.label);
  return labels;
}

/// With no axes, so that its area starts 12 pixels in.
Plot bare_plot(Frame frame, Interval x, Interval y) { return {"", frame, {.covers = x}, {.covers = y}}; }

TEST(Html, EscapesEveryStringButThePattern) {
  const std::string name = "<script>\"&'";
  const std::string safe = "&#60;script&#62;&#34;&#38;&#39;";
  EXPECT_EQ(Html(name).markup(), safe);
  EXPECT_EQ(html("<b>{}{}{}</b>", name, name.c_str(), std::string_view(name)).markup(),
            "<b>" + safe + safe + safe + "</b>");
  EXPECT_EQ(html("<p>{} {:.1f}</p>", html("<i>{}</i>", "é{}"), 2.0).markup(), "<p><i>é{}</i> 2.0</p>");
  EXPECT_EQ(Html("a\xff").markup(), "a\\xff");
}

TEST(Wording, NeverRoundsPeopleAway) {
  EXPECT_THAT((std::array{percent(0), percent(0.01), percent(50), percent(99.97), percent(100), percent(NAN)}),
              ElementsAre("0.0%", "<0.1%", "50.0%", ">99.9%", "100%", "–"));
}

TEST(Wording, WritesSignsAndThousands) {
  EXPECT_THAT((std::array{decimal(-0.001, 2), decimal(-1.5, 1), signed_decimal(1.5, 1), decimal(HUGE_VAL, 1)}),
              ElementsAre("0.00", "−1.5", "+1.5", "–"));
  EXPECT_EQ(counted(1'002'003, "face"), "1,002,003 faces");
  EXPECT_EQ(counted(1, "face"), "1 face");
}

TEST(Wording, ShortensBetweenCharacters) {
  EXPECT_EQ(shortened("0002", 4), "0002");
  EXPECT_EQ(shortened("aéééééé", 8), "aé…éé");
}

TEST(Axis, TicksAreRoundAndWithinIt) {
  EXPECT_THAT(tick_labels({}, {-0.31, 0.32}, 4), ElementsAre("−0.2", "0", "0.2"));
  EXPECT_THAT(tick_labels({.covers = {0, 100}}, {3, 97}, 5), ElementsAre("0", "20", "40", "60", "80", "100"));
  EXPECT_THAT(tick_labels({.whole = true}, {2, 4}, 10), ElementsAre("2", "3", "4"));
  EXPECT_THAT(tick_labels({.logarithmic = true}, {0.02, 0.9}, 6),
              ElementsAre("0.02", "0.05", "0.1", "0.2", "0.5", "1"));
  EXPECT_THAT(tick_labels({.logarithmic = true}, {31, 39}, 3), ElementsAre("32", "34", "36", "38"));
  EXPECT_THAT(tick_labels({}, {5, 5}, 2), ElementsAre("4", "5", "6"));
}

TEST(Plot, PutsPointsWhereTheyBelong) {
  Plot plot = bare_plot({200, 100}, {0, 10}, {0, 10});
  plot.line({{0, 0}, {5, 2.55}, {Plot::edge, 10}}, {});
  EXPECT_THAT(plot.svg().markup(), HasSubstr(R"(d="M12 112l100 -25.5l100 -74.5")"));
}

TEST(Plot, KeepsASquareSquare) {
  Plot plot = bare_plot({200, 100, true}, {0, 10}, {0, 20});
  plot.bar({0, 4}, {0, 4}, Colour::blue);
  EXPECT_THAT(plot.svg().markup(), HasSubstr(R"(d="M12 112l20 0l0 -20l-20 0")"));
}

TEST(Plot, LeavesOutWhatItCannotShow) {
  Plot plot("", {100, 100}, {.covers = {0, 1}}, {.covers = {1, 100}, .logarithmic = true});
  plot.dots({{NAN, 1}, {0, HUGE_VAL}, {0, 0}, {0, -1}, {0.5, 10}}, {});
  plot.label({NAN, NAN}, "lost", Side::above);
  EXPECT_THAT(plot.svg().markup(), AllOf(HasSubstr(R"(d="M62 62h0")"), Not(ContainsRegex("lost|nan|inf"))));
}

TEST(HeatMap, FillsAnOutlineAndColoursByValue) {
  const Raster raster = raster_within({{{0, 0}, {4, 0}, {4, 1}, {1, 1}, {1, 2}, {0, 2}}}, 4);
  EXPECT_THAT(raster.sources, ElementsAre(0, 1, 2, 3, 4, -1, -1, -1));
  const std::array<double, 5> values = {-1, -1, NAN, 2, 2};
  EXPECT_EQ(cell_paths(raster, values, ColourScale::spanning(values)).markup(),
            R"(<path stroke="#440154" d="M0 0.5h2"/><path stroke="#fde725" d="M3 0.5h1M0 1.5h1"/>)");
}

TEST(HeatMap, ShowsTheNearestOfScatteredPoints) {
  const std::vector<Xy> points = {{0, 0}, {10, 0}, {0, 10}, {9, 12}};
  const Raster raster = raster_of_nearest(points, 30);
  for (int cell = 0; cell < raster.grid.size(); ++cell) {
    const Xy centre = raster.grid.centre(cell);
    const auto distance = [&](Xy point) { return std::hypot(point.x - centre.x, point.y - centre.y); };
    const double least = distance(std::ranges::min(points, {}, distance));
    const int source = raster.sources[cell];
    EXPECT_TRUE(source == Raster::blank ? least > 4 : distance(points[source]) < least + 1e-9) << cell;
  }
}

TEST(Distribution, InterpolatesAmongItsFiniteValues) {
  const Distribution values({4, NAN, 1, 2});
  EXPECT_EQ(values.quantile(0.75), 3);
  EXPECT_EQ(values.quantile(1), 4);
  EXPECT_TRUE(std::isnan(Distribution({}).quantile(0.5)));
}

}  // namespace
}  // namespace facewright::report
