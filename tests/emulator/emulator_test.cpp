#include <gtest/gtest.h>

#include <numeric>

#include "facewright/error.hpp"
#include "tests/emulator/emulated_gpu.hpp"
#include "tests/emulator/planted_faults.hpp"

namespace facewright::emulator {
namespace {

bool shifts_correctly(Planted fault, ThreadOrder order) {
  const Executor gpu = emulated_gpu({.threads = 1}, {.order = order});
  Array<double> start(planted_threads), expected(planted_threads, 0);
  std::iota(start.begin(), start.end(), 1);
  std::copy(start.begin() + 33, start.end(), expected.begin());
  auto values = upload(gpu, start);
  shift_values(gpu, values.data(), fault);
  return download(gpu, values) == expected;
}

bool passes_in_both_orders(Planted fault) {
  return shifts_correctly(fault, ThreadOrder::forward) && shifts_correctly(fault, ThreadOrder::reverse);
}

TEST(Emulator, PassesASoundKernel) { EXPECT_TRUE(passes_in_both_orders(Planted::nothing)); }

TEST(Emulator, CatchesAMissingBlockBarrier) { EXPECT_FALSE(passes_in_both_orders(Planted::no_block_barrier)); }

TEST(Emulator, CatchesAMissingWarpBarrierInOneOrderOnly) {
  EXPECT_FALSE(shifts_correctly(Planted::no_warp_barrier, ThreadOrder::forward));
  EXPECT_TRUE(shifts_correctly(Planted::no_warp_barrier, ThreadOrder::reverse));
}

TEST(Emulator, CatchesUnsetSharedMemory) { EXPECT_FALSE(passes_in_both_orders(Planted::unset_shared_memory)); }

TEST(Emulator, CatchesAWarpThatWaitsAtTwoBarriers) { EXPECT_THROW(passes_in_both_orders(Planted::split_warp), Fault); }

TEST(Emulator, RefusesALaunchPastTheLimits) { EXPECT_THROW(passes_in_both_orders(Planted::too_many_threads), Fault); }

TEST(Emulator, RefusesAHostPointer) {
  std::vector<double> values(planted_threads);
  EXPECT_THROW(shift_values(emulated_gpu({}), values.data(), Planted::nothing), Fault);
}

TEST(Emulator, RunsOutOfMemory) {
  const Executor gpu = emulated_gpu({}, {.memory = 1000});
  const Buffer<double> most(gpu, 100);
  EXPECT_THROW(Buffer<double>(gpu, 26), DeviceError);
}

class EmulatorDeathTest : public testing::Test {
  void SetUp() override { GTEST_FLAG_SET(death_test_style, "threadsafe"); }
};

TEST_F(EmulatorDeathTest, CatchesTheHostTouchingDeviceMemory) {
  Buffer<double> values(emulated_gpu({}), 1);
  EXPECT_DEATH(*static_cast<volatile double*>(values.data()) = 0, "");
}

TEST_F(EmulatorDeathTest, CatchesAnOverrunOfGlobalMemory) {
  EXPECT_DEATH(passes_in_both_orders(Planted::global_overrun), "");
}

TEST_F(EmulatorDeathTest, CatchesAnOverrunOfSharedMemory) {
#ifndef __SANITIZE_ADDRESS__
  GTEST_SKIP() << "this needs AddressSanitizer";
#endif
  EXPECT_DEATH(passes_in_both_orders(Planted::shared_overrun), "heap-buffer-overflow");
}

}  // namespace
}  // namespace facewright::emulator
