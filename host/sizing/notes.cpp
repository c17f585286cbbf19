#include "host/sizing/notes.hpp"

#include <fmt/format.h>

namespace facewright {
namespace {

constexpr double least_safety_factor = 1.2;

struct Finding {
  std::string_view what;
  Index count = 0;
  Index example = 0;

  void count_if(bool found, Index face) {
    if (found && count++ == 0) example = face;
  }
};

void note_faces(const Population& population, Sizing& sizing) {
  Finding slips{"stylus slips were removed"};
  Finding overshoots{"the trace ran past its start, and was cut"};
  Finding coarse{"the trace was too coarse to average, and was filled in by a spline"};
  Finding swapped{"right and left were reversed, and the labels were swapped; for a mirror image, give --mirror"};
  Finding outliers{"too unlike the rest to have a say in the sizes, but given one"};
  for (const SizedFace& face : sizing.faces) {
    slips.count_if(face.repairs.slips > 0, face.face);
    overshoots.count_if(face.repairs.overshoot > 0, face.face);
    coarse.count_if(face.repairs.coarse, face.face);
    swapped.count_if(face.repairs.sides_swapped, face.face);
    outliers.count_if(face.outlier, face.face);
  }
  for (const Finding& finding : {slips, overshoots, coarse, swapped, outliers}) {
    if (finding.count == 0) continue;
    const std::string others = finding.count > 1 ? fmt::format(" and {} more", finding.count - 1) : "";
    sizing.notes.push_back(fmt::format("face {}{}: {}", population.faces[finding.example].id, others, finding.what));
  }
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

}  // namespace

void add_notes(const Cohort& cohort, Sizing& sizing) {
  if (const int delineators = cohort.preparer.delineators(); delineators != standard_delineators) {
    sizing.notes.push_back(
        fmt::format("the faces have {} delineators, not {}, so the first traced point was taken as the bridge",
                    delineators, standard_delineators));
  }
  note_faces(cohort.population, sizing);
  note_rare_sizes(sizing);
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
