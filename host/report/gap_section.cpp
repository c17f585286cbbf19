// Where round the seal the masks depart from the faces, and from the skin.
#include <algorithm>
#include <array>

#include "host/report/distribution.hpp"
#include "host/report/sizing_sections.hpp"

namespace facewright::report {
namespace {

/// With fewer faces, percentiles mean little, and each face gets its own line.
constexpr std::size_t least_faces_for_bands = 10;
constexpr double outer_band_opacity = 0.18, inner_band_opacity = 0.3;
constexpr Pen gap_pen{Colour::blue, 2};

double percent_round(int point) { return 100.0 * point / fit_points; }

void shade_regions(Plot& plot) {
  constexpr std::array<double, region_count + 1> ends = {0, bridge_end, nose_end, cheek_end, 1 - cheek_end};
  const auto shade = [&](int region, Interval stretch) {
    if (region % 2 == 1) plot.bar(stretch, {-Plot::edge, Plot::edge}, Colour::silver, 0.25);
    plot.label({stretch.low + stretch.length() / 2, Plot::edge}, name(all_regions[region]), Side::above);
  };
  for (int region = 0; region < region_count; ++region) {
    shade(region, {100 * ends[region], 100 * ends[region + 1]});
    if (all_regions[region] != Region::chin) shade(region, {100 - 100 * ends[region + 1], 100 - 100 * ends[region]});
  }
}

Html offset_plot(std::span<const SampledFace> sample, double Offset::* part, const std::string& title) {
  Plot plot(title, {830, 140},
            {"Way round the seal from the bridge, down the person's left and up their right (%)", {0, 100}},
            {title, {-1, 1}});
  const auto round_the_seal = [](auto offset_at) {
    std::vector<Xy> points;
    for (int point = 0; point <= fit_points; ++point)
      points.push_back({percent_round(point), offset_at(point % fit_points)});
    return points;
  };
  shade_regions(plot);
  plot.rule_at_y(0);
  if (sample.size() < least_faces_for_bands) {
    for (const SampledFace& face : sample)
      plot.line(round_the_seal([&](int point) { return face.offsets[point].*part; }), gap_pen);
    return plot.svg();
  }
  std::vector<Distribution> offsets;
  for (int point = 0; point < fit_points; ++point) {
    std::vector<double> values(sample.size());
    std::ranges::transform(sample, values.begin(), [&](const SampledFace& face) { return face.offsets[point].*part; });
    offsets.emplace_back(std::move(values));
  }
  const auto quantile = [&](double share) {
    return round_the_seal([&](int point) { return offsets[point].quantile(share); });
  };
  plot.band(quantile(0.05), quantile(0.95), gap_pen.colour, outer_band_opacity);
  plot.band(quantile(0.25), quantile(0.75), gap_pen.colour, inner_band_opacity);
  plot.line(quantile(0.5), gap_pen);
  return plot.svg();
}

void add_offset_figure(Page& page, const Sizing& sizing) {
  using enum LegendEntry::Kind;
  const bool has_bands = sizing.sample.size() >= least_faces_for_bands;
  const Html key =
      legend({{"Median", gap_pen},
              {"Middle half of faces", {gap_pen.colour, 0, outer_band_opacity + inner_band_opacity}, patch},
              {"Nine in ten", {gap_pen.colour, 0, outer_band_opacity}, patch}});
  page.figure({panel(html("Off the face <small>above zero it stands off; below, it presses in</small>"),
                     offset_plot(sizing.sample, &Offset::off_face, "Off the face (mm)")),
               panel(html("Outward <small>above zero the mask is larger; below, smaller</small>"),
                     offset_plot(sizing.sample, &Offset::outward, "Outward (mm)"))},
              html("From each person's seal line to that of their size, for {}{}.{}",
                   counted(std::ssize(sizing.sample), "face"),
                   sizing.sample.size() < sizing.faces.size() ? ", taken evenly from all" : "",
                   has_bands ? " Where the bands are widest, the seal needs the most give." : ""),
              has_bands ? key : Html());
}

/// The weighted mean and standard deviation of each region's offset.
std::vector<Html> region_row(const SizingReport& report, const char* heading, double Offset::* part) {
  std::array<double, region_count> sums{}, squares{};
  double total = 0;
  for (const SizedFace& face : report.sizing.faces) {
    const double weight = report.weight(face);
    total += weight;
    for (int region = 0; region < region_count; ++region) {
      sums[region] += weight * face.offsets[region].*part;
      squares[region] += weight * face.offsets[region].*part * face.offsets[region].*part;
    }
  }
  std::vector<Html> cells = {heading};
  for (int region = 0; region < region_count; ++region) {
    const double mean = sums[region] / total,
                 deviation = std::sqrt(std::max(squares[region] / total - mean * mean, 0.0));
    cells.emplace_back(signed_decimal(mean, 2) + (report.is_of_one_face() ? "" : " ± " + decimal(deviation, 2)));
  }
  return cells;
}

void add_region_table(Page& page, const SizingReport& report) {
  std::vector<Table::Column> columns = {words("Offset (mm)")};
  for (const Region region : all_regions) columns.push_back({html("At the {}", name(region))});
  Table table(columns);
  table.add_row(region_row(report, "Off the face", &Offset::off_face));
  table.add_row(region_row(report, "Outward", &Offset::outward));
  page.table(table, report.is_of_one_face() ? "The mean over each region."
                                            : "Each person's mean over a region: its mean and standard deviation among "
                                              "all the faces.");
}

void add_skin_gaps(Page& page, const Sizing& sizing) {
  constexpr std::array parts = {std::pair("RMS gap", &SkinGap::rms),
                                std::pair("Furthest off the skin", &SkinGap::widest),
                                std::pair("Furthest into the skin", &SkinGap::deepest)};
  std::vector<Html> panels;
  std::vector<KeyFigure> medians;
  Index measured = 0;
  for (const auto& [title, part] : parts) {
    std::vector<double> values(sizing.skin_gaps.size());
    std::ranges::transform(sizing.skin_gaps, values.begin(), part);
    const Distribution gaps(std::move(values));
    measured = gaps.count();
    medians.push_back({in_mm(gaps.quantile(0.5)), title});
    panels.push_back(panel(html("{} <small>median {}</small>", title, medians.back().value),
                           gaps.histogram({230, 120}, "Skin gap (mm)", "Faces").svg()));
  }
  if (measured == 0) return;
  const Html meaning = html("The skin gap is from the scan to the seal of a rigid mask that is seated on it.");
  if (measured == 1) {
    page.paragraph(meaning);
    return page.key_figures(medians);
  }
  page.figure(panels, html("{} It was measured on {}.", meaning, counted(measured, "scan")));
}

}  // namespace

void add_seal_gaps(Page& page, const SizingReport& report) {
  page.section("Gap around the seal");
  if (!report.sizing.sample.empty()) add_offset_figure(page, report.sizing);
  add_region_table(page, report);
  add_skin_gaps(page, report.sizing);
}

}  // namespace facewright::report
