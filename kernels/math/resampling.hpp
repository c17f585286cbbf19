// The bootstrap and the permutation test of growth trajectories. A Value holds a resample in each lane, which is how
// many times it counts each person. For each task, `draw` makes one resample and `tally` adds a Value's to the totals.
#pragma once

#include "kernels/core/model_tasks.hpp"
#include "kernels/math/random.hpp"
#include "kernels/math/sweep.hpp"

namespace facewright::kernels::inline FW_TARGET {

/// Hands out the next `count` entries of some memory.
template <class Value>
FW_INLINE Strided<Value> take_entries(Strided<Value>& memory, int count) {
  const Strided<Value> part = memory;
  memory.first += Index{count} * memory.stride;
  return part;
}

/// In [0, bound), from 32 random bits.
FW_INLINE int scaled_below(std::uint64_t bits, int bound) {
  return static_cast<int>((bits & 0xffffffffU) * bound >> 32U);
}

/// One resample's means, a block of columns at a time. The first block must come first.
template <class Value>
class ResampledMeans {
 public:
  using Block = Value[smoothing_block];

  static FW_INLINE int memory_for(const Smoothing& smoothing) {
    return smoothing_block * smoothing.node_count + 2 * smoothing.age_count;
  }

  FW_INLINE ResampledMeans(const Smoothing& smoothing, Strided<Value>& memory)
      : smoothing_(smoothing),
        ramps_(take_entries(memory, smoothing_block * smoothing.node_count)),
        scales_(take_entries(memory, smoothing.age_count)),
        shifts_(take_entries(memory, smoothing.age_count)) {}

  /// For each node u, Σ count · value · (u - age) over those who are younger.
  template <class Count>
  FW_INLINE void sum_ramps(int column, Count count_of) const {
    const double* const rows = smoothing_.table + Index{column} * smoothing_.people;
    const double* const ages = smoothing_.table + Index{smoothing_.width} * smoothing_.people;
    Value sums[2][smoothing_block] = {};
    for (int node = 0, person = 0; node < smoothing_.node_count; ++node) {
      const AgeNode at = smoothing_.nodes[node];
      for (; person < at.people_below; ++person) {
        const Value count = count_of(person), moments[] = {count, count * ages[person]};
        add_outer_product(sums, moments, rows + Index{person} * smoothing_block);
      }
      FW_UNROLL
      for (int k = 0; k < smoothing_block; ++k) ramps_[node * smoothing_block + k] = at.age * sums[0][k] - sums[1][k];
    }
  }

  /// They are 0 where nobody is near that age.
  FW_INLINE void find(int column, int age, Block& means) const {
    constexpr double least_weight = 1e-7;  // Above what the ramps round off
    Block sums = {};
    for (int i = smoothing_.term_starts[age]; i < smoothing_.term_starts[age + 1]; ++i) {
      const RampTerm term = smoothing_.terms[i];
      FW_UNROLL
      for (int k = 0; k < smoothing_block; ++k) sums[k] += term.factor * ramps_[term.node * smoothing_block + k];
    }
    if (column == 0) {
      scales_[age] = select(sums[0] > least_weight, 1.0 / sums[0], Value(0.0));
      shifts_[age] = (sums[1] - smoothing_.ages[age] * sums[0]) * scales_[age];
    }
    const Value scale = scales_[age], shift = shifts_[age];
    const double* const slopes = smoothing_.slopes + age * smoothing_.width + column;
    FW_UNROLL
    for (int k = 0; k < smoothing_block; ++k) means[k] = sums[k] * scale - slopes[k] * shift;
  }

  FW_INLINE auto reaches(int age) const { return scales_[age] > 0.0; }

 private:
  const Smoothing& smoothing_;
  Strided<Value> ramps_, scales_, shifts_;
};

template <class Value, class Mask>
FW_INLINE Value one_where(Mask condition) {
  return select(condition, Value(1.0), Value(0.0));
}

/// In entries of a Value.
struct ResamplingSizes {
  int people, memory, totals;
};

FW_INLINE ResamplingSizes sizes_of(const BootstrapTask& task) {
  const Smoothing& smoothing = task.smoothing;
  return {smoothing.people, ResampledMeans<double>::memory_for(smoothing), 2 * smoothing.age_count * smoothing.width};
}

/// The counts start at 0.
FW_INLINE void draw(const BootstrapTask& task, Index resample, Strided<double> counts) {
  const int people = task.smoothing.people;
  Random random(task.draws.seed, task.draws.first + resample);
  for (int left = people; left > 0; left -= 2) {
    const std::uint64_t bits = random.bits();
    counts[scaled_below(bits, people)] += 1;
    if (left > 1) counts[scaled_below(bits >> 32U, people)] += 1;
  }
}

template <class Value>
FW_INLINE void tally(const BootstrapTask& task, Strided<Value> counts, Strided<Value> memory, Strided<Value> totals) {
  const Smoothing& smoothing = task.smoothing;
  const ResampledMeans<Value> resample(smoothing, memory);
  for (int column = 0; column < smoothing.width; column += smoothing_block) {
    resample.sum_ramps(column, [&](int person) FW_INLINE_LAMBDA { return counts[person]; });
    for (int age = 0; age < smoothing.age_count; ++age) {
      Value means[smoothing_block];
      resample.find(column, age, means);
      const int place = 2 * (age * smoothing.width + column);
      FW_UNROLL
      for (int k = 0; k < smoothing_block; ++k) {
        if (k < smoothing_lead && column == 0) continue;
        totals[place + 2 * k] += means[k];
        totals[place + 2 * k + 1] += square(means[k]);
      }
      if (column > 0) continue;
      totals[place] += one_where<Value>(resample.reaches(age));
      totals[place + 1] += means[2] * means[3];
      totals[place + 2] += means[2] * means[4];
      totals[place + 3] += means[3] * means[4];
    }
  }
}

FW_INLINE ResamplingSizes sizes_of(const PermutationTask& task) {
  const int ages = task.first.age_count;
  return {task.first.people,
          ResampledMeans<double>::memory_for(task.first) + ResampledMeans<double>::memory_for(task.second) + ages,
          permutation_totals * (ages + 1)};
}

/// Each person in turn joins the first group, with the chance that fills the places left in it.
FW_INLINE void draw(const PermutationTask& task, Index resample, Strided<double> in_first) {
  if (task.labels != nullptr) {
    for (int person = 0; person < task.first.people; ++person) in_first[person] = task.labels[person];
    return;
  }
  Random random(task.draws.seed, task.draws.first + resample);
  std::uint64_t bits = 0;
  for (int stratum = 0, person = 0; stratum < task.stratum_count; ++stratum) {
    int places = task.strata[stratum].in_first;
    for (int left = task.strata[stratum].people; left > 0; --left, ++person) {
      bits = person % 2 == 0 ? random.bits() : bits >> 32U;
      const int joins = scaled_below(bits, left) < places ? 1 : 0;
      in_first[person] = joins;
      places -= joins;
    }
  }
}

template <class Value>
FW_INLINE void tally(const PermutationTask& task, Strided<Value> in_first, Strided<Value> memory,
                     Strided<Value> totals) {
  const int ages = task.first.age_count;
  const ResampledMeans<Value> first(task.first, memory), second(task.second, memory);
  const Strided<Value> squares = take_entries(memory, ages);
  for (int column = 0; column < task.first.width; column += smoothing_block) {
    first.sum_ramps(column, [&](int person) FW_INLINE_LAMBDA { return in_first[person]; });
    second.sum_ramps(column, [&](int person) FW_INLINE_LAMBDA { return 1.0 - in_first[person]; });
    for (int age = 0; age < ages; ++age) {
      Value ones[smoothing_block], others[smoothing_block];
      first.find(column, age, ones);
      second.find(column, age, others);
      Value total = column > 0 ? squares[age] : Value(0.0);
      FW_UNROLL
      for (int k = 0; k < smoothing_block; ++k) {
        if (k >= smoothing_lead || column > 0) total += square(ones[k] - others[k]);
      }
      squares[age] = total;
    }
  }

  const auto count = [&](int row, auto is_measured, Value found, double observed) FW_INLINE_LAMBDA {
    constexpr double tie = 1 - 1e-9;
    totals[permutation_totals * row] += one_where<Value>(is_measured);
    totals[permutation_totals * row + 1] += one_where<Value>(is_measured && tie * observed <= found);
    totals[permutation_totals * row + 2] += select(is_measured, found, Value(0.0));
  };
  Value found = 0.0, measured = 0.0;
  double observed = 0;
  for (int age = 0; age < ages; ++age) {
    const auto is_measured = first.reaches(age) && second.reaches(age);
    count(age, is_measured, squares[age], task.observed[age]);
    found += select(is_measured, squares[age], Value(task.observed[age]));
    measured += one_where<Value>(is_measured);
    observed += task.observed[age];
  }
  count(ages, measured > 0.0, found, observed);
}

}  // namespace facewright::kernels::inline FW_TARGET
