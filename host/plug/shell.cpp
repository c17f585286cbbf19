#include "host/plug/shell.hpp"

#include <fmt/core.h>

#include <algorithm>

#include "facewright/error.hpp"
#include "host/geometry/shapes.hpp"

namespace facewright::plug {
namespace {

constexpr int shell_rings = 20;
constexpr double edge_height = 1.5;
/// The least flat that is left round the socket.
constexpr double socket_land = 4;
/// From ring to ring. It is far more than single precision can undo.
constexpr double least_draft = 0.002;
constexpr double shell_spread = 0.016;

struct Edge {
  Ring ring;
  double flare;
};

/// Straight above the outer curve, unless it must reach further. It then flares, but more steeply than the line from
/// the centre, and so stays clear of the skin.
Edge edge_reaching(const Meridians& meridians, const Ring& outer, const Series& reaches) {
  constexpr double steepness = 1.15, inset = 0.02;
  Series flares(meridians.count());
  for (int j = 0; j < meridians.count(); ++j) flares[j] = greater(reaches[j] + inset - reach_of(outer[j]), 0.0);
  flares = meridians.smoothed_above(flares, shell_spread);
  Edge edge{outer, std::ranges::max(flares)};
  for (int j = 0; j < meridians.count(); ++j) {
    const double reach = reach_of(outer[j]), rise = edge_height + steepness * flares[j] * outer[j].z / reach;
    edge.ring[j] = meridians.at(j, reach + flares[j] - inset, outer[j].z + rise);
  }
  return edge;
}

// ---- Facewright's own shell ------------------------------------------------------------------------------------

constexpr double least_fullness = 2.2, greatest_fullness = 8, linear_taper = 0.02;

/// The share of the way in from the edge to the valve face, at a share of the way up.
double taper(double rise, double fullness) {
  return linear_taper * rise + (1 - linear_taper) * std::pow(rise, fullness);
}

/// Calls need(meridian, reach, share of the way up) for each point of the envelope, and gives the greatest answers.
template <class Need>
Series greatest_needs(const Envelope& envelope, const Ring& base, double top, double at_least, const Need& need) {
  Series needs(base.size(), at_least);
  for (int j = 0; j < std::ssize(base); ++j) {
    for (int level = 0; level < envelope.levels() && envelope.reach(j, level) > 0; ++level) {
      const bool is_under_as_wide =
          level + 1 < envelope.levels() && envelope.reach(j, level + 1) == envelope.reach(j, level);
      if (is_under_as_wide) continue;
      const double rise = std::clamp((envelope.height(level) - base[j].z) / (top - base[j].z), 1e-6, 1 - 1e-6);
      needs[j] = greater(needs[j], need(j, envelope.reach(j, level), rise));
    }
  }
  return needs;
}

// Each meridian is as lean as the envelope allows. Where even the fullest would cut it, the edge flares if that is
// low down, and the valve face widens if it is high up.
Shell shaped_shell(const Meridians& meridians, const Ring& outer, const Envelope& envelope, Socket socket, double top) {
  constexpr double valve_share = 0.36, low_taper = 0.05;
  const double round_valve =
      greater(valve_share * reach_of(std::ranges::min(outer, {}, reach_of)), socket.radius + socket_land);
  const auto edge_needed = [&](int /*j*/, double reach, double rise) {
    return round_valve + (reach - round_valve) / (1 - lesser(taper(rise, greatest_fullness), low_taper));
  };
  const Edge edge = edge_reaching(meridians, outer, greatest_needs(envelope, outer, top, round_valve + 1, edge_needed));

  const auto valve_needed = [&](int j, double reach, double rise) {
    const double base = reach_of(edge.ring[j]);
    return base - (base - reach) / greater(taper(rise, greatest_fullness), low_taper);
  };
  const Series valve =
      meridians.smoothed_above(greatest_needs(envelope, edge.ring, top, round_valve, valve_needed), 2 * shell_spread);

  // Negative reciprocals, since the shape changes evenly with those.
  const auto fullness_needed = [&](int j, double reach, double rise) {
    const double base = reach_of(edge.ring[j]), room = (base - reach) / (base - valve[j]) - linear_taper * rise;
    if (room >= square(rise)) return -1.0;
    return -1 / lesser(std::log(greater(room, 1e-9) / (1 - linear_taper)) / std::log(rise), greatest_fullness);
  };
  const Series fullness = meridians.smoothed_above(
      greatest_needs(envelope, edge.ring, top, -1 / least_fullness, fullness_needed), shell_spread);

  Shell shell{std::vector(shell_rings + 1, edge.ring), edge.flare};
  for (int ring = 1; ring <= shell_rings; ++ring) {
    const double share = 1.0 * ring / shell_rings, rise = share * (1.5 - 0.5 * share);
    for (int j = 0; j < meridians.count(); ++j) {
      const double reach = std::lerp(reach_of(edge.ring[j]), valve[j], taper(rise, -1 / fullness[j]));
      shell.rings[ring][j] = meridians.at(j, reach, std::lerp(edge.ring[j].z, top, rise));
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
  constexpr double spare = 1, stride = 1;
  constexpr int most_strides = 40;
  const std::vector<Series> reaches = reaches_of_sections(meridians, sections, socket);
  Series widest(meridians.count());
  for (int j = 0; j < meridians.count(); ++j) widest[j] = greater(reaches[0][j], envelope.reach(j, 0));
  const Edge edge = edge_reaching(meridians, outer, widest);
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
  constexpr double headroom = 7;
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
