#include "facewright/shape_model.hpp"

#include <gmock/gmock.h>

#include <atomic>
#include <numeric>

#include "facewright/closest_points.hpp"
#include "facewright/error.hpp"
#include "host/model/principal_modes.hpp"
#include "tests/model/made_up_people.hpp"
#include "tests/support/backends.hpp"
#include "tests/support/linear_algebra.hpp"

namespace facewright {
namespace {

using namespace kernels;
using test::MadeUpPeople;
using testing::ElementsAre;
using testing::Field;
using testing::HasSubstr;

std::span<const double> flat(std::span<const Point> points) {
  return {model::coordinates(points.data()), 3 * points.size()};
}

double inner(std::span<const double> a, std::span<const double> b) {
  return std::inner_product(a.begin(), a.end(), b.begin(), 0.0);
}

class CountingSpill : public Spill {
 public:
  CountingSpill(std::vector<double>& values, std::atomic<int>& reads) : values_(values), reads_(reads) {}
  void write(Index first, std::span<const double> values) override { std::ranges::copy(values, &values_.at(first)); }
  void read(Index first, std::span<double> values) const override {
    ++reads_;
    std::copy_n(&values_.at(first), values.size(), values.begin());
  }

 private:
  std::vector<double>& values_;
  std::atomic<int>& reads_;
};

FW_BACKEND_SUITE(SurfaceModel);

TEST_P(SurfaceModel, AgreesWithEigenOnTheFacesInCorrespondence) {
  const MadeUpPeople people(7, 7);
  std::vector<std::vector<Point>> faces;
  const ModelHooks hooks{.on_face = [&](const std::string&, std::span<const Point> points, auto) {
    faces.emplace_back(std::from_range, points);
  }};
  const ShapeModel model = build_model(executor(), people.set(), {.variance_percent = 99.9}, hooks).model;
  ASSERT_EQ(faces.size(), 7);

  Matrix aligned(7, model.modes.columns), gram(7, 7);
  for (int i = 0; i < 7; ++i) {
    for (const SurfacePoint& found : Bvh(test::cpu(), people.scans[i].mesh).closest_points(faces[i]))
      ASSERT_LT(found.distance, 1e-9);
    std::ranges::copy(flat(test::umeyama_aligned(faces[i], model.mean)), aligned.row(i).begin());
  }
  EXPECT_LT(test::largest_difference(test::centre_columns(aligned), flat(model.mean)), 2e-6);
  for (int i = 0; i < 49; ++i) gram.values[i] = inner(aligned.row(i / 7), aligned.row(i % 7)) / 6;
  const std::vector<double> expected = test::decompose(gram).values;
  const Index kept = model.modes.rows;
  EXPECT_LT(test::relative_error(model.variances, std::span(expected).first(kept)), 1e-9);
  const auto share = [&](Index count) {
    return std::reduce(expected.begin(), expected.begin() + count) / model.total_variance;
  };
  EXPECT_NEAR(share(7), 1, 1e-9);
  EXPECT_GE(share(kept), 0.999);
  EXPECT_LT(share(kept - 1), 0.999);
  for (Index i = 0; i < 7 * kept; ++i)
    EXPECT_NEAR(model.scores.values[i], inner(aligned.row(i / kept), model.modes.row(i % kept)), 1e-4);

  const Projection again = project(executor(), model, people.set());
  EXPECT_LT(test::relative_error(again.scores.values, model.scores.values), 1e-12);
  const ShapeModel on_cpu = build_model(test::cpu({.threads = 1}), people.set(), {.variance_percent = 99.9}).model;
  EXPECT_LT(test::relative_error(model.scores.values, on_cpu.scores.values), 1e-6);
}

TEST_P(SurfaceModel, SanitizeAlignmentAndSearch) {
  EXPECT_EQ(build_model(executor(), MadeUpPeople(3, 9).set(), {.variance_percent = 100}).model.modes.rows, 2);
}

// A thin-plate spline undoes any affine map, so each point must come back as that map of the base's.
TEST_P(SurfaceModel, FindsTheTrueCorrespondenceUnderAnAffineMap) {
  const MadeUpPeople people(1, 7);
  const Reference reference = choose_reference(executor(), people.set());
  const auto sheared = [](Point p) { return Point{1.1 * p.x + 0.05 * p.y + 9, 0.9 * p.y, p.z + 0.1 * p.x}; };
  Correspondence own = correspond(executor(), reference, people.scans[0]);
  const Correspondence other = correspond(executor(), reference, test::moved_scan(people.scans[0], sheared));
  std::ranges::transform(own.points, own.points.begin(), sheared);
  EXPECT_LT(test::largest_difference(flat(other.points), flat(own.points)), 1e-8);
}

TEST(SurfaceModels, FirstModeIsSizeWithOrWithoutSpikesAndHoles) {
  MadeUpPeople people(20, 3);
  const ShapeModel whole = build_model(test::cpu(), people.set()).model;
  test::Dice dice(1);
  for (LandmarkedScan& scan : people.scans) {
    const Point hole = scan.mesh.vertices[dice.below(std::ssize(scan.mesh.vertices))];
    scan = test::cropped_scan(scan, [&](Point p) { return norm(p - hole) > 2; });
    for (int spike = 0; spike < 5; ++spike) scan.mesh.vertices[dice.below(std::ssize(scan.mesh.vertices))].y += 15;
  }
  const ShapeModel damaged = build_model(test::cpu(), people.set()).model;
  ASSERT_EQ(damaged.scores.rows, 20);
  Matrix table(20, 3);
  for (int i = 0; i < 20; ++i)
    table(i, 0) = people.sizes[i], table(i, 1) = whole.scores(i, 0), table(i, 2) = damaged.scores(i, 0);
  test::centre_columns(table);
  const Matrix c = test::covariance(table);
  EXPECT_GT(c(0, 1) / std::sqrt(c(0, 0) * c(1, 1)), 0.98);
  EXPECT_GT(c(1, 2) / std::sqrt(c(1, 1) * c(2, 2)), 0.9999);
  const MeshDefects defects = find_defects({damaged.mean, damaged.reference.base.triangles});
  EXPECT_EQ(defects.rims, 1);
  EXPECT_EQ(defects.spikes, 0);
}

TEST(SurfaceModels, BadScansAreSetAsideByNameAndCostTheModelNothing) {
  MadeUpPeople people(8, 3);
  const Index vertices = std::ssize(build_model(test::cpu(), people.set(), {{"p001"}}).model.mean);
  const LandmarkedScan first = people.scans[0];
  const Point cheek = people.sizes[0] * test::MadeUpHead{}.skin(10, 30);
  people.scans.insert(people.scans.begin(), {test::cropped_scan(first, [&](Point p) { return norm(p - cheek) > 18; }),
                                             test::cropped_scan(first, [](Point p) { return p.y > 0; }),
                                             test::moved_scan(first, [](Point p) { return Point{p.x, -p.y, p.z}; })});
  people.ids.insert(people.ids.begin(), {"holed", "half", "mirrored"});
  const Modelling result = build_model(test::cpu(), people.set(), {{"p001"}});
  EXPECT_THAT(result.rejected,
              ElementsAre(Field(&Rejection::reason, HasSubstr("lacks part of the middle face, on the right")),
                          Field(&Rejection::reason, HasSubstr("landmarks lie off the scan")),
                          Field(&Rejection::reason, HasSubstr("mirror image"))));
  EXPECT_EQ(result.model.faces.size(), 8);
  EXPECT_EQ(std::ssize(result.model.mean), vertices);
  EXPECT_THAT(choose_reference(test::cpu(), people.set()).base_face, testing::StartsWith("p"));
  for (const char* base : {"holed", "mirrored", "nobody"})
    EXPECT_THROW(choose_reference(test::cpu(), people.set(), {base}), OptionError) << base;
}

TEST(SurfaceModels, AMisplacedLandmarkIsFlagged) {
  MadeUpPeople people(12, 3);
  people.scans[0].landmarks[landmark::gnathion] = people.sizes[0] * test::MadeUpHead{}.skin(-27, 0);
  const Modelling result = build_model(test::cpu(), people.set());
  ASSERT_EQ(result.figures.size(), 12);
  for (std::size_t i = 0; i < 12; ++i) EXPECT_EQ(result.figures[i].doubts.empty(), i > 0) << result.figures[i].doubts;
}

TEST(SurfaceModels, WhatAScanLacksHasNoSayInItsScores) {
  const MadeUpPeople people(12, 3);
  const ShapeModel model = build_model(test::cpu(), people.set()).model;
  const double top = 65 * people.sizes[0];
  const std::array cut = {
      test::cropped_scan(people.scans[0], [&](Point p) { return p.x < top || p.z > 45 * people.sizes[0]; })};
  const Projection projection = project(test::cpu(), model, ScanSet::of({"cut"}, cut));
  EXPECT_THAT(projection.figures[0].doubts, HasSubstr("filled in from the model"));
  EXPECT_NEAR(projection.scores(0, 0), model.scores(0, 0), 0.03 * std::sqrt(model.variances[0]));
}

TEST(SurfaceModels, NasionAmongSellionsIsMovedAndFlagged) {
  MadeUpPeople people(12, 3);
  const ShapeModel model = build_model(test::cpu(), people.set()).model;
  std::array<LandmarkedScan, 2> scans = {people.scans[0], people.scans[0]};
  for (LandmarkedScan& scan : scans)
    scan.landmarks[landmark::sellion] = people.sizes[0] * test::MadeUpHead{}.skin(43, 0);
  scans[0].uses_nasion = true;
  const Projection projection = project(test::cpu(), model, ScanSet::of({"labelled", "mislabelled"}, scans));
  const auto error = [&](Index row) {
    return test::largest_difference(projection.scores.row(row), model.scores.row(0));
  };
  EXPECT_LT(error(0), 0.4 * error(1));
  EXPECT_THAT(projection.figures[0].doubts, HasSubstr("nasion"));
}

TEST(SurfaceModels, AScanThatTrimsMuchIsNamed) {
  MadeUpPeople people(6, 4);
  people.scans[0] = test::cropped_scan(people.scans[0], [&](Point p) { return p.z > 35 * people.sizes[0]; });
  EXPECT_THAT(build_model(test::cpu(), people.set(), {{.trim_distance = 8}}).notes,
              ElementsAre(HasSubstr("\"p000\" alone trims")));
}

TEST(SurfaceModels, SpillingChangesNothing) {
  const MadeUpPeople people(20, 7);
  std::vector<double> disk(100'000);
  std::atomic<int> reads = 0;
  const ModelHooks hooks{[&] { return std::make_unique<CountingSpill>(disk, reads); }};
  const ShapeModel held = build_model(test::cpu(), people.set(), {}, hooks).model;
  EXPECT_EQ(reads, 0);
  const ShapeModel spilt = build_model(test::cpu({.working_memory = 300'000}), people.set(), {}, hooks).model;
  EXPECT_GT(reads, 40);
  EXPECT_LT(test::relative_error(spilt.scores.values, held.scores.values), 1e-9);
}

/// Through the whole Gram matrix, by Lanczos on it, or streamed: each must find a planted spectrum.
void expect_planted_spectrum(const Executor& executor, Index faces, int vertices, Index gram_limit) {
  test::Dice dice(3);
  std::vector<Point> mean(vertices);
  for (Point& point : mean) point = {100 * dice.normal(), 100 * dice.normal(), 100 * dice.normal()};
  model::ShapeStore store(executor, faces, vertices, {});
  for (Index face = 0; face < faces; ++face) {
    std::vector<Point> points = mean;
    for (int i = 0; i < vertices; ++i) points[i].z += std::pow(0.9, i) * dice.normal();
    store.put(face, points);
  }
  std::vector<Index> scans(faces);
  std::vector<std::int32_t> all(vertices);
  std::ranges::iota(scans, 0);
  std::ranges::iota(all, 0);
  model::Deviations deviations(executor, store, scans, all);
  const Array<Point> found_mean = deviations.find_mean(mean);
  const model::PrincipalModes found = model::principal_modes(executor, deviations, {}, gram_limit);

  Matrix aligned(faces, Index{3} * vertices);
  for (Index face = 0; face < faces; ++face) {
    store.get(face, all, mean.data());
    std::ranges::copy(flat(test::umeyama_aligned(mean, found_mean)), aligned.row(face).begin());
  }
  test::centre_columns(aligned);
  const test::Decomposition expected = test::decompose(test::covariance(aligned));
  ASSERT_GT(found.modes.rows, 13);
  EXPECT_LT(test::relative_error(found.variances, std::span(expected.values).first(found.modes.rows)), 1e-7);
  for (Index k = 0; k < 5; ++k) EXPECT_NEAR(std::abs(inner(found.modes.row(k), expected.vectors.row(k))), 1, 1e-7);
}

TEST_P(SurfaceModel, StreamsItsModes) { expect_planted_spectrum(open({.working_memory = 60'000}), 60, 50, 30); }
TEST(SurfaceModels, SearchesALargeGramMatrix) { expect_planted_spectrum(test::cpu(), 520, 50, 2000); }

TEST(SurfaceModels, RefusesWhatMakesNoModel) {
  MadeUpPeople people(1, 7);
  EXPECT_THROW(build_model(test::cpu(), people.set()), InputError);
  people.scans.push_back(people.scans[0]);
  people.ids.emplace_back("twin");
  EXPECT_THAT([&] { build_model(test::cpu(), people.set()); },
              testing::ThrowsMessage<InputError>(HasSubstr("all of one shape")));
}

TEST(SurfaceModels, ALargerFaceStandsOutAndCanBeMovedBack) {
  const ShapeModel model = build_model(test::cpu(), MadeUpPeople(6, 5).set()).model;
  const std::array larger = {std::sqrt(model.variances[0])}, usual = {0.0};
  const std::vector<double> differences = signed_differences(model, model.face(larger), model.mean);
  EXPECT_GT(std::ranges::count_if(differences, [](double mm) { return mm > 0; }),
            0.95 * static_cast<double>(differences.size()));
  EXPECT_LT(test::largest_difference(flat(moved_face(model, model.face(larger), larger, usual)), flat(model.mean)),
            1e-10);
}

}  // namespace
}  // namespace facewright
