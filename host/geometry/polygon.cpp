#include "host/geometry/polygon.hpp"

#include <algorithm>
#include <vector>

#include "kernels/math/point.hpp"

namespace facewright {

using namespace kernels;

void unfold_fan(std::span<const Point> vertices, std::span<Triangle> fan) {
  const auto area = [&](Triangle t) { return cross(vertices[t.b] - vertices[t.a], vertices[t.c] - vertices[t.a]); };
  Point normal{};
  for (const Triangle triangle : fan) normal = normal + area(triangle);
  const auto turn = [&](Triangle triangle) { return dot(area(triangle), normal); };
  if (std::ranges::all_of(fan, [&](Triangle triangle) { return turn(triangle) >= 0; })) return;

  std::vector<std::int32_t> corners = {fan[0].a, fan[0].b};
  for (const Triangle triangle : fan) corners.push_back(triangle.c);
  const auto is_ear = [&](Triangle t) {
    return turn(t) > 0 && std::ranges::none_of(corners, [&](std::int32_t p) {
             const bool is_corner = p == t.a || p == t.b || p == t.c;
             return !is_corner && turn({t.a, t.b, p}) >= 0 && turn({t.b, t.c, p}) >= 0 && turn({t.c, t.a, p}) >= 0;
           });
  };
  std::size_t at = 0;
  bool has_ears = true;  // A polygon that crosses itself runs out of them, and is then cut anyhow
  for (Triangle& triangle : fan) {
    const std::size_t count = corners.size();
    for (std::size_t tries = 1;; ++tries, ++at) {
      at %= count;
      triangle = {corners[(at + count - 1) % count], corners[at], corners[(at + 1) % count]};
      has_ears = has_ears && tries <= count;
      if (!has_ears || is_ear(triangle)) break;
    }
    corners.erase(corners.begin() + static_cast<Index>(at));
  }
}

}  // namespace facewright
