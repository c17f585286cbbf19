#include "facewright/status.hpp"

namespace facewright {

std::string_view describe(Status status) {
  switch (status) {
    case Status::ok: return "no fault";
    case Status::not_finite: return "a coordinate is not a finite number";
    case Status::too_few_points: return "there are too few points";
    case Status::too_many_points: return "there are too many points";
    case Status::collinear_points: return "the points lie on one line";
    case Status::coincident_points: return "two points lie at the same x and y";
    case Status::flat: return "the surface is flat once its trend is removed, so its sill is zero";
    case Status::no_trend: return "the points lie on one conic, so no quadratic trend can be fitted";
    case Status::no_pairs: return "no pair of points lies along x, or none along y, so no range can be fitted";
    case Status::not_converged: return "the eigenvalues did not converge";
    case Status::impossible_size: return "its size is impossible for a face";
    case Status::open_trace: return "the seal line is not closed";
    case Status::tangled_trace:
      return "the seal line is not a simple loop: its points are collinear, out of order or too shaky";
    case Status::wrong_delineator_count: return "the number of delineators differs from that of the other faces";
    case Status::repeated_delineator: return "two delineators lie at the same x and y";
    case Status::stray_delineator: return "a delineator lies far outside the seal line";
    case Status::disordered_delineators: return "the delineators are not in the documented order, or one is misplaced";
  }
  return "unknown fault";
}

}  // namespace facewright
