#include "tests/support/made_up_scan.hpp"

#include <cmath>
#include <numbers>

#include "tests/support/meshes.hpp"

namespace facewright::test {

Point MadeUpHead::skin(double up, double right) const {
  const auto bump = [&](double at, double tall, double aside, double wide) {
    return std::exp(-std::pow((up - at) / tall, 2) - std::pow((std::abs(right) - aside) / wide, 2));
  };
  const double nose = 22 * bump(15, up > 15 ? 15 : 6, 0, 9), brow = 4 * bump(54, 9, 0, 30);
  const double mouth = 5 * bump(-11, 12, 0, 15) - 2 * bump(-11, 2, 0, 22) - 1.5 * bump(-11, 5, 17, 5);
  const double chin = 12 * bump(-38, 11, 0, 22);
  const double elevation = up * std::numbers::pi / 180, azimuth = right * std::numbers::pi / 180;
  const Point ray = {std::sin(elevation), std::cos(elevation) * std::sin(azimuth),
                     std::cos(elevation) * std::cos(azimuth)};
  const double radius =
      1 / std::hypot(ray.x / (up > 0 ? 105 : 72), ray.y / 68, ray.z / 72) + nose + brow + mouth + chin;
  return {height * radius * ray.x, width * radius * ray.y, radius * ray.z};
}

Mesh MadeUpHead::mesh(double spacing) const {
  const int side = static_cast<int>(160 / spacing);
  return grid_mesh(side, side, [&](int i, int j) { return skin(i * spacing - 80, j * spacing - 80); });
}

FaceLandmarks MadeUpHead::landmarks() const {
  return {skin(35, 42), skin(35, 15),  skin(35, -15),  skin(35, -42), skin(38, 0),
          skin(15, 0),  skin(-11, 20), skin(-11, -20), skin(-41, 0)};
}

}  // namespace facewright::test
