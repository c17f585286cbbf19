#include "facewright/forms.hpp"

#include <gmock/gmock.h>

#include <complex>

#include "facewright/error.hpp"
#include "tests/support/backends.hpp"
#include "tests/support/numbers.hpp"

namespace facewright::test {
namespace {

using Numbers = std::vector<double>;
using testing::DoubleNear;
using testing::Pointwise;

Numbers random_numbers(Index count, double spread, std::uint64_t seed) {
  Dice dice(seed);
  Numbers numbers(count);
  for (double& number : numbers) number = spread * dice.normal();
  return numbers;
}

/// Turns about z, and in 3D then about x; resizes; and shifts.
Numbers posed(Numbers form, int dimensions, double angle, double size, double shift) {
  const auto turn = [&](double& u, double& v) {
    std::tie(u, v) = std::pair(u * std::cos(angle) - v * std::sin(angle), u * std::sin(angle) + v * std::cos(angle));
  };
  for (std::size_t i = 0; i < form.size(); i += dimensions) {
    turn(form[i], form[i + 1]);
    if (dimensions == 3) turn(form[i + 1], form[i + 2]);
  }
  for (double& value : form) value = size * value + shift;
  return form;
}

Numbers noisy_sample(int count, int landmarks, int dimensions) {
  const Numbers base = random_numbers(Index{landmarks} * dimensions, 10, 1);
  Numbers sample;
  for (int form = 0; form < count; ++form) {
    Numbers one = random_numbers(std::ssize(base), 1, form + 2);
    std::ranges::transform(one, base, one.begin(), std::plus());
    sample.append_range(posed(one, dimensions, form, 1 + 0.1 * (form % 3), form));
  }
  return sample;
}

double distance_between(const Forms& form, int i, int j) {
  double squares = 0;
  for (int axis = 0; axis < form.dimensions; ++axis)
    squares += std::pow(form.coordinates[i * form.dimensions + axis] - form.coordinates[j * form.dimensions + axis], 2);
  return std::sqrt(squares);
}

FW_BACKEND_SUITE(FormBatch);

TEST_P(FormBatch, UndoesAnyPoseAndSize) {
  for (const int dimensions : {2, 3}) {
    const Numbers target = random_numbers(Index{7} * dimensions, 10, 3);
    Numbers sample;
    for (int form = 0; form < 11; ++form) sample.append_range(posed(target, dimensions, 0.6 * form, 1 + form, 1000));
    const Forms forms{sample, 7, dimensions};
    const Superimposition scaled = procrustes(executor(), forms, target, {.scale = true}),
                          rigid = procrustes(executor(), forms, target);
    EXPECT_LT(largest_magnitude(scaled.distances), 1e-10);
    for (int form = 0; form < 11; ++form) {
      EXPECT_NEAR(rigid.sizes[form], (1 + form) * rigid.sizes[0], 1e-9);
      EXPECT_NEAR(rigid.distances[form], form * rigid.sizes[0] / std::sqrt(7), 1e-9);
    }
  }
}

TEST_P(FormBatch, AgreesWithComplexArithmeticForAnyNumberOfPlaneLandmarks) {
  using Complex = std::complex<double>;
  constexpr int count = 37;
  for (const int landmarks : {2, 3, 4, 7, 8, 9, 16, 17, 31, 33}) {
    const Numbers sample = noisy_sample(count, landmarks, 2);
    const GeneralisedProcrustes found = generalised_procrustes(executor(), {sample, landmarks, 2});
    const auto point = [](const auto& numbers, Index i) { return Complex(numbers[2 * i], numbers[2 * i + 1]); };
    Numbers aligned(sample.size()), mean(found.mean.size()), sizes(count), distances(count);
    for (Index form = 0; form < count; ++form) {
      const Index first = form * landmarks;
      Complex centre, turn;
      for (int i = 0; i < landmarks; ++i) {
        centre += point(sample, first + i) / static_cast<double>(landmarks);
        turn += point(found.mean, i) * std::conj(point(sample, first + i));
      }
      for (Index i = 0; i < landmarks; ++i) {
        const Complex to = (point(sample, first + i) - centre) * turn / std::abs(turn);
        mean[2 * i] += (aligned[2 * (first + i)] = to.real()) / count;
        mean[2 * i + 1] += (aligned[2 * (first + i) + 1] = to.imag()) / count;
        sizes[form] = std::hypot(sizes[form], std::abs(to));
        distances[form] = std::hypot(distances[form], std::abs(to - point(found.mean, i)) / std::sqrt(landmarks));
      }
    }
    EXPECT_LT(largest_difference(found.aligned, aligned), 1e-11) << landmarks;
    EXPECT_LT(largest_difference(found.sizes, sizes), 1e-11) << landmarks;
    EXPECT_LT(largest_difference(found.distances, distances), 1e-11) << landmarks;
    EXPECT_LT(relative_error(found.mean, mean), 1e-9) << landmarks;
  }
}

TEST_P(FormBatch, NeverMirrorsInThePlane) {
  // The square's mirror image is as far from it at every angle: its squares sum to 4 + 4.
  const Numbers square = {1, 0, 0, 1, -1, 0, 0, -1}, mirrored = {-1, 0, 0, 1, 1, 0, 0, -1};
  const Superimposition laid = procrustes(executor(), {mirrored, 4, 2}, square);
  EXPECT_NEAR(laid.distances[0], std::sqrt(2), 1e-12);
  EXPECT_NEAR(laid.aligned[0] * laid.aligned[3] - laid.aligned[1] * laid.aligned[2], -1, 1e-12);
}

TEST_P(FormBatch, FindsAMeanThatIsTheMeanOfItsOwnFits) {
  for (const auto& [dimensions, scale] : {std::pair(2, false), {2, true}, {3, false}, {3, true}}) {
    const Numbers sample = noisy_sample(261, 5, dimensions);
    const Forms forms{sample, 5, dimensions};
    const GeneralisedProcrustes found = generalised_procrustes(executor(), forms, {scale});
    Numbers mean(forms.columns());
    for (Index i = 0; i < std::ssize(sample); ++i) mean[i % forms.columns()] += found.aligned[i] / 261;
    // Fits by least squares shrink, so with scaling only the direction is the same.
    for (const double factor = scale ? found.mean[0] / mean[0] : 1; double& value : mean) value *= factor;
    EXPECT_TRUE(found.converged);
    EXPECT_LT(relative_error(found.mean, mean), 1e-9);
    const Numbers own = procrustes_mean(cpu({.threads = 1}), forms, {scale}).mean;
    EXPECT_LT(relative_error(procrustes_mean(open({.working_memory = 1 << 16}), forms, {scale}).mean, own), 1e-10);
  }
}

TEST_P(FormBatch, GivesEveryDistanceWithItsMeanAndDeviation) {
  for (const auto& [count, landmarks, dimensions] : {std::tuple(2, 2, 2), {259, 6, 2}, {13, 9, 3}}) {
    const Numbers sample = noisy_sample(count, landmarks, dimensions);
    const Forms forms{sample, landmarks, dimensions};
    const Matrix each = form_matrices(executor(), forms);
    const MeanFormMatrix found = mean_form_matrix(executor(), forms);
    for (int i = 0, pair = 0; i < landmarks; ++i) {
      for (int j = i + 1; j < landmarks; ++j, ++pair) {
        double mean = 0, squares = 0;
        for (int form = 0; form < count; ++form) mean += distance_between(forms.form(form), i, j) / count;
        for (int form = 0; form < count; ++form) squares += std::pow(each(form, pair) - mean, 2);
        EXPECT_NEAR(each(count - 1, pair), distance_between(forms.form(count - 1), i, j), 1e-12);
        EXPECT_NEAR(found.means[pair], mean, 1e-11);
        EXPECT_NEAR(found.deviations[pair], std::sqrt(squares / (count - 1)), 1e-11);
      }
    }
  }
}

TEST(FormBatchFaults, NamesABadFormAndAnswersAStop) {
  Numbers sample = noisy_sample(9, 4, 3);
  std::stop_source stop;
  stop.request_stop();
  EXPECT_THROW(procrustes_mean(cpu({.stop = stop.get_token()}), {sample, 4, 3}), Cancelled);
  EXPECT_THROW(mean_form_matrix(cpu(), {sample, 5, 3}), OptionError);
  sample[12 * 6 + 4] = not_a_number;
  const auto names_it = testing::ThrowsMessage<InputError>(testing::HasSubstr("form 7, landmark 2"));
  EXPECT_THAT([&] { generalised_procrustes(cpu(), Forms{sample, 4, 3}); }, names_it);
  EXPECT_THAT([&] { mean_form_matrix(cpu(), Forms{sample, 4, 3}); }, names_it);
}

TEST(Edma, ReproducesTheThesisExamples) {
  const Numbers small = {2, 5, 6, 5, 6, 1, 2, 1}, large = {0, 7, 8, 7, 8, -1, 0, -1};
  const Numbers turned = {11, 8, 13, 11.4641, 16.4641, 9.4641, 14.4641, 6}, skew = {10, 10, 19, 10, 20, 7, 12, 2};
  const auto edma = [](const Numbers& a, const Numbers& b) {
    return compare_forms(cpu(), {a, 4, 2}, {b, 4, 2}, {CompareMethod::edma}).edma.value();
  };
  EXPECT_THAT(edma(small, turned).a.means, Pointwise(DoubleNear(5e-5), Numbers{4, 5.6569, 4, 4, 5.6569, 4}));
  EXPECT_THAT(edma(small, turned).difference.ratios, testing::Each(DoubleNear(1, 5e-5)));
  EXPECT_THAT(edma(large, turned).difference.ratios, testing::Each(DoubleNear(2, 5e-5)));
  const EdmaComparison third = edma(large, skew);
  EXPECT_THAT(third.b.means, Pointwise(DoubleNear(5e-5), Numbers{9, 10.4403, 8.2462, 3.1623, 10.6301, 9.4340}));
  EXPECT_THAT(third.difference.ratios,
              Pointwise(DoubleNear(5e-5), Numbers{0.8889, 1.0837, 0.9701, 2.5298, 1.0643, 0.8480}));
  EXPECT_NEAR(third.difference.t, 2.5298 / 0.8480, 5e-4);
}

TEST(Edma, BlamesTheOneLandmarkThatMoved) {
  const Numbers a = random_numbers(24, 10, 4);
  Numbers b = posed(a, 3, 1, 2, 5);
  b[3 * 5 + 1] += 9;
  const FormDifference found = form_difference(mean_form_matrix(cpu(), {a, 8, 3}), mean_form_matrix(cpu(), {b, 8, 3}));
  EXPECT_GT(found.t, 1.1);
  EXPECT_EQ(found.influences[0].landmark, 5);
  EXPECT_NEAR(found.influences[0].t_without, 1, 1e-12);
}

/// The first three examples are heights, which are the x shift to a target whose y is 0.
void expect_shift(const ThinPlateShifts& found, int axis, const Numbers& weights, const Numbers& affine, double digit,
                  double affine_digit) {
  for (Index i = 0; i < std::ssize(weights); ++i) EXPECT_NEAR(found.weights(i, axis), weights[i], digit) << i;
  for (Index i = 0; i < std::ssize(affine); ++i) EXPECT_NEAR(found.affine(i, axis), affine[i], affine_digit) << i;
}

double warped(const ThinPlateShifts& found, int axis) {
  return found.affine_parts(0, axis) + found.non_affine_parts(0, axis);
}

TEST(ThinPlateShifts, ReproducesTheThesisExamples) {
  const auto shifts = [](const Numbers& from, const Numbers& to, const Numbers& at = {}) {
    return thin_plate_shifts({from, static_cast<int>(from.size() / 2), 2}, to, at);
  };
  const ThinPlateShifts first = shifts({0, 1, -1, 0, 0, -1, 1, 0}, {-2, 0, 2, 0, -2, 0, 2, 0}, {0.5, 0.4});
  expect_shift(first, 0, {-0.7213, 0.7213, -0.7213, 0.7213}, {0, 0, 0}, 5e-5, 1e-12);
  EXPECT_NEAR(warped(first, 0), 0.2188, 1e-4);
  EXPECT_NEAR(first.bending_energy, 4 / std::numbers::ln2, 1e-12);
  expect_shift(shifts({0, 1, -1, 0, 0, -1, 3, 0}, {1, 0, 2.4118, 0, 1, 0, 2.5463, 0}), 0,
               {-0.1243, 0.1864, -0.1243, 0.0621}, {0, 0, 0}, 5e-5, 1e-4);

  const Numbers reference = {2, 4, 3, 10, -4, 7, 7, -2, 4, 1};
  expect_shift(shifts(reference, {7, 0, 2, 0, 1, 0, -4, 0, 5, 0}), 0, {0.0326, -0.0101, -0.0240, -0.0457, 0.0471},
               {22.121, -0.3381, 0.2234}, 5e-5, 5e-4);
  const ThinPlateShifts fourth = shifts(
      reference, {3.83013, -3.36603, 7.69615, 1.33013, 0.133975, 2.23205, 5.16025, -11.0622, 4.06218, -6.9641}, {5, 8});
  expect_shift(fourth, 0, Numbers(5), {0.098076, 0.866025, 0.5}, 1e-6, 1e-4);
  expect_shift(fourth, 1, Numbers(5), {-5.83013, -0.5, 0.866025}, 1e-6, 1e-4);
  EXPECT_NEAR(warped(fourth, 0), 8.4282, 5e-5);
  EXPECT_NEAR(warped(fourth, 1), -1.40192, 5e-5);
  const ThinPlateShifts fifth = shifts(reference, {6, -5, 3, -1, -3, 4, 9, -10, 7, -4});
  expect_shift(fifth, 0, {0.033978, -0.006510, -0.009051, -0.003654, -0.014762}, {9.23548, 0.912579, -0.307918}, 1e-6,
               1e-5);
  expect_shift(fifth, 1, {-0.079285, 0.011934, 0.008095, -0.027290, 0.086546}, {-4.33914, -1.06199, 0.609857}, 1e-6,
               1e-5);
}

TEST(ThinPlateShifts, GivesConstantsThatRebuildTheTargetInSpace) {
  const Numbers from = posed(random_numbers(27, 30, 5), 3, 0, 1, 200), to = random_numbers(27, 30, 6);
  const Forms reference{from, 9, 3};
  const ThinPlateShifts found = thin_plate_shifts(reference, to);
  for (int i = 0; i < 27; ++i) {
    double sum = found.affine(0, i % 3);
    for (int axis = 0; axis < 3; ++axis) sum += found.affine(1 + axis, i % 3) * from[i / 3 * 3 + axis];
    for (int j = 0; j < 9; ++j) sum -= found.weights(j, i % 3) * distance_between(reference, i / 3, j);
    EXPECT_NEAR(sum, to[i], 1e-9);
  }
  EXPECT_THROW(thin_plate_shifts({Numbers{0, 0, 1, 1, 2, 2}, 3, 2}, Numbers{0, 0, 1, 0, 0, 1}), InputError);
}

Numbers cubic_grid(int dimensions) {
  Numbers grid;
  for (int node = 0; node < (dimensions == 2 ? 16 : 64); ++node) {
    for (int axis = 0; axis < dimensions; ++axis) grid.push_back(node >> (2 * axis) & 3);
  }
  return grid;
}

TEST(FiniteElements, GiveAnAffineStretchExactlyInEveryElement) {
  const Numbers stretches = {1.3, 0.95, 0.6};
  for (const int dimensions : {2, 3}) {
    for (const Numbers& form : {random_numbers(Index{40} * dimensions, 5, 7), cubic_grid(dimensions)}) {
      Numbers stretched = form;
      for (std::size_t i = 0; i < form.size(); ++i) stretched[i] *= stretches[i % dimensions];
      const Numbers from = posed(form, dimensions, 0.4, 1, 50),
                    along = posed(dimensions == 2 ? Numbers{1, 0} : Numbers{1, 0, 0}, dimensions, 0.4, 1, 0);
      const ScalingAnalysis found = finite_element_scaling(
          {from, static_cast<int>(form.size()) / dimensions, dimensions}, posed(stretched, dimensions, 2, 1, -7));
      ASSERT_GE(found.strains.size(), 18U);
      std::vector<Strain> all(found.strains.begin(), found.strains.end());
      all.append_range(found.at_landmarks);
      for (const Strain& strain : all) {
        for (int k = 0; k < dimensions; ++k) EXPECT_NEAR(strain.principal[k], stretches[k] - 1, 1e-10);
        EXPECT_LT(largest_difference(std::span(strain.directions[0]).first(dimensions), along), 1e-9);
      }
      EXPECT_NEAR(found.strains[0].volume_ratio, dimensions == 2 ? 1.3 * 0.95 : 1.3 * 0.95 * 0.6, 1e-10);
    }
  }
}

TEST(FiniteElements, FillAGridOnceInAnyPose) {
  for (const auto& [dimensions, angle] : {std::pair(2, 0.0), {2, 0.7}, {3, 0.0}, {3, 0.7}}) {
    const Numbers grid = posed(cubic_grid(dimensions), dimensions, angle, 1, 9);
    double volume = 0;
    for (const ElementStrain& element :
         finite_element_scaling({grid, dimensions == 2 ? 16 : 64, dimensions}, grid).strains)
      volume += element.volume;
    EXPECT_NEAR(volume, dimensions == 2 ? 9 : 27, 1e-9);
  }
}

TEST(FiniteElements, TakeTheDelaunayDiagonalAndRefuseFlatOnes) {
  const Numbers kite = {-3, 0, 0, 1, 3, 0, 0, -1}, line = {0, 0, 1, 1, 2, 2, 3, 3};
  EXPECT_THAT(delaunay_elements({kite, 4, 2}), testing::ElementsAre(0, 1, 3, 1, 2, 3));
  EXPECT_THROW(delaunay_elements({line, 4, 2}), InputError);
  EXPECT_THROW(finite_element_scaling({kite, 4, 2}, kite, std::vector{0, 1, 1}), InputError);
  EXPECT_THROW(finite_element_scaling({kite, 4, 2}, kite, std::vector{0, 1, 4}), OptionError);
}

}  // namespace
}  // namespace facewright::test
