// What a device must do for the host code: hold memory, move it, and run tasks in order.
#pragma once

#include <cstddef>
#include <span>
#include <string>

#include "facewright/executor.hpp"
#include "kernels/core/tasks.hpp"
#include "kernels/core/workers.hpp"

namespace facewright::kernels {

using Bytes = std::span<const std::byte>;

class Backend {
 public:
  explicit Backend(int threads) : workers_(threads) {}
  virtual ~Backend() = default;
  Backend(const Backend&) = delete;
  Backend& operator=(const Backend&) = delete;

  virtual Device device() const = 0;
  virtual std::string description() const = 0;
  /// See ExecutorOptions::working_memory.
  virtual std::size_t working_memory() const = 0;
  /// The most bytes for work that cannot go in chunks: ExecutorOptions::working_memory if given, or else what is free.
  virtual std::size_t memory_limit() const = 0;
  /// The fewest faces that keep the device busy. More would only cost memory.
  virtual Index chunk_faces() const = 0;
  virtual Traffic traffic() const = 0;
  /// For the host's share of the work.
  virtual InstructionSet instructions() const { return InstructionSet::best; }

  virtual void* allocate(std::size_t bytes) = 0;
  virtual void release(void* memory) noexcept = 0;
  /// Returns new memory that holds the pieces end to end. The host's may change as soon as this returns.
  virtual void* upload(std::span<const Bytes> pieces) = 0;
  virtual void download(const void* source, void* host, std::size_t bytes) = 0;

  virtual void run(const Task& task) = 0;
  virtual void synchronise() = 0;

  const Workers& workers() const { return workers_; }

 private:
  Workers workers_;
};

/// For a task that a device has no way to run: a slip in adding a stage, which must not pass as success.
[[noreturn]] void throw_unscheduled(const Task& task);

inline void run(const Executor& executor, const Task& task) { executor.backend()->run(task); }

}  // namespace facewright::kernels
