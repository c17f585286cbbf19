#include "kernels/core/workers.hpp"

#include <oneapi/tbb/blocked_range.h>
#include <oneapi/tbb/info.h>
#include <oneapi/tbb/parallel_for.h>
#include <oneapi/tbb/task_arena.h>

#include <algorithm>

#include "facewright/error.hpp"

namespace facewright::kernels {
namespace {

int usable_threads(int wanted) {
  if (wanted < 0) throw OptionError("the number of threads cannot be negative");
  const int cores = tbb::info::default_concurrency();
  return wanted == 0 ? cores : std::min(wanted, cores);
}

}  // namespace

struct Workers::Arena : tbb::task_arena {
  using task_arena::task_arena;
};

Workers::Workers(int threads) : threads_(usable_threads(threads)), arena_(std::make_unique<Arena>(threads_)) {}

Workers::~Workers() = default;

void Workers::share_out(Index count, Index grain, const void* body, void (*call)(const void*, Index, Index)) const {
  if (count <= 0) return;
  if (threads_ == 1 || count <= grain) return call(body, 0, count);
  arena_->execute([&] {
    tbb::parallel_for(tbb::blocked_range<Index>(0, count, grain),
                      [&](const tbb::blocked_range<Index>& run) { call(body, run.begin(), run.end()); });
  });
}

}  // namespace facewright::kernels
