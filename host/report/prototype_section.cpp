// Each prototype over its members, all at one scale.
#include <algorithm>

#include "host/geometry/shapes.hpp"
#include "host/report/face_views.hpp"
#include "host/report/sizing_sections.hpp"

namespace facewright::report {
namespace {

using Members = std::vector<const SampledFace*>;

/// More lines than this would be a blot, and would swell the page. An outlier would shrink every view.
std::vector<Members> members_to_draw(const Sizing& sizing) {
  constexpr std::size_t most_in_a_size = 40, most_in_all = 600;
  const std::size_t most = std::min(most_in_a_size, most_in_all / sizing.sizes.size());
  std::vector<Members> all(sizing.sizes.size()), drawn(all.size());
  for (const SampledFace& face : sizing.sample) {
    const SizedFace& sized = sizing.faces[face.row];
    if (!sized.outlier || sizing.faces.size() == 1) all[sized.size].push_back(&face);
  }
  for (std::size_t size = 0; size < all.size(); ++size) {
    const std::size_t count = std::min(most, all[size].size());
    for (std::size_t i = 0; i < count; ++i) drawn[size].push_back(all[size][i * all[size].size() / count]);
  }
  return drawn;
}

Pen member_pen(std::size_t members) {
  return {Colour::grey, members == 1 ? 1.2 : 0.7, 0.35 + 0.65 / static_cast<double>(members)};
}

Html prototype_views(const SealArea& prototype, Colour colour, const Members& members, const Extent& extent,
                     double height) {
  const auto drawn = [&](Plot view, auto seen) {
    for (const SampledFace* member : members) view.loop(seen(member->line), member_pen(members.size()));
    view.loop(seen(resampled(prototype.seal, 2 * fit_points)), {colour, 2});
    view.dots(seen(prototype.delineators), {colour, 4.5});
    return view.svg();
  };
  return abreast(drawn(front_view(extent, height), from_front), drawn(side_view(extent, height), from_side));
}

Html method_of(const SizingOptions& options) {
  return html(
      "A prototype is the {} of a cluster of faces{}. Each person is issued the size {}.",
      options.prototype == Prototype::mean ? "mean form" : "representative",
      options.objective == Objective::coverage ? ", moved to fit the most people" : "",
      options.issue == Issue::least_mismatch ? "that fits best" : "of their cluster, even if another fits better");
}

}  // namespace

void add_prototypes(Page& page, const SizingReport& report) {
  const Sizing& sizing = report.sizing;
  const std::vector<Members> members = members_to_draw(sizing);
  std::vector<int> shown;
  Extent extent;
  for (int k = 0; k < std::ssize(sizing.sizes); ++k) {
    if (report.is_assignment() && sizing.sizes[k].count == 0) continue;
    shown.push_back(k);
    extent.include(all_points(sizing.sizes[k].prototype));
    for (const SampledFace* member : members[k]) extent.include(member->line);
  }
  const double height = shown.size() == 1 ? 340 : shown.size() <= 8 ? 270 : 165;
  std::vector<Html> panels;
  for (const int k : shown) {
    const Size& size = sizing.sizes[k];
    panels.push_back(panel(html("Size {} <small>{} × {} mm · {}</small>", k + 1, decimal(size.length, 0),
                                decimal(size.width, 0), counted(size.count, "face")),
                           prototype_views(size.prototype, series_colour(k), members[k], extent.padded(), height)));
  }
  const std::size_t most_drawn = std::ranges::max(members, {}, &Members::size).size();
  const Html grey = report.is_of_one_face() ? Html("The grey line is this face's")
                                            : html("Grey lines are those of up to {} issued it",
                                                   counted(static_cast<Index>(most_drawn), "face"));
  page.section("Prototypes");
  page.paragraph(method_of(sizing.options));
  page.figure(
      panels,
      html("{} from the front and from the person's right, at one scale: its seal line in colour, and the delineators "
           "of nose, mouth and chin as dots. {}, best aligned. See also <code>prototypes.csv</code>.",
           shown.size() == 1 ? "The prototype" : "Each prototype", grey));
  if (!report.plugs.empty()) page.paragraph(report.plugs);
}

}  // namespace facewright::report
