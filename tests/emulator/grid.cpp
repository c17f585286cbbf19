#include "tests/emulator/grid.hpp"

#include <algorithm>
#include <array>
#include <boost/context/fiber.hpp>
#include <memory>
#include <span>
#include <vector>

#ifdef __SANITIZE_ADDRESS__
#include <sanitizer/asan_interface.h>
#endif

namespace facewright::emulator {

constinit thread_local Place place{};

namespace {

using boost::context::fiber;

constexpr unsigned warp_size = 32;

enum class State { ready, awaiting_warp, awaiting_block, finished };

/// Lends the same memory to each fiber that takes one place in a block.
struct Stack {
  // Not a power of two, or the tops of all stacks would share a few cache sets.
  static constexpr std::size_t bytes = (std::size_t{128} << 10) + 1280;
  std::byte* memory;

  boost::context::stack_context allocate() const {
#ifdef __SANITIZE_ADDRESS__
    __asan_unpoison_memory_region(memory, bytes);
#endif
    return {.size = bytes, .sp = memory + bytes};
  }
  static void deallocate(boost::context::stack_context& /*stack*/) {}
};
using StackMemory = std::unique_ptr<std::byte[]>;

struct Thread {
  fiber other;  ///< Itself while it waits; the scheduler while it runs
  State state = State::ready;
  unsigned exchanges = 0;
  /// Two, because a lane may give its next value before the others have taken its last.
  std::array<std::uint64_t, 2> given{};

  /// A fault abandons the fibers that still wait. They own nothing, and AddressSanitizer cannot follow their unwinding.
  ~Thread() { std::construct_at(&other); }
};

constinit thread_local Thread* threads = nullptr;

void wait(State state) {
  Thread& thread = threads[place.thread];
  thread.state = state;
  thread.other = std::move(thread.other).resume();
}

/// Frees those that wait in this way, and returns whether there were any. Threads that have ended hold no one up.
bool release(std::span<Thread> group, State awaited) {
  if (!std::ranges::contains(group, awaited, &Thread::state)) return false;
  for (Thread& thread : group) {
    if (thread.state == State::finished) continue;
    if (thread.state != awaited) throw Fault("the lanes of a warp wait at different barriers");
    thread.state = State::ready;
  }
  return true;
}

void run_block(const kernels::Launch& launch, ThreadOrder order, std::span<const StackMemory> stacks) {
  std::vector<Thread> block(launch.threads);
  threads = block.data();
  for (unsigned i = 0; i < launch.threads; ++i) {
    block[i].other =
        fiber(std::allocator_arg, Stack{stacks[i].get()}, [&launch, &thread = block[i]](fiber&& scheduler) {
          thread.other = std::move(scheduler);
          reinterpret_cast<EntryPoint*>(const_cast<void*>(launch.kernel))(launch.argument);
          thread.state = State::finished;
          return std::move(thread.other);
        });
  }
  const auto nth = [&](unsigned n, unsigned count) { return order == ThreadOrder::forward ? n : count - 1 - n; };
  const unsigned warps = launch.threads / warp_size;
  do {
    for (unsigned warp = 0; warp < warps; ++warp) {
      const unsigned first = nth(warp, warps) * warp_size;
      do {
        for (unsigned lane = 0; lane < warp_size; ++lane) {
          Thread& thread = block[place.thread = first + nth(lane, warp_size)];
          if (thread.state == State::ready) thread.other = std::move(thread.other).resume();
        }
      } while (release({&block[first], warp_size}, State::awaiting_warp));
    }
  } while (release(block, State::awaiting_block));
}

}  // namespace

void run_grid(const kernels::Launch& launch, ThreadOrder order) {
  thread_local std::vector<StackMemory> stacks;
  while (stacks.size() < launch.threads) stacks.push_back(std::make_unique_for_overwrite<std::byte[]>(Stack::bytes));
  std::vector<std::byte> shared(launch.shared_bytes);
  for (unsigned block = 0; block < launch.blocks; ++block) {
    std::ranges::fill(shared, std::byte{0xff});
    place = {0, order == ThreadOrder::forward ? block : launch.blocks - 1 - block, launch.threads, shared.data()};
    run_block(launch, order, stacks);
  }
}

void await_block() { wait(State::awaiting_block); }

std::uint64_t exchange(std::uint64_t value, unsigned lane) {
  Thread& thread = threads[place.thread];
  const unsigned turn = thread.exchanges++ % 2;
  thread.given[turn] = value;
  wait(State::awaiting_warp);
  const Thread& giver = threads[place.thread / warp_size * warp_size + lane];
  // A lane that has ended gives nothing that is defined.
  return giver.exchanges < thread.exchanges ? ~std::uint64_t{0} : giver.given[turn];
}

}  // namespace facewright::emulator
