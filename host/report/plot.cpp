#include "host/report/plot.hpp"

#include <algorithm>
#include <array>
#include <charconv>
#include <numeric>

namespace facewright::report {
namespace {

enum class Joined { by_lines, not_at_all };

/// A path's points, to a tenth of a pixel and each from the last. Pages are mostly this, so it is short and quick.
std::string path_through(std::span<const Xy> pixels, Joined joined = Joined::by_lines) {
  std::string path;
  const auto append = [&](char before, long tenths) {
    path += before;
    if (tenths < 0) path += '-';
    std::array<char, 24> digits;
    path.append(digits.data(), std::to_chars(digits.begin(), digits.end(), std::abs(tenths) / 10).ptr);
    if (tenths % 10 != 0) path += {'.', static_cast<char>('0' + std::abs(tenths) % 10)};
  };
  const char step = joined == Joined::by_lines ? 'l' : 'm';
  long x = 0, y = 0;
  for (const Xy pixel : pixels) {
    const long dx = std::lrint(10 * pixel.x) - x, dy = std::lrint(10 * pixel.y) - y;
    append(path.empty() ? 'M' : step, dx);
    append(' ', dy);
    if (joined == Joined::not_at_all) path += "h0";
    x += dx;
    y += dy;
  }
  return path;
}

Html stroked(std::string_view path, const Pen& pen) {
  return html(R"(<path stroke="{}" stroke-width="{:.2g}"{}{} d="{}"/>)", css(pen.colour), pen.width,
              pen.opacity < 1 ? html(R"( stroke-opacity="{:.2g}")", pen.opacity) : Html(),
              pen.dashed ? html(R"( stroke-dasharray="5 4")") : Html(), path);
}

Html filled(std::string_view path, Colour colour, double opacity) {
  return html(R"(<path fill="{}" fill-opacity="{:.2g}" d="{}"/>)", css(colour), opacity, path);
}

Html text_at(Xy pixel, std::string_view style, const Html& text) {
  return html(R"(<text x="{}" y="{}" class="{}">{}</text>)", std::lrint(pixel.x), std::lrint(pixel.y), style, text);
}

Html label_beside(Xy pixel, Side side, const Html& text) {
  const auto [x, y] = pixel;
  switch (side) {
    case Side::above: return text_at({x, y - 6}, "halo", text);
    case Side::right: return text_at({x + 6, y + 4}, "halo start", text);
    case Side::upper_left: return text_at({x - 5, y - 6}, "halo end", text);
    case Side::upper_right: break;
  }
  return text_at({x + 5, y - 6}, "halo start", text);
}

/// Generous, since the reader's font is not known.
double width_of_label(std::string_view text) {
  return 6.6 * static_cast<double>(std::ranges::count_if(text, [](char c) { return (c & 0xC0) != 0x80; }));
}

/// Where a plot's area lies in its picture, and what is drawn round it.
class Layout {
 public:
  Layout(Frame frame, Scale x, Scale y)
      : x_(std::move(x)), y_(std::move(y)), width_(frame.width), height_(frame.height) {
    if (frame.equal_aspect) {
      const double pixels_per_unit = std::min(width_ / x_.length(), height_ / y_.length());
      width_ = pixels_per_unit * x_.length();
      height_ = pixels_per_unit * y_.length();
    }
    x_ticks_ = x_.ticks(std::clamp(width_ / 32, 3.0, 14.0));
    if (widest(x_ticks_) + 8 > width_ / static_cast<double>(x_ticks_.size() + 1))
      x_ticks_ = x_.ticks(std::max(width_ / (widest(x_ticks_) + 12), 2.0));
    y_ticks_ = y_.ticks(std::max(height_ / 25, 3.0));
    if (!y_ticks_.empty()) left_ = std::ceil(widest(y_ticks_)) + (y_.axis().title.empty() ? 8 : 26);
  }

  Xy pixel(Xy point) const { return {left_ + width_ * x_.share(point.x), rim + height_ * (1 - y_.share(point.y))}; }

  Html picture(const Html& description, const Html& marks) const {
    const double below = x_ticks_.empty() ? rim : x_.axis().title.empty() ? 22 : 38;
    return html(R"(<svg width="{0}" height="{1}" viewBox="0 0 {0} {1}" role="img" aria-label="{2}">{3}{4}</svg>)",
                std::lrint(left_ + width_ + rim), std::lrint(rim + height_ + below), description, axes(), marks);
  }

 private:
  static constexpr double rim = 12;

  static double widest(const std::vector<Tick>& ticks) {
    double width = 0;
    for (const Tick& tick : ticks) width = std::max(width, width_of_label(tick.label));
    return width;
  }

  Html axes() const {
    const double right = left_ + width_, bottom = rim + height_;
    std::string grid;
    Html labels;
    for (const Tick& tick : x_ticks_) {
      const double x = left_ + width_ * x_.share(tick.value);
      if (x_.axis().ticks.empty()) grid += path_through({{{x, rim}, {x, bottom}}});
      labels += text_at({x, bottom + 16}, "tick", tick.label);
    }
    for (const Tick& tick : y_ticks_) {
      const double y = bottom - height_ * y_.share(tick.value);
      if (y_.axis().ticks.empty()) grid += path_through({{{left_, y}, {right, y}}});
      labels += text_at({left_ - 6, y + 4}, "tick end", tick.label);
    }
    Html drawn = stroked(grid, {Colour::mist, 1});
    if (!x_ticks_.empty()) drawn += stroked(path_through({{{left_, bottom}, {right, bottom}}}), {Colour::grey, 1});
    drawn += labels;
    if (!x_.axis().title.empty()) drawn += text_at({left_ + width_ / 2, bottom + 33}, "title", x_.axis().title);
    if (!y_.axis().title.empty()) {
      drawn += html(R"svg(<g transform="rotate(-90)">{}</g>)svg",
                    text_at({-rim - height_ / 2, 12}, "title", y_.axis().title));
    }
    return drawn;
  }

  Scale x_, y_;
  double width_, height_, left_ = rim;
  std::vector<Tick> x_ticks_, y_ticks_;
};

}  // namespace

Plot::Plot(std::string_view description, Frame frame, Axis x, Axis y)
    : description_(description), frame_(frame), x_(std::move(x)), y_(std::move(y)) {}

bool Plot::can_show(Xy point) const {
  const auto fits = [](double value, const Axis& axis) {
    return std::abs(value) == edge || (std::abs(value) < edge && (value > 0 || !axis.logarithmic));
  };
  return fits(point.x, x_) && fits(point.y, y_);
}

void Plot::add(std::vector<Xy> points, std::function<Html(std::span<const Xy>)> draw) {
  std::erase_if(points, [&](Xy point) { return !can_show(point); });
  if (points.empty()) return;
  for (Xy& point : points) {
    if (std::abs(point.x) < edge) drawn_x_.include(point.x);
    if (std::abs(point.y) < edge) drawn_y_.include(point.y);
    point = {x_.logarithmic ? std::max(point.x, 0.0) : point.x, y_.logarithmic ? std::max(point.y, 0.0) : point.y};
  }
  marks_.push_back({std::move(points), std::move(draw)});
}

void Plot::line(std::vector<Xy> points, const Pen& pen) {
  add(std::move(points), [pen](std::span<const Xy> pixels) { return stroked(path_through(pixels), pen); });
}

void Plot::loop(std::vector<Xy> points, const Pen& pen) {
  add(std::move(points), [pen](std::span<const Xy> pixels) { return stroked(path_through(pixels) + 'z', pen); });
}

void Plot::dots(std::vector<Xy> points, const Pen& pen) {
  add(std::move(points),
      [pen](std::span<const Xy> pixels) { return stroked(path_through(pixels, Joined::not_at_all), pen); });
}

void Plot::area(std::vector<Xy> outline, Colour colour, double opacity) {
  add(std::move(outline), [=](std::span<const Xy> pixels) { return filled(path_through(pixels), colour, opacity); });
}

void Plot::tile(std::vector<Xy> outline, Colour colour) {
  add(std::move(outline), [colour](std::span<const Xy> pixels) {
    return html(R"(<path fill="{0}" stroke="{0}" d="{1}z"/>)", css(colour), path_through(pixels));
  });
}

void Plot::band(std::vector<Xy> lower, std::span<const Xy> upper, Colour colour, double opacity) {
  lower.insert(lower.end(), upper.rbegin(), upper.rend());
  area(std::move(lower), colour, opacity);
}

void Plot::bar(Interval x, Interval y, Colour colour, double opacity) {
  area({{x.low, y.low}, {x.high, y.low}, {x.high, y.high}, {x.low, y.high}}, colour, opacity);
}

void Plot::whisker(Xy from, Xy to) {
  const Xy cap = from.x == to.x && from.y != to.y ? Xy{3, 0} : Xy{0, 3};
  add({from, to}, [cap](std::span<const Xy> pixels) {
    const auto [a, b] = std::pair(pixels.front(), pixels.back());
    const std::array<Xy, 6> course = {{{a.x - cap.x, a.y - cap.y},
                                       {a.x + cap.x, a.y + cap.y},
                                       a,
                                       b,
                                       {b.x - cap.x, b.y - cap.y},
                                       {b.x + cap.x, b.y + cap.y}}};
    return stroked(path_through(course), {Colour::ink, 1.2});
  });
}

void Plot::rule_at_x(double x, std::string_view label) {
  line({{x, -edge}, {x, edge}}, rule_pen);
  if (!label.empty()) this->label({x, -edge}, label, Side::upper_right);
}

void Plot::rule_at_y(double y, std::string_view label) {
  line({{-edge, y}, {edge, y}}, rule_pen);
  if (!label.empty()) this->label({-edge, y}, label, Side::upper_right);
}

void Plot::label(Xy at, std::string_view text, Side side) {
  add({at}, [side, safe = Html(text)](std::span<const Xy> pixels) { return label_beside(pixels[0], side, safe); });
}

void Plot::numbered_bar(Interval x, Interval y, int number, Colour colour) {
  constexpr double narrowest_numbered = 14;
  bar(x, y, colour);
  add({{x.low, y.low}, {x.high, y.high}}, [=](std::span<const Xy> corners) {
    const auto [low, high] = std::pair(corners.front(), corners.back());
    if (std::abs(high.x - low.x) < narrowest_numbered) return Html();
    return text_at({(low.x + high.x) / 2, (low.y + high.y) / 2 + 4}, is_dark(colour) ? "bold white" : "bold",
                   std::to_string(number));
  });
}

void Plot::badge(Xy at, int number, Colour colour) {
  add({at}, [=](std::span<const Xy> pixels) {
    const Xy centre = {std::rint(pixels[0].x), std::rint(pixels[0].y)};
    return html(R"(<circle cx="{}" cy="{}" r="9" fill="#fff" stroke="{}" stroke-width="2.5"/>{})", centre.x, centre.y,
                css(colour), text_at({centre.x, centre.y + 4}, "bold", std::to_string(number)));
  });
}

void Plot::heat_map(const Raster& raster, std::span<const double> values, const ColourScale& scale) {
  const Grid& grid = raster.grid;
  add({{grid.x.low, grid.y.low}, {grid.x.high, grid.y.high}},
      [grid, paths = cell_paths(raster, values, scale)](std::span<const Xy> corners) {
        const auto [low, high] = std::pair(corners.front(), corners.back());
        return html(R"svg(<g class="cells" transform="matrix({:.5g} 0 0 {:.5g} {:.1f} {:.1f})">{}</g>)svg",
                    (high.x - low.x) / grid.columns, (high.y - low.y) / grid.rows, low.x, low.y, paths);
      });
}

Html Plot::svg() const {
  const Layout layout(frame_, {x_, drawn_x_}, {y_, drawn_y_});
  Html drawn;
  std::vector<Xy> pixels;
  for (const Mark& mark : marks_) {
    pixels.resize(mark.points.size());
    std::ranges::transform(mark.points, pixels.begin(), [&](Xy point) { return layout.pixel(point); });
    drawn += mark.draw(pixels);
  }
  return layout.picture(description_, drawn);
}

Html legend(const std::vector<LegendEntry>& entries) {
  Html items;
  for (const auto& [label, pen, kind] : entries) {
    const Html sample = kind == LegendEntry::Kind::patch
                            ? filled("M3 1h18v10H3", pen.colour, pen.opacity)
                            : stroked(kind == LegendEntry::Kind::dot ? "M16 6h0" : "M1 6h22", pen);
    items += html(R"(<span><svg width="24" height="12" aria-hidden="true">{}</svg>{}</span>)", sample, label);
  }
  return html(R"(<div class="legend">{}</div>)", items);
}

Html colour_bar(const ColourScale& scale, std::string title) {
  constexpr int cells = 210;
  Raster strip{{scale.range, {0, 1}, cells, 1}, std::vector<int>(cells)};
  std::iota(strip.sources.begin(), strip.sources.end(), 0);
  std::vector<double> values(cells);
  for (int cell = 0; cell < cells; ++cell) values[cell] = strip.grid.centre(cell).x;
  Plot bar("Colour scale", {190, 8}, {std::move(title), scale.range}, {.covers = {-0.25, 1.25}});
  bar.heat_map(strip, values, scale);
  return html("<div>{}</div>", bar.svg());
}

}  // namespace facewright::report
