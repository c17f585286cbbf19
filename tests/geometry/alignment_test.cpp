#include "host/geometry/shapes.hpp"
#include "tests/support/backends.hpp"
#include "tests/support/linear_algebra.hpp"
#include "tests/support/point_sets.hpp"
#include "tests/support/shapes.hpp"

namespace facewright::test {
namespace {

FW_BACKEND_SUITE(Alignment);

using Shapes = std::vector<std::vector<Point>>;

std::vector<Point> jostled(const std::vector<Point>& shape, double noise, Dice& dice) {
  const auto jostle = [&](Point p) {
    return Point{p.x + noise * dice.normal(), p.y + noise * dice.normal(), p.z + noise * dice.normal()};
  };
  return in_random_pose(with_each_point({shape, {}}, jostle), dice).seal;
}

Buffer<double> upload_shapes(const Executor& executor, const Shapes& shapes) {
  std::vector<Point> points;
  for (const auto& shape : shapes) points.append_range(shape);
  return upload(executor, flattened(points));
}

void expect_umeyamas(const Executor& executor, const Shapes& shapes, const std::vector<Point>& target) {
  const Index points = std::ssize(shapes[0]);
  auto rows = upload_shapes(executor, shapes);
  Targets(executor, target).align(rows.data(), std::ssize(shapes), 3 * points, rows.data());
  const std::vector<Point> found = to_points(download(executor, rows));
  for (Index i = 0; i < std::ssize(shapes); ++i) {
    EXPECT_LT(
        largest_distance(std::span(found).subspan(i * points, points), umeyama_aligned(shapes[i], centred(target))),
        1e-9)
        << "shape " << i << " of " << shapes.size() << ", " << points << " points";
  }
}

TEST_P(Alignment, EqualsUmeyamasFromAnyPose) {
  Dice dice(1);
  for (const auto& [count, points] : {std::pair{1, 4}, {7, 53}, {9, 64}, {70, 33}, {3, 356}}) {
    const std::vector<Point> target = scattered(points, 1).points;
    Shapes shapes(count);
    for (auto& shape : shapes) shape = jostled(target, 3, dice);
    expect_umeyamas(executor(), shapes, target);
  }
}

TEST_P(Alignment, CarriesAlongThePointsBeyondTheTargets) {
  Dice dice(2);
  const std::vector<Point> whole = scattered(78, 2).points;
  expect_umeyamas(executor(), {jostled(whole, 2, dice), jostled(whole, 9, dice)}, {whole.begin(), whole.begin() + 64});
}

TEST_P(Alignment, FindsHalfTurnsAndNeverReflects) {
  const SealArea target{scattered(53, 3).points, {}};
  Shapes shapes;
  for (const Point sign : {Point{1, 1, 1}, {1, -1, -1}, {-1, 1, -1}, {-1, -1, 1}, {-1, 1, 1}, {1, 1, -1}}) {
    shapes.push_back(
        with_each_point(target, [&](Point p) { return Point{sign.x * p.x, sign.y * p.y, sign.z * p.z}; }).seal);
  }
  expect_umeyamas(executor(), shapes, target.seal);
}

TEST_P(Alignment, TurnsAFlatRing) {
  Dice dice(4);
  std::vector<Point> ring(64);
  for (int i = 0; i < 64; ++i)
    ring[i] = {50 * std::cos(i * std::numbers::pi / 32), 50 * std::sin(i * std::numbers::pi / 32), 0};
  expect_umeyamas(executor(), {jostled(ring, 0, dice), jostled(ring, 1, dice), {ring.rbegin(), ring.rend()}}, ring);
}

TEST_P(Alignment, MeasuresEachShapeAgainstTheBestTargetOrTheChosenOne) {
  Dice dice(5);
  Shapes targets(5), shapes(37);
  for (auto& target : targets) target = jostled(scattered(64, 5).points, 4, dice);
  std::vector<int> origins, others;
  for (auto& shape : shapes) {
    origins.push_back(static_cast<int>(dice.below(5)));
    others.push_back((origins.back() + 1) % 5);
    shape = jostled(targets[origins.back()], origins.size() % 4 == 0 ? 0 : 1.5, dice);
  }
  const auto rows = upload_shapes(executor(), shapes);
  const kernels::RowSource source = kernels::held_rows(rows.data(), Index{3} * 64, {{0, 20}, {20, 17}});
  const Targets held(executor(), targets);
  const auto best = download(executor(), held.choose(source, {}));
  const Targets::Fit chosen = held.fit(source, upload(executor(), others).data());
  const auto mismatches = download(executor(), chosen.mismatches), max_gaps = download(executor(), chosen.max_gaps);
  const auto expect_gaps = [&](std::size_t shape, int target, double mismatch, double max_gap) {
    const std::vector<Point> aligned = umeyama_aligned(shapes[shape], targets[target]);
    EXPECT_NEAR(mismatch, rms_distance(aligned, targets[target]), 1e-9);
    EXPECT_NEAR(max_gap, largest_distance(aligned, targets[target]), 1e-9);
  };
  for (std::size_t i = 0; i < shapes.size(); ++i) {
    ASSERT_EQ(best[i].first, origins[i]);
    expect_gaps(i, origins[i], best[i].mismatch, best[i].max_gap);
    expect_gaps(i, others[i], mismatches[i], max_gaps[i]);
  }
}

}  // namespace
}  // namespace facewright::test
