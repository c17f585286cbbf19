// Triangles are sorted along a Morton curve, whose bits then tell where to split them. That is many times faster than
// weighing splits, and a scan is built for only a few queries a triangle.
#include <algorithm>
#include <array>
#include <bit>
#include <numeric>

#include "facewright/closest_points.hpp"
#include "kernels/core/backend.hpp"
#include "kernels/core/require.hpp"
#include "kernels/math/point.hpp"

namespace facewright {

using namespace kernels;

namespace {

constexpr int morton_axis_bits = 10;
/// From here down splits are even, so that even max_mesh_triangles stay within max_bvh_depth.
constexpr int even_split_depth = max_bvh_depth - 8;

/// Puts two zeros after each bit.
constexpr std::array<std::uint32_t, 1 << morton_axis_bits> spread_bits = [] {
  std::array<std::uint32_t, 1 << morton_axis_bits> table{};
  for (std::size_t i = 1; i < table.size(); ++i) table[i] = table[i / 2] << 3 | (i & 1);
  return table;
}();

struct MortonKey {
  std::uint32_t code;
  std::int32_t triangle;
};

void radix_sort(std::span<MortonKey> keys) {
  constexpr std::uint32_t digits = 1 << morton_axis_bits;
  std::array<std::array<std::uint32_t, digits>, 3> starts{};
  const auto digit = [](MortonKey key, int pass) { return key.code >> (pass * morton_axis_bits) & (digits - 1); };
  Array<MortonKey> spare(keys.size());
  for (std::size_t i = 0; i < keys.size(); ++i) {
    spare[i] = keys[i];
    for (int pass = 0; pass < 3; ++pass) ++starts[pass][digit(keys[i], pass)];
  }
  std::span<MortonKey> from = spare, to = keys;
  for (int pass = 0; pass < 3; ++pass, std::swap(from, to)) {
    std::exclusive_scan(starts[pass].begin(), starts[pass].end(), starts[pass].begin(), 0U);
    for (const MortonKey key : from) to[starts[pass][digit(key, pass)]++] = key;
  }
}

class BvhBuilder {
 public:
  BvhBuilder(const Workers& workers, std::span<const Point> vertices, std::span<const Triangle> triangles)
      : workers_(workers), vertices_(vertices), triangles_(triangles), keys_(triangles.size()) {
    for (std::int32_t i = 0; i < std::ssize(keys_); ++i) keys_[i].triangle = i;
    sort_within(keys_, bounding_box(vertices));
    branches_.reserve(triangles.size() / 16 + 1);
    add_branch(keys_, 1);
  }

  Index node_count() const { return std::ssize(branches_); }

  /// The triangles in the order of the leaves, with the last repeated to fill a pack; their places in the mesh; and the
  /// nodes.
  void write(Triangle* sorted, std::int32_t* places, BvhNode* nodes) const {
    const Index count = std::ssize(keys_);
    workers_.for_ranges(count + bvh_width, 8192, [&](Index first, Index last) {
      for (Index i = first; i < last; ++i) sorted[i] = triangles_[places[i] = keys_[lesser(i, count - 1)].triangle];
    });
    workers_.for_ranges(node_count(), 256, [&](Index first, Index last) {
      for (Index i = first; i < last; ++i) write_leaves(branches_[i], sorted, nodes[i]);
    });
    // Children follow their parents.
    for (Index i = node_count() - 1; i >= 0; --i) {
      for (int slot = 0; slot < bvh_width; ++slot) {
        if (nodes[i].triangles[slot] == 0 && nodes[i].first[slot] > 0)
          enclose(nodes[nodes[i].first[slot]], nodes[i], slot);
      }
    }
  }

 private:
  using Run = std::span<MortonKey>;

  /// A node without its boxes.
  struct Branch {
    std::array<std::int32_t, bvh_width> first{}, triangles{};
  };

  Point centre_of(MortonKey key) const {
    const auto [a, b, c] = triangles_[key.triangle];
    return (1.0 / 3) * (vertices_[a] + vertices_[b] + vertices_[c]);
  }

  void sort_within(Run keys, Box box) {
    constexpr double last_cell = (1 << morton_axis_bits) - 1;
    const Point size = box.high - box.low;
    const double scale = last_cell / std::max({size.x, size.y, size.z});
    const auto bits = [](double cell) { return spread_bits[static_cast<int>(lesser(greater(cell, 0.0), last_cell))]; };
    workers_.for_ranges(std::ssize(keys), 8192, [&](Index first, Index last) {
      for (MortonKey& key : keys.subspan(first, last - first)) {
        const Point cell = scale * (centre_of(key) - box.low);
        key.code = bits(cell.x) << 2 | bits(cell.y) << 1 | bits(cell.z);
      }
    });
    radix_sort(keys);
  }

  /// A stray vertex far away can crowd all the rest into one cell. They are then sorted again, in a box of their own.
  void sort_if_crowded(Run keys) {
    constexpr std::size_t crowd = 256;
    if (keys.size() < crowd || keys.front().code != keys.back().code) return;
    Array<Point> centres(keys.size());
    std::ranges::transform(keys, centres.begin(), [&](MortonKey key) { return centre_of(key); });
    sort_within(keys, bounding_box(centres));
  }

  /// Where the highest bit that differs turns to 1. The search does not branch, as no branch could be predicted.
  static std::size_t split_of(Run keys, int depth) {
    const std::uint32_t bit = std::bit_floor(keys.front().code ^ keys.back().code);
    if (bit == 0 || depth >= even_split_depth) return keys.size() / 2;
    std::size_t last_zero = 0;
    for (std::size_t span = keys.size(); span > 1; span -= span / 2) {
      last_zero += (span / 2) * static_cast<std::size_t>((keys[last_zero + span / 2].code & bit) == 0);
    }
    return last_zero + 1;
  }

  std::int32_t add_branch(Run keys, int depth) {
    sort_if_crowded(keys);
    std::array<Run, bvh_width> runs = {keys};
    int count = 1;
    for (; count < bvh_width; ++count) {
      Run& longest =
          *std::max_element(runs.begin(), runs.begin() + count, [](Run a, Run b) { return a.size() < b.size(); });
      if (longest.size() <= bvh_width) break;
      const std::size_t split = split_of(longest, depth);
      runs[count] = longest.subspan(split);
      longest = longest.first(split);
    }
    const auto place = static_cast<std::int32_t>(branches_.size());
    branches_.emplace_back();
    for (int slot = 0; slot < count; ++slot) {
      const bool is_leaf = runs[slot].size() <= bvh_width;
      const auto first =
          is_leaf ? static_cast<std::int32_t>(runs[slot].data() - keys_.data()) : add_branch(runs[slot], depth + 1);
      branches_[place].first[slot] = first;
      branches_[place].triangles[slot] = is_leaf ? static_cast<std::int32_t>(runs[slot].size()) : 0;
    }
    return place;
  }

  void write_leaves(const Branch& branch, const Triangle* sorted, BvhNode& node) const {
    for (int slot = 0; slot < bvh_width; ++slot) {
      node.first[slot] = branch.first[slot];
      node.triangles[slot] = branch.triangles[slot];
      Box box;
      for (const auto [a, b, c] : std::span(sorted + branch.first[slot], branch.triangles[slot])) {
        Box own{vertices_[a], vertices_[a]};
        own.add(vertices_[b]);
        own.add(vertices_[c]);
        box.add(own);
      }
      node.low[0][slot] = box.low.x, node.low[1][slot] = box.low.y, node.low[2][slot] = box.low.z;
      node.high[0][slot] = box.high.x, node.high[1][slot] = box.high.y, node.high[2][slot] = box.high.z;
    }
  }

  static void enclose(const BvhNode& child, BvhNode& parent, int slot) {
    for (int axis = 0; axis < 3; ++axis) {
      double low = infinity, high = -infinity;
      for (int k = 0; k < bvh_width; ++k)
        low = lesser(low, child.low[axis][k]), high = greater(high, child.high[axis][k]);
      parent.low[axis][slot] = low;
      parent.high[axis][slot] = high;
    }
  }

  const Workers& workers_;
  std::span<const Point> vertices_;
  std::span<const Triangle> triangles_;
  Array<MortonKey> keys_;
  std::vector<Branch> branches_;
};

}  // namespace

Bvh::Bvh(const Executor& executor, const Mesh& mesh) : executor_(executor) {
  validate(mesh);
  if (mesh.vertices.empty()) throw InputError("the mesh has no vertices");
  Array<Triangle> dots(mesh.triangles.empty() ? mesh.vertices.size() : 0);
  for (std::int32_t i = 0; i < std::ssize(dots); ++i) dots[i] = {i, i, i};
  const Array<Triangle>& triangles = dots.empty() ? mesh.triangles : dots;

  const BvhBuilder builder(executor.workers(), mesh.vertices, triangles);
  const Index padded = std::ssize(triangles) + bvh_width;
  const Index node_bytes = builder.node_count() * Index{sizeof(BvhNode)};
  vertices_ = upload(executor, mesh.vertices);
  if (executor.device() == Device::cpu) {
    triangles_ = {executor, padded};
    places_ = {executor, padded};
    nodes_ = {executor, node_bytes};
    builder.write(triangles_.data(), places_.data(), reinterpret_cast<BvhNode*>(nodes_.data()));
    return;
  }
  Array<Triangle> sorted(padded);
  Array<std::int32_t> places(padded);
  Array<BvhNode> nodes(builder.node_count());
  builder.write(sorted.data(), places.data(), nodes.data());
  triangles_ = upload(executor, sorted);
  places_ = upload(executor, places);
  nodes_ = upload(executor, std::as_bytes(std::span(nodes)));
}

Bvh::Bvh(const Executor& executor, const Bvh& on_host) : executor_(executor) {
  if (on_host.executor_.device() != Device::cpu) throw OptionError("only a BVH on the CPU can be copied");
  const auto copied = [&](const auto& buffer) { return upload(executor, std::span(buffer.data(), buffer.size())); };
  vertices_ = copied(on_host.vertices_);
  triangles_ = copied(on_host.triangles_);
  places_ = copied(on_host.places_);
  nodes_ = copied(on_host.nodes_);
}

void Bvh::closest_points(View<const Point> queries, View<SurfacePoint> found, double reach) const {
  require_size("the closest points", found.size(), queries.size());
  require_above("the reach", reach, 0, unlimited);
  run(executor_, ClosestPointTask{.nodes = reinterpret_cast<const BvhNode*>(nodes_.data()),
                                  .vertices = vertices_.data(),
                                  .triangles = triangles_.data(),
                                  .places = places_.data(),
                                  .queries = queries.data(),
                                  .count = queries.size(),
                                  .reach = reach,
                                  .found = found.data()});
}

Array<SurfacePoint> Bvh::closest_points(std::span<const Point> queries, double reach) const {
  const Buffer<Point> uploaded = upload(executor_, queries);
  Buffer<SurfacePoint> found(executor_, uploaded.size());
  closest_points(uploaded, found, reach);
  return download(executor_, found);
}

}  // namespace facewright
