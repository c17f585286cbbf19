// Which features the faces were clustered on, and how they lie in them.
#include <algorithm>

#include "host/report/sizing_sections.hpp"

namespace facewright::report {
namespace {

struct FeatureWords {
  const char* meaning;
  const char* kind;  ///< What one of its numbers is called
  const char* unit;
};

FeatureWords words_for(FeatureSet set) {
  using enum FeatureSet;
  switch (set) {
    case eigen_percentiles: return {"Percentiles of the eigenvalues", "Percentile", "mm⁻²"};
    case eigen_top: return {"The largest eigenvalues", "Eigenvalue", "mm⁻²"};
    case eigen_inverse: return {"The largest reciprocals of eigenvalues", "Reciprocal", "mm²"};
    case eigen_inverse_percentiles: return {"Percentiles of those reciprocals", "Percentile", "mm²"};
    case eigen_klt: return {"KLT of the eigenvalues", "KLT score", "mm⁻²"};
    case energy_klt: return {"KLT of the energy matrix", "KLT score", "mm⁻²"};
    case length_width: return {"Length and width", "Extent", "mm"};
    case form: break;
  }
  return {"KLT of the aligned points", "KLT score", "mm"};
}

void add_comparison(Page& page, const Sizing& sizing) {
  using enum LegendEntry::Kind;
  const auto count = static_cast<double>(sizing.candidates.size());
  Axis names{.covers = {-0.5, count - 0.5}, .reversed = true};
  for (double row = 0; const Candidate& candidate : sizing.candidates)
    names.ticks.push_back({row++, std::string(name(candidate.set))});
  double worst = 0;
  for (const Candidate& candidate : sizing.candidates)
    worst = std::max({worst, candidate.mismatch_to_mean_form, candidate.mismatch_to_representative});
  Plot plot("Mean mismatch by feature set", {620, 42 * count}, {"Mean mismatch (mm)", {0, 1.1 * worst}}, names);
  const auto add_bar = [&](double middle, double mismatch, Colour colour) {
    plot.bar({0, mismatch}, {middle - 0.17, middle + 0.17}, colour);
    plot.label({mismatch, middle}, decimal(mismatch, 2), Side::right);
  };
  Table table({words("Features"),
               words("What they are"),
               {"Count"},
               {"Fuzziness"},
               {"Partition coefficient"},
               {"Xie-Beni"},
               {"Safety factor"},
               {"Restarts at the best"}});
  for (double row = 0; const Candidate& candidate : sizing.candidates) {
    const FuzzyReport& clustering = candidate.clustering;
    add_bar(row - 0.19, candidate.mismatch_to_mean_form, Colour::blue);
    add_bar(row + 0.19, candidate.mismatch_to_representative, Colour::silver);
    table.add_row(
        {candidate.set == sizing.model.set ? html("<b>{}</b> (used)", name(candidate.set)) : name(candidate.set),
         words_for(candidate.set).meaning, grouped(candidate.components), significant(clustering.fuzziness, 3),
         decimal(clustering.partition_coefficient, 3), decimal(clustering.xie_beni, 2),
         decimal(candidate.safety_factor, 1), grouped(clustering.restarts_at_best)});
    ++row;
  }
  page.figure(
      {plot.svg()},
      html("How well the clusters of each feature set fit, with each face in its cluster of highest membership; "
           "shorter is better. The sizes come from <b>{}</b>.",
           name(sizing.model.set)),
      legend({{"To the cluster's mean form", {Colour::blue}, patch},
              {"To its representative face", {Colour::silver}, patch}}));
  page.table(table);
}

/// `place` gives a sampled face's point, and `centre` a size's.
Html scatter_by_size(const Sizing& sizing, Plot plot, const std::function<Xy(const SampledFace&)>& place,
                     const std::function<Xy(int)>& centre) {
  constexpr std::size_t crowd = 200;
  std::vector<std::vector<Xy>> points(sizing.sizes.size());
  for (const SampledFace& face : sizing.sample) points[sizing.faces[face.row].size].push_back(place(face));
  const int sizes = static_cast<int>(points.size());
  for (int k = 0; k < sizes; ++k)
    plot.dots(points[k], {series_colour(k), sizing.sample.size() > crowd ? 3.5 : 7, 0.75});
  for (int k = 0; k < sizes; ++k) plot.badge(centre(k), k + 1, series_colour(k));
  if (sizing.faces.size() == 1) plot.label(place(sizing.sample[0]), "this face", Side::above);
  return plot.svg();
}

Html feature_scatter(const Sizing& sizing) {
  const Matrix& centres = sizing.model.centres;
  const FeatureWords words = words_for(sizing.model.set);
  const auto title = [&](int number) { return fmt::format("{} {} ({})", words.kind, number, words.unit); };
  // A lone feature goes against the size, which spreads its dots out.
  const bool is_alone = centres.columns == 1;
  return scatter_by_size(
      sizing,
      {"The faces' features", {380, 300}, {title(1)}, {.title = is_alone ? "Size" : title(2), .whole = is_alone}},
      [&](const SampledFace& face) {
        return Xy{face.features[0], is_alone ? sizing.faces[face.row].size + 1 : face.features[1]};
      },
      [&](int k) { return Xy{centres(k, 0), is_alone ? k + 1 : centres(k, 1)}; });
}

Html extent_scatter(const Sizing& sizing) {
  return scatter_by_size(
      sizing, {"Length against width", {380, 300}, {"Width (mm)"}, {"Length (mm)"}},
      [&](const SampledFace& face) {
        const Measures& measures = sizing.faces[face.row].measures;
        return Xy{measures.width, measures.length};
      },
      [&](int k) { return Xy{sizing.sizes[k].width, sizing.sizes[k].length}; });
}

void add_scatter(Page& page, const Sizing& sizing) {
  std::vector<Html> panels;
  if (sizing.model.set != FeatureSet::length_width)
    panels.push_back(panel(html("In the features of {}", name(sizing.model.set)), feature_scatter(sizing)));
  panels.push_back(panel("In length and width", extent_scatter(sizing)));
  page.figure(panels,
              html("{}, coloured by the size issued. Numbers mark the clusters' centres among the features, and "
                   "the prototypes in length and width. Sizes can overlap, since fit depends on more than two "
                   "numbers.",
                   counted(std::ssize(sizing.sample), "face")));
}

}  // namespace

void add_features(Page& page, const SizingReport& report) {
  const Sizing& sizing = report.sizing;
  // With one size, every feature set gives the same cluster.
  const bool compares = !sizing.candidates.empty() && sizing.sizes.size() > 1;
  if (!compares && sizing.sample.empty()) return;
  page.section("Features");
  if (compares) add_comparison(page, sizing);
  if (!sizing.sample.empty()) add_scatter(page, sizing);
}

}  // namespace facewright::report
