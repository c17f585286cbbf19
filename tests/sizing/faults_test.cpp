// Bad faces, odd faces, too few faces, and runs that are stopped.
#include <functional>

#include "facewright/error.hpp"
#include "tests/support/backends.hpp"
#include "tests/support/shapes.hpp"
#include "tests/support/sizings.hpp"

namespace facewright::test {
namespace {

FW_BACKEND_SUITE(Faults);

struct Fault {
  std::string reason;
  std::function<void(SealArea&)> spoil;
};

SealArea scaled(const SealArea& area, Point by) {
  return with_each_point(area, [&](Point p) { return Point{by.x * p.x, by.y * p.y, by.z * p.z}; });
}

/// Each spoils an oriented face.
std::vector<Fault> faults() {
  return {
      {"not a finite number", [](SealArea& area) { area.seal[17].y = not_a_number; }},
      {"not a finite number", [](SealArea& area) { area.delineators[3].z = HUGE_VAL; }},
      {"too few distinct points (0 traced", [](SealArea& area) { area.seal.clear(); }},
      {"too few distinct points (11 traced", [](SealArea& area) { area.seal.resize(11); }},
      {"too few distinct points (90 traced", [](SealArea& area) { area.seal.assign(90, {1, 2, 3}); }},
      {"has 4001 points", [](SealArea& area) { area.seal.resize(4001); }},
      {"13 delineators, not 14", [](SealArea& area) { area.delineators.pop_back(); }},
      {"500 delineators, not 14", [](SealArea& area) { area.delineators.resize(500); }},
      {"impossible for a face", [](SealArea& area) { area = scaled(area, {0.001, 0.001, 0.001}); }},
      {"impossible for a face", [](SealArea& area) { area = scaled(area, {10, 10, 10}); }},
      {"not closed", [](SealArea& area) { area.seal.resize(area.seal.size() * 2 / 3); }},
      {"not a simple loop", [](SealArea& area) { area = scaled(area, {1, 0, 0}); }},
      {"not a simple loop", [](SealArea& area) { std::ranges::sort(area.seal, {}, &Point::z); }},
      {"flat", [](SealArea& area) { area = scaled(area, {1, 1, 0}); }},
      {"delineator 12 lies far outside", [](SealArea& area) { area.delineators[11].y += 150; }},
      {"delineators 12 and 13 lie at the same", [](SealArea& area) { area.delineators[12] = area.delineators[11]; }},
      {"documented order", [](SealArea& area) { std::swap(area.delineators[4], area.delineators[12]); }},
      {"one is misplaced", [](SealArea& area) { area.delineators[4].z -= 45; }},
      {"documented order", [](SealArea& area) { std::ranges::reverse(area.delineators); }},
  };
}

SealArea oriented_face() {
  const Population one = simulated({.count = 1, .seed = 9});
  return inspect(cpu(), area_of(one, one.faces[0])).oriented;
}

template <class Refusal, class Call>
std::string refusal_of(Call call) {
  try {
    call();
  } catch (const Refusal& error) {
    return error.what();
  }
  return "nothing was refused";
}

#define EXPECT_SAYS(text, part) EXPECT_PRED_FORMAT2(testing::IsSubstring, std::string(part), std::string(text))

TEST_P(Faults, ABadFaceIsSetAsideAndChangesNothingForTheRest) {
  const Population good = simulated({.count = 24});
  const std::vector<Fault> planted = faults();
  Population mixed = good;
  mixed.files = {"crew.csv"};
  for (std::size_t i = 0; i < planted.size(); ++i) {
    SealArea area = oriented_face();
    planted[i].spoil(area);
    mixed.add(good.faces[i].id + "-bad", area);
    mixed.faces.back().file = 0;
    mixed.faces.back().line = static_cast<Index>(100 + i);
  }

  const SizingOptions options = quick({.keep_energy = true});
  const Sizing found = size_population(executor(), mixed, options), expected = size_population(cpu(), good, options);
  ASSERT_EQ(found.rejected.size(), planted.size());
  for (std::size_t i = 0; i < planted.size(); ++i) {
    EXPECT_EQ(found.rejected[i].face, good.faces[i].id + "-bad");
    EXPECT_EQ(found.rejected[i].file, "crew.csv");
    EXPECT_EQ(found.rejected[i].line, 100 + i);
    EXPECT_SAYS(found.rejected[i].reason, planted[i].reason);
  }
  expect_same_sizing(found, expected, 1e-7);
  EXPECT_LT(relative_error(found.energy.values, expected.energy.values), 1e-7);
}

TEST_P(Faults, AGrossOutlierIsGivenASizeButHasNoSayInThem) {
  const Population usual = simulated({.count = 30});
  Population with_giant = usual;
  with_giant.add("the giant", scaled(oriented_face(), {1.6, 1.6, 1.6}));
  const Sizing found = size_population(executor(), with_giant, quick()),
               expected = size_population(cpu(), usual, quick());
  EXPECT_EQ(std::ranges::count(found.faces, true, &SizedFace::outlier), 1);
  EXPECT_TRUE(found.faces.back().outlier);
  EXPECT_FALSE(found.faces.back().fits);
  EXPECT_SAYS(found.notes.at(0), "face the giant: too unlike the rest");
  for (std::size_t k = 0; k < expected.sizes.size(); ++k) {
    EXPECT_LT(largest_distance(found.sizes[k].prototype.seal, expected.sizes[k].prototype.seal), 1e-7);
  }
}

TEST(Giants, HaveNoSayInTheSizesHoweverManyThereAre) {
  const Population usual = simulated({.count = 30});
  Population mixed = usual, giants;
  for (const Face& face : std::span(usual.faces).first(12)) {
    for (Population* to : {&mixed, &giants}) to->add("x" + face.id, scaled(area_of(usual, face), {2.54, 2.54, 2.54}));
  }
  const Sizing found = size_population(cpu(), mixed, quick()), expected = size_population(cpu(), usual, quick());
  EXPECT_EQ(std::ranges::count(found.faces, true, &SizedFace::outlier), 12);
  EXPECT_LT(largest_distance(found.sizes[2].prototype.seal, expected.sizes[2].prototype.seal), 1e-7);
  EXPECT_SAYS(refusal_of<InputError>([&] { size_population(cpu(), giants, quick()); }), "12 too large");
}

TEST_P(Faults, TooFewFacesAreRefused) {
  const auto refusal = [&](const Population& population) {
    return refusal_of<InputError>([&] { size_population(executor(), population, quick()); });
  };
  EXPECT_SAYS(refusal({}), "3 sizes need at least 6 usable faces, but the population has 0");
  Population population = simulated({.count = 5});
  EXPECT_SAYS(refusal(population), "has 5");
  population.add("broken", {});
  EXPECT_SAYS(refusal(population), "has 5; 1 set aside, the first being face broken");

  Population all_bad;
  all_bad.add("empty", {});
  EXPECT_SAYS(refusal(all_bad), "has 0; 1 set aside");
}

TEST_P(Faults, AStopRequestEndsTheRunAtAnyStage) {
  const Population population = simulated({.count = 8});
  for (const std::string_view stage : {"preparing", "aligning", "eigenvalues", "principal components", "clustering"}) {
    std::stop_source source;
    const auto stop_at_stage = [&](const Progress& progress) {
      EXPECT_FALSE(source.stop_requested());
      if (progress.stage == stage) source.request_stop();
    };
    EXPECT_THROW(size_population(open({.on_progress = stop_at_stage, .stop = source.get_token()}), population, quick()),
                 Cancelled)
        << stage;
  }
}

TEST(Notes, NameASizeThatServesAlmostNobody) {
  Population population;
  const SealArea face = oriented_face();
  for (int i = 0; i < 30; ++i) population.add(std::to_string(i), scaled(face, {1 + i * 1e-4, 1, 1}));
  population.add("long", scaled(face, {1.05, 1, 1}));
  const Sizing sizing =
      size_population(cpu(), population, {.features = {FeatureSet::length_width}, .clustering = {.clusters = 2}});
  ASSERT_EQ(sizing.notes.size(), 1);
  EXPECT_SAYS(sizing.notes[0], "size 2 is issued to only 1 of 31 faces");
}

TEST(Refusals, CopiesOfOneFaceCannotMakeSeveralSizes) {
  Population copies;
  for (int i = 0; i < 20; ++i) copies.add(std::to_string(i), oriented_face());
  EXPECT_SAYS(refusal_of<OptionError>([&] { size_population(cpu(), copies, quick()); }), "distinct");
}

TEST(Refusals, OneFaceInManyPosesCannotMakeSeveralSizes) {
  Population copies;
  Dice dice(1);
  for (int i = 0; i < 20; ++i) copies.add(std::to_string(i), in_random_pose(oriented_face(), dice));
  EXPECT_THROW(size_population(cpu(), copies, quick()), OptionError);
}

TEST(Refusals, TwoFacesMayNotShareAnId) {
  Population population = simulated({.count = 12});
  population.faces[9].id = population.faces[2].id;
  EXPECT_SAYS(refusal_of<InputError>([&] { size_population(cpu(), population, quick()); }), "the same ID");
}

TEST(Refusals, AnOptionOutOfRangeIsNamed) {
  const Population population = simulated({.count = 12});
  const auto refusal = [&](const SizingOptions& options) {
    return refusal_of<OptionError>([&] { size_population(cpu(), population, options); });
  };
  EXPECT_SAYS(refusal({.preparation = {.points = 3}}), "sparsed points");
  EXPECT_SAYS(refusal({.ranges = Ranges{20, 0}}), "range along y");
  EXPECT_SAYS(refusal({.features = {}}), "feature set");
  EXPECT_SAYS(refusal({.features = {FeatureSet::form, FeatureSet::form}}), "named twice");
  EXPECT_SAYS(refusal({.components = 0}), "components");
  EXPECT_SAYS(refusal({.clustering = {.clusters = 0}}), "sizes");
  EXPECT_SAYS(refusal({.tolerance = not_a_number}), "tolerance");
}

}  // namespace
}  // namespace facewright::test
