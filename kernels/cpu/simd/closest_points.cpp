// A query takes a thread, and the lanes take a node's boxes or a leaf's triangles.
#include "kernels/cpu/simd/pack.hpp"
#include "kernels/cpu/simd/schedules.hpp"
#include "kernels/math/closest_point.hpp"

namespace facewright::kernels::inline FW_TARGET {
namespace {

struct EveryLane {
  using Value = Pack;
  static constexpr int count = lanes;

  template <class Lane>
  static FW_INLINE Pack gather(Lane lane) {
    return [&]<int... K>(std::integer_sequence<int, K...> /*lanes*/) FW_INLINE_LAMBDA {
      return to_pack(native::Doubles{lane(K)...});
    }(std::make_integer_sequence<int, lanes>());
  }
  static FW_INLINE Pack load(const double* source) { return kernels::load(source); }
  static FW_INLINE void store(Pack pack, double* destination) { kernels::store(pack, destination); }

  static FW_INLINE Pack tagged(Pack pack, int first) {
    native::Bits tags;
    FW_UNROLL
    for (int lane = 0; lane < lanes; ++lane) tags[lane] = first + lane;
    return to_pack(native::Doubles((native::Bits(pack.parts[0]) & ~tag_bits) | tags));
  }

  template <int Apart = lanes / 2>
  static FW_INLINE double least(Pack pack) {
    const native::Doubles own = pack.parts[0],
                          other = gather([&](int lane) FW_INLINE_LAMBDA { return own[lane ^ Apart]; }).parts[0];
    pack = to_pack(own < other ? own : other);  // One instruction, where lesser takes two; the search waits for this
    if constexpr (Apart > 1) return least<Apart / 2>(pack);
    return pack.lane(0);
  }
};

}  // namespace

void schedule(const Workers& workers, const ClosestPointTask& task) {
  workers.for_ranges(task.count, 256, [&](Index first, Index last) {
    for (Index query = first; query < last; ++query) find_closest_point<EveryLane>(task, query);
  });
}

}  // namespace facewright::kernels::inline FW_TARGET
