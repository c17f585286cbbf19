#include "host/cli/results.hpp"

#include <fmt/format.h>

#include <algorithm>

namespace facewright::cli {
namespace {

std::string size_table(const Sizing& sizing) {
  std::string text = "size    faces   tariff  95% interval  length mm  width mm  depth mm  representative\n";
  for (int number = 1; const Size& size : sizing.sizes) {
    const Share& tariff = sizing.everyone.tariffs[number - 1];
    text +=
        fmt::format("{:4} {:8} {:7.1f}% {:5.1f} to {:4.1f} {:10.1f} {:9.1f} {:9.1f}  {:?}\n", number++, size.count,
                    tariff.percent, tariff.low, tariff.high, size.length, size.width, size.depth, size.representative);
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

std::string sweep_table(const Sizing& sizing) {
  if (sizing.sweep.empty()) return {};
  std::string text = "sizes  mismatch mm  fitted  held out  Xie-Beni  partition  safety\n";
  for (const SweepStep& step : sizing.sweep) {
    text += fmt::format(
        "{:5} {:12.2f} {:6.1f}% {:>9} {:>9} {:10.2f} {:7.1f}\n", step.sizes, step.fit.mean_mismatch,
        step.fit.percent_fitted, step.held_out ? fmt::format("{:.1f}%", step.held_out->percent_fitted) : "",
        step.sizes > 1 ? fmt::format("{:.2f}", step.xie_beni) : "", step.partition_coefficient, step.safety_factor);
  }
  return text + '\n';
}

std::string fit_lines(const Sizing& sizing) {
  const GroupFit& everyone = sizing.everyone;
  std::string text = fmt::format("{} face{}. Mean mismatch {:.2f} mm; {:.1f}% are within {}.\n", everyone.faces,
                                 everyone.faces == 1 ? "" : "s", everyone.fit.mean_mismatch,
                                 everyone.fit.percent_fitted, describe(sizing.limits));
  if (everyone.held_out)
    text += fmt::format("On held-out faces: {:.2f} mm, and {:.1f}%.\n", everyone.held_out->mean_mismatch,
                        everyone.held_out->percent_fitted);
  if (everyone.custom > 0) text += fmt::format("No size fits {} of them; see custom.csv.\n", everyone.custom);
  return text + "This is geometric fit, and does not replace a leak test.\n";
}

std::string person_table(const AssignOutcome& outcome) {
  const PlugRanking& ranking = outcome.ranking;
  std::string text = fmt::format("size  mismatch mm  fits  second  face{}\n",
                                 ranking.per_face > 0 ? ", and the best plug in the library" : "");
  for (Index row = 0; const SizedFace& face : outcome.sizing.faces) {
    text += fmt::format("{:4} {:12.2f}  {:<4} {:>7}  {:?}", face.size + 1, face.mismatch, face.fits ? "yes" : "no",
                        face.second_size < 0 ? "" : std::to_string(face.second_size + 1),
                        outcome.population.faces[face.face].id);
    if (ranking.per_face > 0) {
      const PlugMatch& best = ranking.matches[ranking.per_face * row++];
      text += fmt::format(", {:?} at {:.2f} mm", outcome.library.faces[best.plug].id, best.mismatch);
    }
    text += '\n';
  }
  return text;
}

}  // namespace

std::string show(const Sizing& sizing) {
  const std::string verdict = describe_accommodation(sizing);
  return fmt::format("{}{}\n{}\n{}{}", sweep_table(sizing), size_table(sizing), candidate_table(sizing),
                     verdict.empty() ? "" : verdict + '\n', fit_lines(sizing));
}

std::string show(const AssignOutcome& outcome) {
  constexpr std::size_t most_listed = 20;
  const Sizing& sizing = outcome.sizing;
  return fmt::format("{}\n{}", sizing.faces.size() <= most_listed ? person_table(outcome) : size_table(sizing),
                     fit_lines(sizing));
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
  return fmt::format("surface        {} points, whose residuals have a variance of {:.3f} mm2\n{}{}",
                     surface.points.size(), surface.residuals.sill,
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

std::string show(std::span<const Rejection> rejected, const std::filesystem::path& table, std::string_view noun) {
  constexpr std::size_t most_shown = 5;
  if (rejected.empty()) return {};
  std::string text =
      fmt::format("{} {}{} set aside{}{}\n", rejected.size(), noun, rejected.size() == 1 ? " was" : "s were",
                  table.empty() ? "" : "; see ", table.string());
  for (const Rejection& rejection : rejected.first(std::min(rejected.size(), most_shown))) {
    text += fmt::format("  {}\n", describe(rejection, noun));
  }
  return text;
}

}  // namespace facewright::cli
