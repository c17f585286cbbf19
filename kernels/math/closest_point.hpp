// The closest point on a mesh. A Value holds a node's boxes or a leaf's triangles, as many as it has lanes. No length
// is compared with a constant, so a mesh may be of any scale.
#pragma once

#include <cstring>

#include "kernels/core/tasks.hpp"
#include "kernels/math/point.hpp"

namespace facewright::kernels::inline FW_TARGET {

/// A squared distance may carry a number below bvh_width in its lowest bits, which changes it only as rounding does.
inline constexpr std::uint64_t tag_bits = bvh_width - 1;

FW_INLINE std::uint64_t bits_of(double value) {
  std::uint64_t bits;
  std::memcpy(&bits, &value, sizeof bits);
  return bits;
}

FW_INLINE int tag_of(double value) { return static_cast<int>(bits_of(value) & tag_bits); }

/// What the search asks of its Value, for a plain double. The CPU has the same for a pack.
struct OneLane {
  using Value = double;
  static constexpr int count = 1;
  template <class Lane>
  static FW_INLINE double gather(Lane lane) {
    return lane(0);
  }
  static FW_INLINE double load(const double* source) { return *source; }
  static FW_INLINE void store(double value, double* destination) { *destination = value; }
  static FW_INLINE double least(double value) { return value; }
  /// Tags the first lane with `first`, the next with one more, and so on.
  static FW_INLINE double tagged(double value, int first) {
    const std::uint64_t bits = (bits_of(value) & ~tag_bits) | first;
    std::memcpy(&value, &bits, sizeof bits);
    return value;
  }
};

template <class Value>
struct PointOf {
  Value x, y, z;

  FW_INLINE friend PointOf operator-(PointOf a, PointOf b) { return {a.x - b.x, a.y - b.y, a.z - b.z}; }
  FW_INLINE friend PointOf operator*(Value scale, PointOf a) { return {scale * a.x, scale * a.y, scale * a.z}; }
  FW_INLINE Value dot(PointOf b) const { return x * b.x + y * b.y + z * b.z; }
  FW_INLINE PointOf cross(PointOf b) const { return {y * b.z - z * b.y, z * b.x - x * b.z, x * b.y - y * b.x}; }
};

/// A point of a triangle, by its barycentric weights.
template <class Value>
struct Foot {
  Value squared_distance, a, b, c;

  template <class Mask>
  FW_INLINE void replace_where(Mask better, Foot other) {
    *this = {select(better, other.squared_distance, squared_distance), select(better, other.a, a),
             select(better, other.b, b), select(better, other.c, c)};
  }
};

/// The nearest point of a side, as a share of it. A side of no length gives 0/0, which the first comparison makes 0.
template <class Value>
FW_INLINE Value foot_on_side(PointOf<Value> from_start, PointOf<Value> side, Value& squared_distance) {
  const Value share = lesser(greater(from_start.dot(side) / side.dot(side), Value(0.0)), Value(1.0));
  const PointOf<Value> gap = from_start - share * side;
  squared_distance = gap.dot(gap);
  return share;
}

/// The best of the three sides and the face. Each distance is to a true point of the triangle, so a sliver's poor
/// normal can never make it seem nearer than it is.
template <class Value>
FW_INLINE Foot<Value> foot_on_triangle(PointOf<Value> p, PointOf<Value> a, PointOf<Value> b, PointOf<Value> c) {
  const PointOf<Value> ab = b - a, ac = c - a, ap = p - a;
  Value distance;
  Value share = foot_on_side(ap, ab, distance);
  Foot<Value> foot{distance, 1.0 - share, share, 0.0};
  share = foot_on_side(p - b, c - b, distance);
  foot.replace_where(distance < foot.squared_distance, {distance, 0.0, 1.0 - share, share});
  share = foot_on_side(p - c, a - c, distance);
  foot.replace_where(distance < foot.squared_distance, {distance, share, 0.0, 1.0 - share});

  const PointOf<Value> normal = ab.cross(ac);
  const PointOf<Value> across = (1.0 / normal.dot(normal)) * normal.cross(ap);
  const Value of_b = across.dot(ac), of_c = -across.dot(ab), of_a = 1.0 - of_b - of_c;
  const PointOf<Value> gap = ap - of_b * ab - of_c * ac;
  distance = gap.dot(gap);
  foot.replace_where(of_a > 0.0 && of_b > 0.0 && of_c > 0.0 && distance < foot.squared_distance,
                     {distance, of_a, of_b, of_c});
  return foot;
}

/// Goes depth first, and always into the nearest box that is left.
template <class Lanes>
class ClosestPointSearch {
  using Value = typename Lanes::Value;

 public:
  FW_INLINE ClosestPointSearch(const ClosestPointTask& task, Point query)
      : task_(task), query_{query.x, query.y, query.z}, best_(lesser(square(task.reach), furthest / 2)) {}

  /// The nearest triangle's place in the task's order, or -1.
  FW_INLINE int run() {
    struct Level {
      double gaps[bvh_width];  ///< Squared, to each box not yet taken
      const BvhNode* node;
    };
    Level levels[max_bvh_depth];
    int depth = 0;
    levels[0].node = task_.nodes;
    measure_boxes(*task_.nodes, levels[0].gaps);
    while (depth >= 0) {
      const int slot = take_nearest(levels[depth].gaps);
      if (slot < 0) {
        --depth;
        continue;
      }
      const BvhNode& node = *levels[depth].node;
      if (node.triangles[slot] > 0) {
        measure_triangles(node.first[slot], node.triangles[slot]);
      } else {
        Level& below = levels[++depth];
        below.node = task_.nodes + node.first[slot];
        measure_boxes(*below.node, below.gaps);
      }
    }
    return nearest_;
  }

  /// For the triangles from `first` on, one to a lane.
  FW_INLINE Foot<Value> feet(int first) const {
    const Triangle* const triangles = task_.triangles + first;
    const auto corner = [&](std::int32_t Triangle::* which) FW_INLINE_LAMBDA {
      const auto vertex = [&](int lane) FW_INLINE_LAMBDA { return task_.vertices + triangles[lane].*which; };
      return PointOf<Value>{Lanes::gather([&](int lane) FW_INLINE_LAMBDA { return vertex(lane)->x; }),
                            Lanes::gather([&](int lane) FW_INLINE_LAMBDA { return vertex(lane)->y; }),
                            Lanes::gather([&](int lane) FW_INLINE_LAMBDA { return vertex(lane)->z; })};
    };
    return foot_on_triangle(query_, corner(&Triangle::a), corner(&Triangle::b), corner(&Triangle::c));
  }

 private:
  /// Each gap carries its slot, so one search for the least gives both.
  FW_INLINE void measure_boxes(const BvhNode& node, double* gaps) const {
    FW_UNROLL
    for (int k = 0; k < bvh_width; k += Lanes::count) {
      const auto gap = [&](int axis, Value at) FW_INLINE_LAMBDA {
        return square(at - lesser(greater(at, Lanes::load(node.low[axis] + k)), Lanes::load(node.high[axis] + k)));
      };
      const Value squared = gap(0, query_.x) + gap(1, query_.y) + gap(2, query_.z);
      Lanes::store(Lanes::tagged(lesser(squared, Value(furthest)), k), gaps + k);
    }
  }

  /// Gives -1 if no box is left that could hold a nearer triangle.
  FW_INLINE int take_nearest(double* gaps) const {
    Value least = Lanes::load(gaps);
    FW_UNROLL
    for (int k = Lanes::count; k < bvh_width; k += Lanes::count) least = lesser(Lanes::load(gaps + k), least);
    if (!any(least < best_)) return -1;
    const double gap = Lanes::least(least);
    FW_UNROLL
    for (int k = 0; k < bvh_width; k += Lanes::count) {
      const Value left = Lanes::load(gaps + k);
      Lanes::store(select(left == gap, Value(infinity), left), gaps + k);
    }
    return tag_of(gap);
  }

  /// Spare lanes take the triangles that follow the leaf's, which does no harm.
  FW_INLINE void measure_triangles(int first, int count) {
    for (int k = first; k < first + count; k += Lanes::count) {
      const Value distances = feet(k).squared_distance;
      const double least = Lanes::least(Lanes::tagged(lesser(distances, Value(furthest)), 0));
      nearest_ = least < best_ ? k + tag_of(least) : nearest_;
      best_ = lesser(least, best_);
    }
  }

  /// A squared distance that is out of any reach. Infinity cannot carry a tag.
  static constexpr double furthest = 1e300;

  const ClosestPointTask& task_;
  PointOf<Value> query_;
  double best_;  ///< Squared
  int nearest_ = -1;
};

template <class Lanes>
FW_INLINE void find_closest_point(const ClosestPointTask& task, Index item) {
  const Point query = task.queries[item];
  const int nearest = is_finite(squared_norm(query)) ? ClosestPointSearch<Lanes>(task, query).run() : -1;
  if (nearest < 0) {
    task.found[item] = {query, infinity, {}, -1};
    return;
  }
  const Foot<double> foot = ClosestPointSearch<OneLane>(task, query).feet(nearest);
  const Triangle corners = task.triangles[nearest];
  task.found[item] = {
      foot.a * task.vertices[corners.a] + foot.b * task.vertices[corners.b] + foot.c * task.vertices[corners.c],
      root(foot.squared_distance),
      {foot.a, foot.b, foot.c},
      task.places[nearest]};
}

}  // namespace facewright::kernels::inline FW_TARGET
