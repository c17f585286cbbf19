#include "host/cli/form_results.hpp"

#include <fmt/format.h>

#include <algorithm>

namespace facewright::cli {
namespace {

constexpr Index most_rows_shown = 12;

std::string form_difference_lines(const CompareOutcome& outcome) {
  const FormDifference& difference = outcome.comparison.edma->difference;
  const int landmarks = outcome.comparison.landmarks;
  std::string text;
  if (landmarks <= most_rows_shown) {
    text = "Form difference, A over B:\n";
    for (int i = 0, pair = 0; i + 1 < landmarks; ++i) {
      text.append(std::size_t{8} * i, ' ');
      for (int j = i + 1; j < landmarks; ++j) text += fmt::format(" {:7.4f}", difference.ratios[pair++]);
      text += '\n';
    }
  }
  text += fmt::format("T {:.5g}; size ratio {:.5g}.\ninfluence  T without  landmark\n", difference.t,
                      difference.size_ratio);
  for (const auto& [landmark, influence, t_without] : std::span(difference.influences).first(std::min(landmarks, 5)))
    text += fmt::format("{:9.4f} {:10.4f}  {:?}\n", influence, t_without, outcome.labels[landmark]);
  return text;
}

std::string spline_lines(const ThinPlateShifts& shifts) {
  std::string text = fmt::format("Bending energy {:.6g}. The affine part is\n", shifts.bending_energy);
  for (Index axis = 0; axis < shifts.affine.columns; ++axis) {
    text += fmt::format("  {}' = {:.6g}", "xyz"[axis], shifts.affine(0, axis));
    for (Index term = 1; term < shifts.affine.rows; ++term) {
      const double factor = shifts.affine(term, axis);
      text += fmt::format(" {} {:.6f} {}", factor < 0 ? '-' : '+', std::abs(factor), "xyz"[term - 1]);
    }
    text += '\n';
  }
  return text;
}

std::string strain_lines(const ScalingAnalysis& fesa, int dimensions) {
  const auto principal = [=](const Strain& strain) {
    return fmt::format("{:+10.6f}", fmt::join(std::span(strain.principal).first(dimensions), ""));
  };
  std::string text = fmt::format("element  principal strains\n");
  for (std::size_t i = 0; i < fesa.strains.size() && std::ssize(fesa.strains) <= most_rows_shown; ++i)
    text += fmt::format("{:7} {}\n", i + 1, principal(fesa.strains[i]));
  return text + fmt::format("{:>7} {}\n", fmt::format("all {}", fesa.strains.size()), principal(fesa.overall));
}

}  // namespace

std::string show(const CompareOutcome& outcome) {
  const FormComparison& found = outcome.comparison;
  std::string text = fmt::format("{} form{} against {}, with {} landmarks in {}D.\n", found.forms_a,
                                 found.forms_a == 1 ? "" : "s", found.forms_b, found.landmarks, found.dimensions);
  if (found.edma) return text + form_difference_lines(outcome);
  if (found.tps) return text + spline_lines(found.tps->shifts);
  if (found.fesa) return text + strain_lines(*found.fesa, found.dimensions);
  text += fmt::format(
      "Sum of squares {:.6g}; RMS gap {:.6g}; Procrustes distance in shape {:.6g}.\nCentroid sizes {:.6g} and "
      "{:.6g}.\n",
      found.sum_of_squares, found.rms, found.shape_distance, found.size_a, found.size_b);
  if (found.procrustes && found.forms_a + found.forms_b > 2)
    text += fmt::format("RMS spreads about their own means {:.6g} and {:.6g}.\n", found.procrustes->spread_a,
                        found.procrustes->spread_b);
  return text;
}

std::string show(const ClusterOutcome& outcome) {
  const TableClustering& found = outcome.clustering;
  std::string text =
      found.sweep.empty() ? "" : "clusters  fuzziness    objective  partition  entropy  Xie-Beni  Calinski-Harabasz\n";
  for (const Validity& v : found.sweep) {
    text += fmt::format("{:8} {:10.4g} {:12.6g} {:10.4f} {:8.4f} {:9.4f} {:18.1f}\n", v.clusters, v.fuzziness,
                        v.objective, v.partition_coefficient, v.partition_entropy, v.xie_beni, v.calinski_harabasz);
  }
  const Index shown = std::min<Index>(outcome.table.columns, 6);
  text += fmt::format("{}cluster     rows   share {:>12.12}\n", found.sweep.empty() ? "" : "\n",
                      fmt::join(std::span(outcome.columns).first(shown), " "));
  for (Index k = 0; k < found.fuzzy.centres.rows; ++k) {
    text += fmt::format("{:7} {:8} {:6.1f}% {:12.6g}\n", k + 1, found.fuzzy.counts[k], 100 * found.fuzzy.shares[k],
                        fmt::join(found.fuzzy.centres.row(k).first(shown), " "));
  }
  const Validity& v = found.validity;
  return text +
         fmt::format(
             "{} rows. Objective {:.6g} at a fuzziness of {}, from {} of the restarts; partition coefficient {:.5f}.\n"
             "K-means has an objective of {:.6g}, and agrees on {:.1f}%.\n",
             outcome.table.rows, v.objective, v.fuzziness, found.fuzzy.restarts_at_best, v.partition_coefficient,
             v.k_means_objective, 100 * found.agreement);
}

}  // namespace facewright::cli
