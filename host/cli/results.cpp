#include "host/cli/results.hpp"

#include <fmt/format.h>

#include <algorithm>

namespace facewright::cli {
namespace {

std::string size_table(const Sizing& sizing) {
  std::string text = "size    faces   tariff  length mm  width mm  depth mm  representative\n";
  for (int number = 1; const Size& size : sizing.sizes) {
    text += fmt::format("{:4} {:8} {:7.1f}% {:10.1f} {:9.1f} {:9.1f}  {:?}\n", number++, size.count,
                        size.tariff_percent, size.length, size.width, size.depth, size.representative);
  }
  return text;
}

std::string candidate_table(const Sizing& sizing) {
  std::string text =
      fmt::format("{:<27} mean mismatch, mm, to the\n{:<27} mean form  representative\n", "", "features");
  for (const Candidate& candidate : sizing.candidates) {
    text += fmt::format("{:<27} {:9.2f} {:15.2f}{}\n", name(candidate.set), candidate.mismatch_to_mean_form,
                        candidate.mismatch_to_representative, candidate.set == sizing.model.set ? "  used" : "");
  }
  return text;
}

}  // namespace

std::string show(const Sizing& sizing, double tolerance) {
  const Fit fit = overall_fit(sizing);
  return fmt::format("{}\n{}\n{} faces. Mean mismatch {:.2f} mm; {:.1f}% are within {} mm{}.\n", size_table(sizing),
                     candidate_table(sizing), sizing.faces.size(), fit.mean_mismatch, fit.percent_fitted, tolerance,
                     tolerance == SizingOptions{}.tolerance ? " (a convention, not a leak test)" : "");
}

std::string show(const Inspection& inspection) {
  const Measures& measures = inspection.measures;
  const std::string repairs = describe(inspection.repairs);
  return fmt::format(
      "face           {:?}\n"
      "seal area      {:.1f} x {:.1f} mm, {} seal points, {} delineators\n"
      "repairs        {}\n"
      "sill           {:.3f} mm2\n"
      "fitted ranges  {:.1f} and {:.1f} mm\n"
      "eigenvalues    {}, from {:.5g} to {:.5g}\n",
      inspection.face, measures.length, measures.width, inspection.oriented.seal.size(),
      inspection.oriented.delineators.size(), repairs.empty() ? "none" : repairs, measures.sill, measures.range_x,
      measures.range_y, inspection.eigenvalues.size(), inspection.eigenvalues.front(), inspection.eigenvalues.back());
}

std::string show(const SealFiles& files, const Population& drawn) {
  return fmt::format("{} seal {} in {}\nCheck them in {}; the figures are in {}\n", drawn.faces.size(),
                     drawn.faces.size() == 1 ? "area is" : "areas are", files.lines.string(), files.sheet.string(),
                     files.quality.string());
}

std::string show(const SurfaceModes& surface) {
  const auto series = [](std::string_view label, const std::vector<double>& values) {
    return values.empty()
               ? ""
               : fmt::format("{:<14} {}, from {:.6g} to {:.6g}\n", label, values.size(), values.front(), values.back());
  };
  const auto& [status, leading, global] = surface.modes;
  return fmt::format("surface        {} points, with a sill of {:.3f} mm2\n{}{}", surface.points.size(),
                     surface.residuals.sill,
                     series(global.values.empty() ? "all modes" : "leading modes", leading.values),
                     series("global modes", global.values));
}

std::string show(std::span<const DeviceReport> devices) {
  std::string text;
  for (const DeviceReport& report : devices) {
    text +=
        fmt::format("{:<5} {:<12} {}\n", name(report.device), report.works ? "works" : "unavailable", report.detail);
  }
  return text;
}

std::string show(std::span<const Rejection> rejected, const std::filesystem::path& table) {
  constexpr std::size_t most_shown = 5;
  if (rejected.empty()) return {};
  std::string text = fmt::format("{} {} set aside; see {}\n", rejected.size(),
                                 rejected.size() == 1 ? "face was" : "faces were", table.string());
  for (const Rejection& rejection : rejected.first(std::min(rejected.size(), most_shown))) {
    text += fmt::format("  {}\n", describe(rejection));
  }
  return text;
}

}  // namespace facewright::cli
