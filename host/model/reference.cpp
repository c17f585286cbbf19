// A few scans, spread through the set, stand for it: they compete to be the base, and vote on what a face covers.
#include "host/model/reference.hpp"

#include <fmt/format.h>

#include "host/geometry/edges.hpp"
#include "host/geometry/mesh_parts.hpp"
#include "host/model/base_mesh.hpp"
#include "host/model/landmark_frame.hpp"
#include "host/model/warped_scan.hpp"
#include "host/seal/face_surface.hpp"
#include "kernels/core/require.hpp"
#include "kernels/core/workers.hpp"
#include "kernels/math/point.hpp"

namespace facewright {
namespace model {
namespace {

using namespace kernels;

/// Trimming cuts off small islands of ear and neck.
std::vector<bool> without_scraps(const Reference& reference, const std::vector<bool>& wanted) {
  constexpr double least_share = 0.03;
  Mesh left{reference.base.vertices, reference.base.triangles};
  std::erase_if(left.triangles, [&](Triangle t) { return !(wanted[t.a] && wanted[t.b] && wanted[t.c]); });
  const Connections pieces(Edges(left), std::ssize(wanted), Connections::By::any_edge);
  std::vector<double> areas(pieces.count);
  std::vector<bool> is_central(pieces.count), kept(wanted.size());
  double total = 0;
  for (std::size_t i = 0; i < kept.size(); ++i) {
    const std::int32_t piece = pieces.of_vertex[i];
    if (piece == Connections::none) continue;
    areas[piece] += reference.areas[i], total += reference.areas[i];
    if (reference.central[i] != 0) is_central[piece] = true;
  }
  for (std::size_t i = 0; i < kept.size(); ++i) {
    const std::int32_t piece = pieces.of_vertex[i];
    kept[i] = piece != Connections::none && (is_central[piece] || areas[piece] >= least_share * total);
  }
  return kept;
}

struct Pilot {
  Index scan;
  WarpedScan warped;
};

class ReferenceChooser {
 public:
  ReferenceChooser(const Executor& executor, const ScanSet& scans, const ReferenceOptions& options)
      : executor_(executor),
        one_thread_(executor.one_thread()),
        scans_(scans),
        options_(options),
        faults_(scans.size()) {}

  Reference choose() {
    const std::vector<Index> usable = read_landmarks();
    read_pilots(usable);
    Reference best = based_on(best_pilot(spread_probes()));
    return options_.base ? based_on(named_base(best)) : best;
  }

 private:
  /// Calls attempt(i) for each of the scans, on any thread, and notes why it fails.
  template <class Attempt>
  void try_each(std::span<const Index> scans, const Attempt& attempt) {
    executor_.workers().for_each(std::ssize(scans), [&](Index i) {
      try {
        one_thread_.report({});
        attempt(i);
      } catch (const InputError& error) {
        faults_[scans[i]] = error.what();
      }
    });
  }

  [[noreturn]] void refuse() const {
    refuse_scans("none of the scans can be used", std::array{scans_.rejection(0, faults_[0])});
  }

  std::vector<Index> read_landmarks() {
    executor_.report({"reading landmarks"});
    std::vector<Index> usable(scans_.size());
    for (Index scan = 0; scan < scans_.size(); ++scan) usable[scan] = scan;
    std::vector<LandmarkedScan> read(usable.size());
    try_each(usable, [&](Index scan) { seal::frame_of_face((read[scan] = scans_.landmarks(scan)).landmarks); });
    std::erase_if(usable, [&](Index scan) { return !faults_[scan].empty(); });
    if (usable.empty()) refuse();
    const bool nasion =
        2 * std::ranges::count_if(usable, [&](Index scan) { return read[scan].uses_nasion; }) > std::ssize(usable);
    std::vector<FaceLandmarks> landmarks(usable.size());
    std::ranges::transform(usable, landmarks.begin(), [&](Index scan) {
      return read[scan].uses_nasion == nasion ? read[scan].landmarks : with_bridge_moved(read[scan].landmarks, nasion);
    });
    common_ = {.landmarks = mean_landmarks(landmarks), .trim_distance = options_.trim_distance, .uses_nasion = nasion};
    return usable;
  }

  Pilot read_pilot(Index scan) const { return {scan, {one_thread_, scans_.read(one_thread_, scan), common_}}; }

  void read_pilots(std::span<const Index> usable) {
    constexpr Index wanted = 12;
    const Index step = divide_up(std::ssize(usable), wanted);
    for (Index offset = 0; offset < step && 2 * std::ssize(pilots_) < wanted; ++offset) {
      executor_.report({"choosing the base"});
      std::vector<Index> chosen;
      for (Index i = offset; i < std::ssize(usable); i += step) chosen.push_back(usable[i]);
      std::vector<std::optional<Pilot>> read(chosen.size());
      try_each(chosen, [&](Index i) { read[i] = read_pilot(chosen[i]); });
      for (std::optional<Pilot>& pilot : read) {
        if (pilot) pilots_.push_back(std::move(*pilot));
      }
    }
    if (pilots_.empty()) refuse();
  }

  /// Some points of every pilot's face.
  std::vector<Point> spread_probes() const {
    constexpr std::size_t each = 200;
    const double reach = seal::face_reach(seal::face_height(common_.landmarks));
    std::vector<Point> probes;
    for (const Pilot& pilot : pilots_) {
      const Mesh& mesh = pilot.warped.mesh();
      for (std::size_t i = 0; i < each; ++i) {
        const Point point = mesh.vertices[mesh.triangles[i * mesh.triangles.size() / each].a];
        if (norm(point) < reach) probes.push_back(point);
      }
    }
    return probes;
  }

  /// In mm: how far the others lie from it, with a price on each thing that makes a poor base.
  double cost_of(const WarpedScan& scan, std::span<const Point> probes, std::size_t usual_triangles) const {
    constexpr double per_central_rim = 0.005, for_a_cloud = 10, for_a_coarse_mesh = 2;
    double cost = scan.was_cloud() ? for_a_cloud : 0;
    if (2 * scan.mesh().triangles.size() < usual_triangles) cost += for_a_coarse_mesh;
    for (const SurfacePoint& found : scan.bvh().closest_points(probes))
      cost += lesser(found.distance, options_.trim_distance) / static_cast<double>(probes.size());
    const Array<Point>& vertices = scan.mesh().vertices;
    Edges(scan.mesh()).for_each([&](std::int32_t from, std::int32_t to, Index uses) {
      if (uses == 1 && is_central(common_.landmarks, vertices[from]))
        cost += per_central_rim * norm(vertices[to] - vertices[from]);
    });
    return cost;
  }

  const Pilot& best_pilot(std::span<const Point> probes) const {
    std::vector<std::size_t> sizes(pilots_.size());
    for (std::size_t i = 0; i < sizes.size(); ++i) sizes[i] = pilots_[i].warped.mesh().triangles.size();
    std::ranges::sort(sizes);
    std::vector<double> costs(pilots_.size());
    executor_.workers().for_each(
        std::ssize(pilots_), [&](Index i) { costs[i] = cost_of(pilots_[i].warped, probes, sizes[sizes.size() / 2]); });
    return pilots_[std::ranges::min_element(costs) - costs.begin()];
  }

  Reference based_on(const Pilot& base) const {
    Reference reference = common_;
    reference.base = mended_base(base.warped.mesh(), base.warped.was_cloud());
    reference.base_face = scans_.faces[base.scan];
    vote(reference);
    return reference;
  }

  /// It must pass against the best base, as any scan must.
  Pilot named_base(const Reference& best) const try {
    const Index scan = std::ranges::find(scans_.faces, options_.base) - scans_.faces.begin();
    if (scan == scans_.size()) throw InputError("no scan has that ID");
    correspond(one_thread_, best, scans_.read(one_thread_, scan));
    return read_pilot(scan);
  } catch (const InputError& error) {
    throw OptionError(fmt::format("{:?} cannot be the base: {}", *options_.base, error.what()));
  }

  /// Drops what most scans lack, such as shoulders, hair or debris. A scan is then at fault only for lacking the rest.
  void vote(Reference& reference) const {
    const Array<Point>& vertices = reference.base.vertices;
    std::vector<Array<SurfacePoint>> found(pilots_.size());
    executor_.workers().for_each(std::ssize(pilots_), [&](Index i) {
      found[i] = pilots_[i].warped.bvh().closest_points(vertices, options_.trim_distance);
    });
    std::vector<bool> wanted(vertices.size());
    reference.areas = vertex_areas(reference.base);
    reference.central.resize(vertices.size());
    for (std::size_t i = 0; i < vertices.size(); ++i) {
      const auto half_are_within = [&](double reach) {
        return 2 * std::ranges::count_if(found, [&](const auto& own) { return own[i].distance < reach; }) >=
               std::ssize(found);
      };
      wanted[i] = half_are_within(options_.trim_distance);
      reference.central[i] = is_central(common_.landmarks, vertices[i]) && half_are_within(least_hole_depth) ? 1 : 0;
    }
    trim(reference, wanted);
  }

  const Executor& executor_;
  Executor one_thread_;
  const ScanSet& scans_;
  const ReferenceOptions& options_;
  std::vector<std::string> faults_;
  Reference common_{};  ///< All but the base
  std::vector<Pilot> pilots_;
};

}  // namespace

std::vector<std::int32_t> trim(Reference& reference, const std::vector<bool>& wanted) {
  const std::vector<bool> kept = without_scraps(reference, wanted);
  std::vector<std::int32_t> places;
  for (std::int32_t vertex = 0; vertex < std::ssize(kept); ++vertex) {
    if (!kept[vertex]) continue;
    reference.areas[places.size()] = reference.areas[vertex];
    reference.central[places.size()] = reference.central[vertex];
    places.push_back(vertex);
  }
  reference.areas.resize(places.size());
  reference.central.resize(places.size());
  reference.base = part_of(reference.base, [&](std::size_t i) { return kept[i]; });
  if (std::ranges::count(reference.central, 1) < landmark::count) {
    throw InputError(fmt::format("the scans have almost no face in common within {} mm", reference.trim_distance));
  }
  return places;
}

void refuse_scans(std::string_view fault, std::span<const Rejection> rejected) {
  throw InputError(fmt::format("{}{}", fault, rejected.empty() ? "" : "; for example, " + describe(rejected[0])));
}

}  // namespace model

ScanSet ScanSet::of(std::vector<std::string> faces, std::span<const LandmarkedScan> scans) {
  require_size("the scans' IDs", std::ssize(faces), std::ssize(scans));
  return {std::move(faces),
          {},
          [scans](Index scan) { return LandmarkedScan{{}, scans[scan].landmarks, scans[scan].uses_nasion}; },
          [scans](const Executor& /*executor*/, Index scan) { return scans[scan]; }};
}

Rejection ScanSet::rejection(Index scan, std::string reason) const {
  return {faces[scan], files.empty() ? "" : files[scan], 0, std::move(reason)};
}

Reference choose_reference(const Executor& executor, const ScanSet& scans, const ReferenceOptions& options) {
  require_above("the trim distance", options.trim_distance, 0, 1000);
  if (scans.faces.empty()) throw InputError("there are no scans");
  return model::ReferenceChooser(executor, scans, options).choose();
}

}  // namespace facewright
