#include "host/plug/shell.hpp"

#include <fmt/core.h>

#include <algorithm>

#include "facewright/error.hpp"
#include "host/geometry/shapes.hpp"

namespace facewright::plug {
namespace {

constexpr int shell_rings = 20;
constexpr double edge_height = 1.5, greatest_flare = 25;
/// The least flat that is left round the socket.
constexpr double socket_land = 4;
/// From ring to ring. It is far more than single precision can undo.
constexpr double least_draft = 0.002;

struct Edge {
  Ring ring;
  double flare;
};

/// How far the outer curve must be widened at each meridian. Widening is square to the curve, since beside the nose
/// that runs nearly along the meridians.
Series widening_needed(const Meridians& meridians, const Ring& outline, const Series& reaches) {
  constexpr double smoothing = 0.035;
  Series widening(meridians.count());
  for (int j = 0; j < meridians.count(); ++j) {
    if (reaches[j] > reach_of(outline[j])) widening[j] = distance_to_loop(meridians.at(j, reaches[j], 0), outline);
  }
  return meridians.along_line(smoothing).ceiling(widening);
}

/// Straight above the outer curve, unless it must reach further. It then flares, but more steeply than the line from
/// the centre, and so stays clear of the skin.
Edge edge_reaching(const Meridians& meridians, const Ring& outer, const Series& reaches) {
  Ring outline = outer;
  for (Point& point : outline) point.z = 0;
  const Series widening = widening_needed(meridians, outline, reaches);
  Edge edge{outer, std::ranges::max(widening)};
  if (edge.flare > greatest_flare) {
    throw OptionError(fmt::format("the edge would flare {:.0f} mm to meet the shell, and the limit is {}", edge.flare,
                                  greatest_flare));
  }
  for (int j = 0; j < meridians.count(); ++j) {
    const double own = reach_of(outer[j]);
    double reach = greater(own - least_draft, reaches[j]);
    for (int k = 0; k < meridians.count(); ++k) {
      const double chord = square(widening[k]) - square(cross(outline[k], meridians.heading(j)).z);
      if (chord > 0) reach = greater(reach, dot(outline[k], meridians.heading(j)) + root(chord) - least_draft);
    }
    edge.ring[j] = meridians.at(j, reach, outer[j].z + std::hypot(edge_height, (reach - own) * outer[j].z / own));
  }
  return edge;
}

// ---- Facewright's own shell ------------------------------------------------------------------------------------

constexpr double least_fullness = 2.2, greatest_fullness = 8, linear_taper = 0.02;

/// The share of the way in from the edge to the valve face, at a share of the way up.
double taper(double rise, double fullness) {
  return linear_taper * rise + (1 - linear_taper) * std::pow(rise, fullness);
}

/// One coordinate of a meridian, from the edge to the valve face. It soon leaves the edge's own bumps behind, and runs
/// on as if it had started from a smoother edge.
class Course {
 public:
  Course(double start, double smooth_start, double end) : start_(start), span_(end - start) {
    constexpr double greatest_lead = 0.25;  // At a third, it would set off backwards
    lead_ = std::clamp((smooth_start - start) / span_, -greatest_lead, greatest_lead);
  }

  double at(double share) const { return start_ + span_ * progress(share); }
  double share_at(double value) const {
    const double wanted = std::clamp((value - start_) / span_, 0.0, 1.0);
    double share = wanted;
    for (int step = 0; step < 3; ++step) {
      share -= (progress(share) - wanted) / (1 + lead_ * (4 * square(1 - share) * (1 - share) - 1));
    }
    return std::clamp(share, 1e-6, 1 - 1e-6);
  }

 private:
  double progress(double share) const { return share + lead_ * (1 - share - square(square(1 - share))); }

  double start_, span_, lead_;
};

Series series_of(const Ring& ring, double (*value)(Point)) {
  Series values(ring.size());
  std::ranges::transform(ring, values.begin(), value);
  return values;
}

std::vector<Course> courses_up(const Ring& base, const Smoother& smoother, double top) {
  const Series smooth = smoother.mean(series_of(base, [](Point p) { return p.z; }));
  std::vector<Course> courses;
  courses.reserve(base.size());
  for (std::size_t j = 0; j < base.size(); ++j) courses.emplace_back(base[j].z, smooth[j], top);
  return courses;
}

/// They only ever fill hollows, so they pass outside whatever straight courses would.
std::vector<Course> courses_in(const Ring& base, const Smoother& smoother, const Series& valve) {
  const Series reaches = series_of(base, reach_of), smooth = smoother.mean(reaches);
  Series bumps(base.size());
  for (std::size_t j = 0; j < base.size(); ++j) bumps[j] = greater(reaches[j] - smooth[j], 0.0);
  bumps = smoother.ceiling(bumps);
  std::vector<Course> courses;
  courses.reserve(base.size());
  for (std::size_t j = 0; j < base.size(); ++j) courses.emplace_back(reaches[j], smooth[j] + bumps[j], valve[j]);
  return courses;
}

/// Calls need(meridian, reach, share of the way up) for each corner of the envelope, and gives the greatest answers.
template <class Need>
Series greatest_needs(const Envelope& envelope, std::span<const Course> up, double at_least, const Need& need) {
  Series needs(up.size(), at_least);
  for (int j = 0; j < std::ssize(up); ++j) {
    double reach = 0;
    for (int level = envelope.levels() - 1; level >= 0; --level) {
      if (envelope.reach(j, level) == reach) continue;
      reach = envelope.reach(j, level);
      needs[j] = greater(needs[j], need(j, reach, up[j].share_at(envelope.height(level))));
    }
  }
  return needs;
}

// Each meridian is as lean as the envelope allows. Where even the fullest would cut it, the edge flares if that is
// low down, and the valve face widens if it is high up.
Shell shaped_shell(const Meridians& meridians, const Ring& outer, const Envelope& envelope, Socket socket, double top) {
  constexpr double valve_share = 0.25, low_taper = 0.05;
  const Smoother fine = meridians.round_axis(0.04), broad = meridians.round_axis(0.06);
  const auto [nearest, furthest] = std::ranges::minmax(series_of(outer, reach_of));
  const double round_valve = greater(lesser(valve_share * furthest, nearest / 2), socket.radius + socket_land);
  const auto edge_needed = [&](int /*j*/, double reach, double rise) {
    return round_valve + (reach - round_valve) / (1 - lesser(taper(rise, greatest_fullness), low_taper));
  };
  const Edge edge = edge_reaching(meridians, outer,
                                  greatest_needs(envelope, courses_up(outer, fine, top), round_valve + 1, edge_needed));
  const std::vector<Course> up = courses_up(edge.ring, fine, top);

  const auto valve_needed = [&](int j, double reach, double rise) {
    const double base = reach_of(edge.ring[j]), share = taper(rise, greatest_fullness);
    return share > low_taper ? base - (base - reach) / share : 0;
  };
  Series valve = broad.ceiling(greatest_needs(envelope, up, round_valve, valve_needed));
  for (int j = 0; j < meridians.count(); ++j) valve[j] = lesser(valve[j], reach_of(edge.ring[j]) - 1);
  const std::vector<Course> in = courses_in(edge.ring, fine, valve);

  // Negative reciprocals, since the shape changes evenly with those.
  const auto fullness_needed = [&](int j, double reach, double rise) {
    const double room = in[j].share_at(reach) - linear_taper * rise;
    if (room >= square(rise)) return -1.0;
    return -1 / lesser(std::log(greater(room, 1e-9) / (1 - linear_taper)) / std::log(rise), greatest_fullness);
  };
  const Series fullness = broad.ceiling(greatest_needs(envelope, up, -1 / least_fullness, fullness_needed));

  Shell shell{std::vector(shell_rings + 1, edge.ring), edge.flare};
  for (int ring = 1; ring <= shell_rings; ++ring) {
    const double share = 1.0 * ring / shell_rings, rise = share * (1.5 - 0.5 * share);
    for (int j = 0; j < meridians.count(); ++j) {
      const double reach =
          lesser(in[j].at(taper(rise, -1 / fullness[j])), reach_of(shell.rings[ring - 1][j]) - least_draft);
      shell.rings[ring][j] = meridians.at(j, reach, ring < shell_rings ? up[j].at(rise) : top);
    }
  }
  return shell;
}

// ---- The user's sections ---------------------------------------------------------------------------------------

std::vector<Series> reaches_of_sections(const Meridians& meridians, std::span<const ShellSection> sections,
                                        Socket socket) {
  constexpr double digitiser_error = 0.1;
  std::vector<Series> reaches;
  for (const ShellSection& section : sections) {
    std::vector<Point> outline = section.outline;
    for (Point& point : outline) point = {point.x - meridians.centre().x, point.y - meridians.centre().y, 0};
    const int parts = 1 + 256 / static_cast<int>(outline.size());
    const Series reach = meridians.crossings(subdivided(std::move(outline), parts));
    if (!(std::ranges::min(reach) >= socket.radius + socket_land)) {
      throw OptionError(fmt::format("the shell section at z = {:.6g} must pass {} mm outside the rod, at x = {:.1f}",
                                    section.height, socket_land, meridians.centre().x));
    }
    for (int j = 0; j < meridians.count() && !reaches.empty(); ++j) {
      if (reach[j] <= reaches.back()[j] + digitiser_error) continue;
      throw OptionError(fmt::format("the shell section at z = {:.6g} overhangs the one below it by {:.1f} mm or more",
                                    section.height, reach[j] - reaches.back()[j]));
    }
    reaches.push_back(reach);
  }
  return reaches;
}

struct Knot {
  double z, reach, slope = 0;
};

/// Harmonic means of the chords' slopes, which keep a cubic from overshooting. It leaves the edge upright.
void set_slopes(std::span<Knot> knots) {
  const auto chord = [&](std::size_t k) {
    return (knots[k].reach - knots[k - 1].reach) / (knots[k].z - knots[k - 1].z);
  };
  for (std::size_t k = 1; k + 1 < knots.size(); ++k) {
    if (chord(k) < 0 && chord(k + 1) < 0) knots[k].slope = 2 / (1 / chord(k) + 1 / chord(k + 1));
  }
  knots.back().slope = chord(knots.size() - 1);
}

std::vector<Ring> loft(const Meridians& meridians, const Ring& edge, std::span<const ShellSection> sections,
                       std::span<const Series> reaches, double top) {
  const int parts = 2 + shell_rings / static_cast<int>(sections.size());
  std::vector<Ring> rings(sections.size() * parts + 1, edge);
  for (int j = 0; j < meridians.count(); ++j) {
    std::vector<Knot> knots = {{edge[j].z, reach_of(edge[j])}};
    for (std::size_t k = 0; k < sections.size(); ++k) {
      knots.push_back({top + (sections[k].height - sections.back().height), reaches[k][j]});
    }
    set_slopes(knots);
    for (int ring = 1; ring < std::ssize(rings); ++ring) {
      const Knot from = knots[(ring - 1) / parts], to = knots[(ring - 1) / parts + 1];
      const double t = ((ring - 1) % parts + 1.0) / parts, rise = to.z - from.z, chord = to.reach - from.reach;
      const double bend = std::lerp(rise * from.slope - chord, chord - rise * to.slope, t);
      const double reach =
          lesser(from.reach + t * chord + t * (1 - t) * bend, reach_of(rings[ring - 1][j]) - least_draft);
      rings[ring][j] = meridians.at(j, reach, std::lerp(from.z, to.z, t));
    }
  }
  return rings;
}

bool encloses(std::span<const Ring> rings, const Envelope& envelope) {
  for (int j = 0; j < std::ssize(rings.front()); ++j) {
    std::size_t ring = 1;
    for (int level = 0; level < envelope.levels(); ++level) {
      const double z = greater(envelope.height(level), rings[0][j].z);
      while (ring + 1 < rings.size() && rings[ring][j].z < z) ++ring;
      const Point below = rings[ring - 1][j], above = rings[ring][j];
      if (reach_of(between(below, above, (z - below.z) / (above.z - below.z))) < envelope.reach(j, level)) return false;
    }
  }
  return true;
}

/// At the least height, from `lowest_top` up, at which it encloses the envelope.
Shell lofted_shell(const Meridians& meridians, const Ring& outer, const Envelope& envelope, Socket socket,
                   std::span<const ShellSection> sections, double lowest_top) {
  constexpr double spare = 1, stride = 1, greatest_lean = 0.25;
  constexpr int most_strides = 40;
  const std::vector<Series> reaches = reaches_of_sections(meridians, sections, socket);
  // The loft has begun to lean in where it passes the cavity. A little more flare saves a much deeper shell.
  const auto edge_needed = [&](int j, double reach, double rise) {
    const double lean = lesser(square(rise) * (3 - 2 * rise), greatest_lean);
    return reaches[0][j] + greater(reach + spare - reaches[0][j], 0.0) / (1 - lean);
  };
  const std::vector<Course> up = courses_up(outer, meridians.round_axis(0.04), envelope.top());
  const Edge edge = edge_reaching(meridians, outer, greatest_needs(envelope, up, 0, edge_needed));
  const double span = sections.back().height - sections.front().height;
  const double first_top = greater(lowest_top, std::ranges::max(edge.ring, {}, &Point::z).z + spare + span);
  for (int strides = 0; strides <= most_strides; ++strides) {
    Shell shell{loft(meridians, edge.ring, sections, reaches, first_top + strides * stride), edge.flare};
    if (encloses(shell.rings, envelope)) return shell;
  }
  throw OptionError(fmt::format("the shell's sections are too small to pass {} mm outside the cavity", plug_wall));
}

}  // namespace

Shell raise_shell(const Meridians& meridians, const Ring& outer, const Envelope& envelope, Socket socket,
                  const PlugOptions& options) {
  // Room for the shell to round off above the nose.
  constexpr double headroom = 10;
  const double least_top = greater(envelope.top(), envelope.top_under_socket() + socket.depth);
  const double asked_top = options.shell_depth.value_or(0) - meridians.centre().z;
  const double top = greater(least_top, options.shell_depth        ? asked_top
                                        : options.sections.empty() ? envelope.top() + headroom
                                                                   : 0);
  const Shell shell = options.sections.empty()
                          ? shaped_shell(meridians, outer, envelope, socket, top)
                          : lofted_shell(meridians, outer, envelope, socket, options.sections, top);
  if (options.shell_depth && shell.top() > asked_top) {
    throw OptionError(fmt::format("a shell depth of {} mm is too little for this face, which needs {:.0f}",
                                  *options.shell_depth, std::ceil(shell.top() + meridians.centre().z)));
  }
  return shell;
}

}  // namespace facewright::plug
