#include "host/report/sizing_page.hpp"

#include "host/report/sizing_sections.hpp"
#include "host/report/variogram_figure.hpp"

namespace facewright::report {
namespace {

void add_pooled_variograms(Page& page, const SizingReport& report) {
  const auto& [faces, sill, variograms] = report.variograms;
  if (faces == 0) return;
  const std::string_view ranges = report.is_assignment()         ? "the saved system's"
                                  : report.sizing.options.ranges ? "those that were given"
                                                                 : "the means of those fitted to every face";
  page.section("Variogram");
  add_variogram_figure(page, variograms, sill, report.sizing.ranges,
                       html("The dots are from {}, and the model's ranges are {}.", counted(faces, "face"), ranges));
}

}  // namespace

std::string sizing_page(const SizingReport& report) {
  const Sizing& sizing = report.sizing;
  Page page = start_page(
      report.is_assignment() ? "Mask assignments" : "Mask sizes",
      html("{}{}{} · {}", counted(std::ssize(sizing.faces), "face"),
           report.weights.empty() ? "" : ", with survey weights",
           sizing.rejected.empty() ? Html() : html(" · <b>{} set aside</b>", grouped(std::ssize(sizing.rejected))),
           counted(std::ssize(sizing.sizes), report.is_assignment() ? "saved size" : "size")),
      report.run);
  for (const auto add :
       {add_answer, add_each_face, add_custom_masks, add_library_plugs, add_prototypes, add_seal_gaps,
        add_accommodation, add_fit_tests, add_groups, add_features, add_sweep, add_pooled_variograms}) {
    add(page, report);
  }
  add_closing_sections(page, report.run, sizing.rejected);
  return page.text();
}

}  // namespace facewright::report
