#include "facewright/synthesis.hpp"

#include <fmt/format.h>

#include <Eigen/Geometry>
#include <algorithm>
#include <cmath>

#include "facewright/error.hpp"
#include "facewright/preparation.hpp"
#include "host/seal/simulated_form.hpp"
#include "kernels/core/workers.hpp"

namespace facewright {
namespace {

using kernels::Random;
using simulated::bell;

constexpr double max_spread = 3;
constexpr Index faces_per_report = 16'384;

// How a hand holds the stylus, in mm.
constexpr double step_length = 2.6;
constexpr double seal_tremor = 0.25;
constexpr double delineator_tremor = 0.7;
constexpr double start_error = 0.7;
constexpr double pose_shift = 80;

void validate(const SynthesisOptions& options) {
  if (options.count < 1 || options.count > max_synthetic_faces) {
    throw OptionError(fmt::format("count must be from 1 to {}, not {}", max_synthetic_faces, options.count));
  }
  if (options.take < 1) throw OptionError(fmt::format("take must be at least 1, not {}", options.take));
  if (std::isnan(options.spread) || options.spread < 0 || options.spread > max_spread) {
    throw OptionError(fmt::format("spread must be from 0 to {}, not {}", max_spread, options.spread));
  }
}

template <int Size>
Eigen::Vector<double, Size> bell_vector(Random& random) {
  Eigen::Vector<double, Size> vector;
  for (double& entry : vector) entry = bell(random);
  return vector;
}

/// Traces the seal line in uneven steps, closes it on its first point, and touches each delineator.
void digitise(const simulated::Form& form, Random hand, std::span<Point> seal, std::span<Point> delineators) {
  const Eigen::Matrix3d rotation = Eigen::Quaterniond(bell_vector<4>(hand)).normalized().toRotationMatrix();
  const Eigen::Vector3d shift = pose_shift * bell_vector<3>(hand);
  const auto touch = [&](const Eigen::Vector3d& target, double tremor) {
    const Eigen::Vector3d point = rotation * (target + tremor * bell_vector<3>(hand)) + shift;
    return Point{point.x(), point.y(), point.z()};
  };

  const double start = start_error * bell(hand) / form.seal.length();
  const auto steps = static_cast<double>(seal.size() - 1);
  for (int step = 0; step < steps; ++step) {
    const double unevenness = 0.3 * (hand.uniform() - 0.5);
    seal[step] = touch(form.seal.at(start + (step + unevenness) / steps), seal_tremor);
  }
  seal.back() = seal.front();
  for (Index mark = 0; Point& point : delineators) point = touch(form.delineators.col(mark++), delineator_tremor);
}

}  // namespace

Population synthesise_population(const Executor& executor, const SynthesisOptions& options) {
  validate(options);
  const auto form_of = [&](Index person) { return simulated::draw_form(Random(options.seed, person), options.spread); };
  const auto hand_of = [&](Index person) { return Random(options.seed, options.take * max_synthetic_faces + person); };

  // Forms are drawn twice, to count points and then to place them, since that is cheaper than keeping them.
  Population population;
  population.faces.resize(options.count);
  executor.workers().for_each(options.count, [&](Index person) {
    Face& face = population.faces[person];
    face.id = fmt::format("simulated-{:07}", person);
    face.seal.count = std::lround(form_of(person).seal.length() / step_length) + 1;
  });

  Index points = 0;
  for (Face& face : population.faces) {
    face.seal.first = points;
    face.delineators = {.first = points + face.seal.count, .count = standard_delineators};
    points = face.delineators.first + face.delineators.count;
  }
  population.points.resize(points);

  const auto place = [&](PointRange range) { return std::span(population.points).subspan(range.first, range.count); };
  for (Index first = 0; first < options.count; first += faces_per_report) {
    const Index last = std::min(first + faces_per_report, options.count);
    executor.workers().for_each(last - first, [&](Index offset) {
      const Index person = first + offset;
      const Face& face = population.faces[person];
      digitise(form_of(person), hand_of(person), place(face.seal), place(face.delineators));
    });
    executor.report({.stage = "simulating", .done = last, .total = options.count});
  }
  return population;
}

}  // namespace facewright
