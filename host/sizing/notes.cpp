#include "host/sizing/notes.hpp"

#include <fmt/format.h>

#include "kernels/core/find_all.hpp"

namespace facewright {
namespace {

constexpr double least_safety_factor = 1.2;

void note_faces(const Cohort& cohort, Sizing& sizing) {
  const auto note = [&](std::string_view what, auto applies) {
    const Array<Index> found = kernels::find_all(cohort.executor.workers(), std::ssize(sizing.faces),
                                                 [&](Index i) { return applies(sizing.faces[i]); });
    if (found.empty()) return;
    const std::string& example = cohort.population.faces[sizing.faces[found[0]].face].id;
    const std::string others = found.size() > 1 ? fmt::format(" and {} more", found.size() - 1) : "";
    sizing.notes.push_back(fmt::format("face {}{}: {}", example, others, what));
  };
  note("stylus slips were removed", [](const SizedFace& face) { return face.repairs.slips > 0; });
  note("the trace ran past its start, and was cut", [](const SizedFace& face) { return face.repairs.overshoot > 0; });
  note("the trace was too coarse to average, and was filled in by a spline",
       [](const SizedFace& face) { return face.repairs.coarse; });
  note(fmt::format("right and left were reversed, and the labels were swapped; for a mirror image, {} --mirror",
                   cohort.options.preparation.mirror ? "leave out" : "give"),
       [](const SizedFace& face) { return face.repairs.sides_swapped; });
  note(cohort.intake.sizes > 0 ? "too unlike the rest to have a say in the sizes, but given one"
                               : "unlike any that the sizes were made for; check the trace and its units",
       [](const SizedFace& face) { return face.outlier; });
}

/// A few faces with extreme features can capture a centre of their own.
void note_rare_sizes(Sizing& sizing) {
  constexpr Index rarity = 10;
  for (std::size_t k = 0; k < sizing.sizes.size(); ++k) {
    const Index count = sizing.sizes[k].count;
    if (count * rarity * std::ssize(sizing.sizes) >= std::ssize(sizing.faces)) continue;
    sizing.notes.push_back(fmt::format("size {} is issued to only {} of {} faces, and may not be worth making", k + 1,
                                       count, sizing.faces.size()));
  }
}

void note_fit_tests(Sizing& sizing) {
  const ToleranceEstimate& estimate = *sizing.fit_tests;
  sizing.notes.push_back(
      estimate.tolerance
          ? fmt::format(
                "by {} fit tests, half of the masks pass at a mismatch of {:.2f} mm (95% interval {:.2f} to {:.2f})",
                estimate.tests, *estimate.tolerance, estimate.low, estimate.high)
          : fmt::format("the fit tests give no tolerance, since {}; {} stands", estimate.failure,
                        describe(sizing.limits)));
}

void note_worst_group(Sizing& sizing) {
  const auto count = std::ranges::count(sizing.groups, true, &GroupFit::badly_served);
  if (count == 0) return;
  const GroupFit& worst = worst_served(sizing.groups);
  sizing.notes.push_back(fmt::format("where {:?} is {:?}, {:.1f}% are fitted, against {:.1f}% of everyone{}",
                                     worst.column, worst.value, worst.fitted.percent, sizing.everyone.fitted.percent,
                                     count > 1 ? fmt::format("; {} groups in all are badly served", count) : ""));
}

}  // namespace

void add_notes(const Cohort& cohort, Sizing& sizing) {
  if (const int delineators = cohort.preparer.delineators(); delineators != standard_delineators) {
    sizing.notes.push_back(
        fmt::format("the faces have {} delineators, not {}, so the first traced point was taken as the bridge{}",
                    delineators, standard_delineators, delineators == 0 ? ", and the line as clockwise" : ""));
  }
  note_faces(cohort, sizing);
  if (sizing.fit_tests) note_fit_tests(sizing);
  note_worst_group(sizing);
  if (cohort.intake.sizes == 0) return;
  note_rare_sizes(sizing);
  if (cohort.options.sweep && !cohort.options.accommodate) {
    sizing.notes.push_back(
        fmt::format("the full results are for {} sizes; give another number to --sizes, or --accommodate, for others",
                    sizing.sizes.size()));
  }
  if (cohort.options.folds > 0 && !sizing.everyone.held_out)
    sizing.notes.emplace_back("there are too few distinct faces to hold any out");
  for (const Candidate& candidate : sizing.candidates) {
    if (!cohort.options.clustering.fuzziness && candidate.clustering.fuzziness < usual_fuzziness) {
      sizing.notes.push_back(fmt::format("{}: centres merged at a fuzziness of {}, so it was lowered to {}",
                                         name(candidate.set), usual_fuzziness, candidate.clustering.fuzziness));
    }
    if (candidate.set == sizing.model.set && candidate.safety_factor < least_safety_factor) {
      sizing.notes.push_back(
          fmt::format("the safety factor is {:.2f}, under {}: there are too few faces to trust this many sizes",
                      candidate.safety_factor, least_safety_factor));
    }
  }
}

}  // namespace facewright
