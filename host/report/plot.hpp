// Plots as inline SVG, for a Page. Marks are given in the data's units, and the axes then grow to hold them.
// A point that is not finite, or is not positive on a logarithmic axis, is left out.
#pragma once

#include <functional>
#include <span>
#include <string_view>
#include <vector>

#include "host/report/axis.hpp"
#include "host/report/html.hpp"
#include "host/report/palette.hpp"
#include "host/report/raster.hpp"

namespace facewright::report {

struct Pen {
  Colour colour = Colour::ink;
  double width = 1.5;  ///< In pixels; for dots, their diameter
  double opacity = 1;
  bool dashed = false;
};

/// The area within the axes, in pixels.
struct Frame {
  double width = 380, height = 230;
  bool equal_aspect = false;  ///< One side shrinks, so that a unit is as long on both axes
};

/// Where a label lies from its point.
enum class Side { above, right, upper_left, upper_right };

class Plot {
 public:
  /// Plus or minus this is a coordinate at the end of its axis, wherever that comes to be.
  static constexpr double edge = 1e300;
  static constexpr Pen rule_pen{Colour::ink, 1, 1, true};

  /// The description is for readers who cannot see it.
  Plot(std::string_view description, Frame frame, Axis x, Axis y);

  void line(std::vector<Xy> points, const Pen& pen);
  void loop(std::vector<Xy> points, const Pen& pen);
  void dots(std::vector<Xy> points, const Pen& pen);
  void area(std::vector<Xy> outline, Colour colour, double opacity = 1);
  /// An area that leaves no seam against its neighbours.
  void tile(std::vector<Xy> outline, Colour colour);
  /// Between two lines that run the same way.
  void band(std::vector<Xy> lower, std::span<const Xy> upper, Colour colour, double opacity);
  void bar(Interval x, Interval y, Colour colour, double opacity = 1);
  /// With a number on it, if there is room.
  void numbered_bar(Interval x, Interval y, int number, Colour colour);
  /// An interval along either axis, with a cap at each end.
  void whisker(Xy from, Xy to);
  /// Dashed lines right across, to mark a limit.
  void rule_at_x(double x, std::string_view label = {});
  void rule_at_y(double y, std::string_view label = {});
  void label(Xy at, std::string_view text, Side side);
  /// A number in a ring.
  void badge(Xy at, int number, Colour colour);
  void heat_map(const Raster& raster, std::span<const double> values, const ColourScale& scale);

  Html svg() const;

 private:
  struct Mark {
    std::vector<Xy> points;
    std::function<Html(std::span<const Xy> pixels)> draw;  ///< Never called with none
  };

  void add(std::vector<Xy> points, std::function<Html(std::span<const Xy>)> draw);
  bool can_show(Xy point) const;

  Html description_;
  Frame frame_;
  Axis x_, y_;
  Interval drawn_x_, drawn_y_;
  std::vector<Mark> marks_;
};

struct LegendEntry {
  enum class Kind { line, dot, patch };

  Html label;
  Pen pen;
  Kind kind = Kind::line;
};

Html legend(const std::vector<LegendEntry>& entries);
/// The legend of a heat map.
Html colour_bar(const ColourScale& scale, std::string title);

}  // namespace facewright::report
