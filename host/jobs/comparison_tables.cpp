#include "host/jobs/comparison_tables.hpp"

#include <fmt/core.h>

#include <algorithm>

#include "host/io/csv_writer.hpp"

namespace facewright::jobs {
namespace {

/// Such as ",a_x,a_y,b_x,b_y".
std::string axis_columns(const CompareOutcome& outcome, std::initializer_list<std::string_view> prefixes) {
  std::string header;
  for (const std::string_view prefix : prefixes) {
    for (int axis = 0; axis < outcome.comparison.dimensions; ++axis)
      header += fmt::format(",{}{}", prefix, "xyz"[axis]);
  }
  return header;
}

std::span<const double> point_in(const CompareOutcome& outcome, std::span<const double> coordinates, Index point) {
  return coordinates.subspan(point * outcome.comparison.dimensions, outcome.comparison.dimensions);
}

void write_mean_forms(const Workload& work, const CompareOutcome& outcome, io::OutputFile file) {
  const FormComparison& found = outcome.comparison;
  io::write_csv(work.executor, std::move(file), "label" + axis_columns(outcome, {"a_", "b_"}) + ",gap", found.landmarks,
                [&](Index i, io::CsvText& csv) {
                  csv.row(outcome.labels[i], point_in(outcome, found.mean_a, i), point_in(outcome, found.mean_b, i),
                          found.gaps[i]);
                });
}

/// A form of either sample, with A's first.
struct LaidForm {
  LaidForm(const CompareOutcome& outcome, Index item)
      : is_a(item < outcome.comparison.forms_a),
        place(is_a ? item : item - outcome.comparison.forms_a),
        sample(is_a ? "A" : "B"),
        id((is_a ? outcome.ids_a : outcome.ids_b)[place]),
        laid(is_a ? outcome.comparison.procrustes->a : outcome.comparison.procrustes->b) {}

  bool is_a;
  Index place;
  std::string_view sample, id;
  const Superimposition& laid;
};

void write_form_distances(const Workload& work, const CompareOutcome& outcome, io::OutputFile file) {
  const FormComparison& found = outcome.comparison;
  io::write_csv(work.executor, std::move(file), "sample,form,centroid_size,rms_to_mean_of_a,rms_to_own_mean",
                found.forms_a + found.forms_b, [&](Index item, io::CsvText& csv) {
                  const auto [is_a, i, sample, id, laid] = LaidForm(outcome, item);
                  csv.row(sample, id, laid.sizes[i], laid.distances[i],
                          (is_a ? laid.distances : found.procrustes->b_to_own_mean)[i]);
                });
}

void write_aligned_forms(const Workload& work, const CompareOutcome& outcome, io::OutputFile file) {
  const FormComparison& found = outcome.comparison;
  io::write_csv(work.executor, std::move(file), "sample,form,label" + axis_columns(outcome, {""}),
                found.forms_a + found.forms_b, [&](Index item, io::CsvText& csv) {
                  const LaidForm form(outcome, item);
                  for (Index i = 0; i < found.landmarks; ++i)
                    csv.row(form.sample, form.id, outcome.labels[i],
                            point_in(outcome, form.laid.aligned, form.place * found.landmarks + i));
                });
}

/// The place of the pair (i, i + 1).
Index first_pair_of(Index i, Index landmarks) { return i * landmarks - i * (i + 1) / 2; }

void write_pairs(const Workload& work, const CompareOutcome& outcome, io::OutputFile file) {
  const auto& [a, b, difference] = *outcome.comparison.edma;
  io::write_csv(work.executor, std::move(file),
                "from,to,distance_a,sd_a,distance_b,sd_b,ratio,standard_error,shape_ratio", a.landmarks,
                [&](Index i, io::CsvText& csv) {
                  for (Index j = i + 1, pair = first_pair_of(i, a.landmarks); j < a.landmarks; ++j, ++pair) {
                    csv.row(outcome.labels[i], outcome.labels[j], a.means[pair], a.deviations[pair], b.means[pair],
                            b.deviations[pair], difference.ratios[pair], difference.standard_errors[pair],
                            difference.ratios[pair] / difference.size_ratio);
                  }
                });
}

void write_square(const Workload& work, const CompareOutcome& outcome, std::span<const double> triangle,
                  io::OutputFile file) {
  const Index landmarks = outcome.comparison.landmarks;
  std::string header = "label";
  for (const std::string& label : outcome.labels) header += "," + io::csv_field(label);
  io::write_csv(work.executor, std::move(file), header, landmarks, [&](Index i, io::CsvText& csv) {
    std::vector<double> row(landmarks);
    for (Index j = 0; j < landmarks; ++j) {
      if (j != i) row[j] = triangle[first_pair_of(std::min(i, j), landmarks) + std::abs(i - j) - 1];
    }
    csv.row(outcome.labels[i], std::span<const double>(row));
  });
}

void write_form_matrix_a(const Workload& work, const CompareOutcome& outcome, io::OutputFile file) {
  write_square(work, outcome, outcome.comparison.edma->a.means, std::move(file));
}

void write_form_matrix_b(const Workload& work, const CompareOutcome& outcome, io::OutputFile file) {
  write_square(work, outcome, outcome.comparison.edma->b.means, std::move(file));
}

void write_form_difference(const Workload& work, const CompareOutcome& outcome, io::OutputFile file) {
  write_square(work, outcome, outcome.comparison.edma->difference.ratios, std::move(file));
}

void write_influences(const Workload& work, const CompareOutcome& outcome, io::OutputFile file) {
  const auto& influences = outcome.comparison.edma->difference.influences;
  io::write_csv(work.executor, std::move(file), "label,influence,t_without", std::ssize(influences),
                [&](Index i, io::CsvText& csv) {
                  csv.row(outcome.labels[influences[i].landmark], influences[i].influence, influences[i].t_without);
                });
}

void write_spline_constants(const Workload& work, const CompareOutcome& outcome, io::OutputFile file) {
  const ThinPlateShifts& shifts = outcome.comparison.tps->shifts;
  constexpr std::array<std::string_view, 4> terms = {"constant", "x", "y", "z"};
  io::write_csv(work.executor, std::move(file), "part,term" + axis_columns(outcome, {"shift_"}),
                shifts.weights.rows + shifts.affine.rows, [&](Index i, io::CsvText& csv) {
                  if (i < shifts.weights.rows) return csv.row("non-affine", outcome.labels[i], shifts.weights.row(i));
                  csv.row("affine", terms[i - shifts.weights.rows], shifts.affine.row(i - shifts.weights.rows));
                });
}

void write_shifts(const Workload& work, const CompareOutcome& outcome, io::OutputFile file) {
  const SplineComparison& tps = *outcome.comparison.tps;
  io::write_csv(work.executor, std::move(file),
                "label" + axis_columns(outcome, {"", "target_", "affine_", "non_affine_"}),
                outcome.comparison.landmarks, [&](Index i, io::CsvText& csv) {
                  csv.row(outcome.labels[i], point_in(outcome, tps.reference, i), point_in(outcome, tps.target, i),
                          tps.shifts.affine_parts.row(i), tps.shifts.non_affine_parts.row(i));
                });
}

void write_deformation_grid(const Workload& work, const CompareOutcome& outcome, io::OutputFile file) {
  const SplineComparison& tps = *outcome.comparison.tps;
  const Index landmarks = outcome.comparison.landmarks;
  io::write_csv(work.executor, std::move(file),
                "node" + axis_columns(outcome, {"", "warped_", "affine_", "non_affine_"}),
                tps.shifts.affine_parts.rows - landmarks, [&](Index node, io::CsvText& csv) {
                  const auto flat = tps.shifts.affine_parts.row(landmarks + node),
                             bent = tps.shifts.non_affine_parts.row(landmarks + node);
                  std::array<double, 3> warped{};
                  std::ranges::transform(flat, bent, warped.begin(), std::plus());
                  csv.row(node + 1, point_in(outcome, tps.grid.nodes, node), point_in(outcome, warped, 0), flat, bent);
                });
}

std::string strain_columns(int dimensions) {
  std::string strains, stretches, directions, tensor;
  for (int k = 0; k < dimensions; ++k) {
    strains += fmt::format(",strain_{}", k + 1);
    stretches += fmt::format(",stretch_{}", k + 1);
    for (int axis = 0; axis < dimensions; ++axis) directions += fmt::format(",direction_{}_{}", k + 1, "xyz"[axis]);
    for (int axis = k; axis < dimensions; ++axis) tensor += fmt::format(",tensor_{}{}", "xyz"[k], "xyz"[axis]);
  }
  return strains + stretches + directions + tensor;
}

std::vector<double> strain_fields(const Strain& strain, int dimensions) {
  std::vector<double> fields(strain.principal.begin(), strain.principal.begin() + dimensions);
  for (int k = 0; k < dimensions; ++k) fields.push_back(1 + strain.principal[k]);
  for (int k = 0; k < dimensions; ++k) fields.append_range(std::span(strain.directions[k]).first(dimensions));
  for (int k = 0; k < dimensions; ++k) fields.append_range(std::span(strain.tensor[k]).subspan(k, dimensions - k));
  return fields;
}

void write_element_strains(const Workload& work, const CompareOutcome& outcome, io::OutputFile file) {
  const ScalingAnalysis& fesa = *outcome.comparison.fesa;
  const int dimensions = outcome.comparison.dimensions;
  const std::string header = fmt::format("element,a,b,c{},volume,volume_ratio,quality{}", dimensions == 3 ? ",d" : "",
                                         strain_columns(dimensions));
  io::write_csv(work.executor, std::move(file), header, std::ssize(fesa.strains), [&](Index i, io::CsvText& csv) {
    const ElementStrain& strain = fesa.strains[i];
    std::vector<double> fields = {strain.volume, strain.volume_ratio, strain.quality};
    fields.append_range(strain_fields(strain, dimensions));
    const auto corner = [&](int k) -> std::string_view {
      return outcome.labels[fesa.elements[i * (dimensions + 1) + k]];
    };
    if (dimensions == 2) return csv.row(i + 1, corner(0), corner(1), corner(2), std::span<const double>(fields));
    csv.row(i + 1, corner(0), corner(1), corner(2), corner(3), std::span<const double>(fields));
  });
}

void write_landmark_strains(const Workload& work, const CompareOutcome& outcome, io::OutputFile file) {
  const FormComparison& found = outcome.comparison;
  io::write_csv(work.executor, std::move(file), "label" + strain_columns(found.dimensions), found.landmarks,
                [&](Index i, io::CsvText& csv) {
                  csv.row(outcome.labels[i],
                          std::span<const double>(strain_fields(found.fesa->at_landmarks[i], found.dimensions)));
                });
}

}  // namespace

std::vector<ResultFile<CompareOutcome>> comparison_tables(CompareMethod method) {
  const ResultFile<CompareOutcome> means = {"means.csv", write_mean_forms};
  if (method == CompareMethod::procrustes)
    return {means, {"forms.csv", write_form_distances}, {"aligned.csv", write_aligned_forms}};
  if (method == CompareMethod::tps)
    return {means,
            {"constants.csv", write_spline_constants},
            {"shifts.csv", write_shifts},
            {"grid.csv", write_deformation_grid}};
  if (method == CompareMethod::fesa)
    return {means, {"elements.csv", write_element_strains}, {"landmarks.csv", write_landmark_strains}};
  return {means,
          {"pairs.csv", write_pairs},
          {"form_matrix_a.csv", write_form_matrix_a},
          {"form_matrix_b.csv", write_form_matrix_b},
          {"form_difference.csv", write_form_difference},
          {"influence.csv", write_influences}};
}

}  // namespace facewright::jobs
