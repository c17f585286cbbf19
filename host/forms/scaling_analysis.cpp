// Finite-element scaling analysis (thesis 2.2.2). Each element is linear, so its strain is the same throughout it.
#include <algorithm>
#include <cmath>

#include "host/forms/batches.hpp"
#include "host/forms/element.hpp"
#include "kernels/core/require.hpp"

namespace facewright {
namespace {

using namespace kernels;

/// Greatest first. In 2D, z is pushed below the others, so that it comes last.
std::array<Axis, 3> descending_axes(Scatter tensor, int dimensions) {
  if (dimensions == 2) tensor.diagonal.z = -1 - 2 * (norm(tensor.diagonal) + norm(tensor.across));
  const Axes axes = eigen_axes(tensor);
  return {axes.major, axes.middle, axes.minor};
}

Strain strain_along(const std::array<Axis, 3>& axes, int dimensions) {
  Strain strain;
  for (int k = 0; k < dimensions; ++k) {
    std::array direction = {axes[k].direction.x, axes[k].direction.y, axes[k].direction.z};
    const double sign = std::ranges::max(direction, {}, [](double entry) { return std::abs(entry); }) < 0 ? -1 : 1;
    for (double& entry : direction) entry = sign * entry + 0.0;  // Never -0
    strain.directions[k] = direction;
    strain.principal[k] = axes[k].eigenvalue;
    for (int i = 0; i < 9; ++i) strain.tensor[i / 3][i % 3] += axes[k].eigenvalue * direction[i / 3] * direction[i % 3];
  }
  return strain;
}

ElementStrain strain_between(const ElementEdges& from, const ElementEdges& to, int dimensions) {
  // F = [to] [from]⁻¹, and the rows of that inverse are the cross products of the edges.
  const double determinant = from.determinant();
  const std::array inverse = {cross(from.b, from.c), cross(from.c, from.a), cross(from.a, from.b)};
  std::array<Point, 3> rows{};
  Scatter squared;  // FᵀF
  for (int i = 0; const auto axis : {&Point::x, &Point::y, &Point::z}) {
    rows[i] = (1 / determinant) * (to.a.*axis * inverse[0] + to.b.*axis * inverse[1] + to.c.*axis * inverse[2]);
    squared.add(rows[i++]);
  }
  std::array<Axis, 3> axes = descending_axes(squared, dimensions);
  // A stretch is the length of its direction's image, which holds up where the root of an eigenvalue near 0 would not.
  for (auto& [direction, value] : axes)
    value = norm({dot(rows[0], direction), dot(rows[1], direction), dot(rows[2], direction)}) - 1;
  return {strain_along(axes, dimensions), std::abs(determinant) / (dimensions == 2 ? 2 : 6),
          to.determinant() / determinant};
}

class MeanStrain {
 public:
  void add(const ElementStrain& element) {
    const auto& t = element.tensor;
    sum_.diagonal = sum_.diagonal + element.volume * Point{t[0][0], t[1][1], t[2][2]};
    sum_.across = sum_.across + element.volume * Point{t[1][2], t[2][0], t[0][1]};
    volume_ += element.volume;
  }

  Strain result(int dimensions) const {
    if (volume_ == 0) {
      const std::array<double, 3> none = {NAN, NAN, NAN};
      return {{none, none, none}, none, {none, none, none}};
    }
    return strain_along(descending_axes({(1 / volume_) * sum_.diagonal, (1 / volume_) * sum_.across}, dimensions),
                        dimensions);
  }

 private:
  Scatter sum_;
  double volume_ = 0;
};

}  // namespace

ScalingAnalysis finite_element_scaling(const Forms& reference, std::span<const double> target,
                                       std::span<const int> elements) {
  require_one_form("the reference", reference, max_landmarks);
  require_one_form("the target", reference.like(target), max_landmarks);
  const int dimensions = reference.dimensions, corner_count = dimensions + 1;
  require_size("the elements", std::ssize(elements), std::ssize(elements) / corner_count * corner_count);
  for (const int corner : elements) require_between("an element's landmark", corner, 0, reference.landmarks - 1);

  ScalingAnalysis result{elements.empty() ? delaunay_elements(reference)
                                          : std::vector(elements.begin(), elements.end())};
  const std::vector<Point> from = landmarks_of(reference.coordinates, dimensions),
                           to = landmarks_of(target, dimensions);
  std::vector<MeanStrain> around(from.size());
  MeanStrain overall;
  for (std::size_t first = 0; first < result.elements.size(); first += corner_count) {
    const auto corners = std::span<const int>(result.elements).subspan(first, corner_count);
    const double quality = element_quality(from, corners);
    if (quality < least_element_quality)
      throw InputError(
          fmt::format("element {} is flat on the reference, so it has no strain", result.strains.size() + 1));
    ElementStrain& strain = result.strains.emplace_back(strain_between({from, corners}, {to, corners}, dimensions));
    strain.quality = quality;
    overall.add(strain);
    for (const int corner : corners) around[corner].add(strain);
  }
  result.at_landmarks.reserve(around.size());
  for (const MeanStrain& mean : around) result.at_landmarks.push_back(mean.result(dimensions));
  result.overall = overall.result(dimensions);
  return result;
}

}  // namespace facewright
