#include "host/seal/prepared_face.hpp"

#include <fmt/core.h>

#include <algorithm>
#include <array>

#include "facewright/error.hpp"
#include "host/seal/preparer.hpp"

namespace facewright {

PreparedFace prepare_face(const Executor& executor, const SealArea& area, const PreparationOptions& options,
                          int curve_points) {
  Population one;
  one.add("", area);
  const std::array<Index, 1> place = {0};
  Preparer preparer(executor, one, place, options, curve_points);
  Buffer<double> curve(executor, Index{3} * preparer.curve_points());
  Buffer<kernels::Preparation> reports(executor, 1);
  Buffer<kernels::Pose> poses(executor, 1);
  const kernels::Sets sets =
      preparer.prepare(place, {.curves = curve.data(), .reports = reports.data(), .poses = poses.data()});
  const kernels::Preparation report = download(executor, reports)[0];
  if (report.status != Status::ok) throw InputError(preparer.explain(one.faces[0], report));
  const int delineators = preparer.delineators();
  const auto oriented = download(executor, View(sets.coordinates, Index{3} * (report.points + delineators)));
  const kernels::Pose pose = download(executor, poses)[0];
  return {{pose.origin, pose.x, pose.y, pose.z},
          options.mirror,
          to_seal_area(oriented, delineators),
          to_seal_area(download(executor, curve), delineators)};
}

Index find_face(const Population& population, const std::optional<std::string>& id) {
  const auto face = id ? std::ranges::find(population.faces, *id, &Face::id) : population.faces.begin();
  if (face != population.faces.end()) return face - population.faces.begin();
  const auto rejected =
      id ? std::ranges::find(population.rejected, *id, &Rejection::face) : population.rejected.begin();
  if (rejected != population.rejected.end()) throw InputError(describe(*rejected));
  throw InputError(id ? fmt::format("the population has no face {}", *id) : "the population has no faces");
}

}  // namespace facewright
