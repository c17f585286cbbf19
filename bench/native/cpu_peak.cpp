#include "bench/native/cpu_peak.hpp"

#include <algorithm>
#include <array>
#include <atomic>
#include <thread>
#include <vector>

namespace facewright::bench {
namespace {

// Enough independent sums to hide the latency of two FMA units, and few enough for 16 registers.
constexpr int chains = 12;
constexpr Index steps = 20'000'000;

template <class Pack>
[[gnu::always_inline]] inline double multiply_and_add() {
  volatile double opaque = 0.5;
  const Pack half = Pack{} + opaque;
  std::array<Pack, chains> sums{};
  for (Pack& sum : sums) sum += opaque;
  for (Index step = 0; step < steps; ++step) {
#pragma GCC unroll chains
    for (Pack& sum : sums) sum = sum * half + half;
  }
  constexpr int lanes = sizeof(Pack) / sizeof(double);
  for (const Pack& sum : sums) {
    for (int lane = 0; lane < lanes; ++lane) opaque = sum[lane];
  }
  return 2.0 * lanes * chains * steps;
}

using Pack2 [[gnu::vector_size(16)]] = double;
using Pack4 [[gnu::vector_size(32)]] = double;
using Pack8 [[gnu::vector_size(64)]] = double;

#ifdef __x86_64__
[[gnu::target("avx2,fma")]] double on_avx2() { return multiply_and_add<Pack4>(); }
[[gnu::target("avx512f")]] double on_avx512() { return multiply_and_add<Pack8>(); }
#endif

double on_one_core([[maybe_unused]] InstructionSet instructions) {
#ifdef __x86_64__
  if (instructions == InstructionSet::avx512) return on_avx512();
  if (instructions == InstructionSet::avx2) return on_avx2();
#endif
  return multiply_and_add<Pack2>();
}

template <class Work>
double sum_over_threads(int threads, const Work& work) {
  std::atomic<double> total = 0;
  {
    std::vector<std::jthread> team(threads);
    for (int thread = 0; thread < threads; ++thread)
      team[thread] = std::jthread([&, thread] { total += work(thread); });
  }
  return total;
}

}  // namespace

double saturate_arithmetic(InstructionSet instructions, int threads) {
  return sum_over_threads(threads, [&](int /*thread*/) { return on_one_core(instructions); });
}

double saturate_memory(std::span<std::byte> memory, int threads) {
  const std::size_t half = memory.size() / 2, share = half / threads;
  return sum_over_threads(threads, [&](int thread) {
    std::byte* source = memory.data() + thread * share;
    std::copy_n(source, share, source + half);
    return 2.0 * static_cast<double>(share);
  });
}

}  // namespace facewright::bench
