// Variograms fill the lanes with pairs of points, because lanes cannot add to scattered bins any faster than one by
// one.
#include "kernels/math/variogram.hpp"

#include "kernels/cpu/simd/pack.hpp"
#include "kernels/cpu/simd/schedules.hpp"
#include "kernels/cpu/simd/scratch.hpp"

namespace facewright::kernels::inline FW_TARGET {
namespace {

static_assert(lanes <= StructureSpace::overhang);

// Pairs are binned in batches. Scalar loads from a vector that has only just been stored would stall.
constexpr int batch_pairs = 512;

struct PairSpace : StructureSpace {
  template <class Memory>
  PairSpace(Memory& memory, int capacity)
      : StructureSpace(memory, capacity),
        amounts(memory.template take<Tally>(batch_pairs + capacity + lanes)),
        slots(memory.template take<unsigned>(batch_pairs + capacity + lanes)) {}

  Tally* amounts;
  unsigned* slots;
};

void add_to_tallies(const unsigned* slots, const Tally* amounts, int count, Tally* __restrict tallies) {
#pragma GCC unroll 8
  for (int pair = 0; pair < count; ++pair) tallies[slots[pair]] += amounts[pair];
}

void tally_pairs(const PairSpace space, int count, const TallyFormat format) {
  for (int i = count; i < count + lanes; ++i) space.x[i] = space.y[i] = space.residuals[i] = 0;
  int waiting = 0;
  for (int i = 1; i < count; ++i) {
    const Pack x = space.x[i], y = space.y[i], residual = space.residuals[i];
    // Lanes from i on are written too, and overwritten by the next row.
    for (int j = 0; j < i; j += lanes) {
      const native::Ints slots = tally_slot(load(space.x + j) - x, load(space.y + j) - y).values;
      const native::Bits amounts =
          native::Bits(format.encode(load(space.residuals + j) - residual).parts[0]) + format.bias();
      __builtin_memcpy(space.slots + waiting + j, &slots, sizeof slots);
      __builtin_memcpy(space.amounts + waiting + j, &amounts, sizeof amounts);
    }
    waiting += i;
    if (waiting >= batch_pairs || i == count - 1) {
      add_to_tallies(space.slots, space.amounts, waiting, space.tallies);
      waiting = 0;
    }
  }
}

}  // namespace

void schedule(const Workers& workers, const StructureTask& task) {
  workers.for_ranges(task.sets.count, 16, [&](Index first, Index last) {
    const Owned<PairSpace> space(task.sets.capacity);
    for (Index set = first; set < last; ++set) {
      analyse(Serial(), task, set, space, [&](int count, TallyFormat format) { tally_pairs(space, count, format); });
    }
  });
}

}  // namespace facewright::kernels::inline FW_TARGET
