// The host threads of one executor.
#pragma once

#include <memory>

#include "facewright/array.hpp"

namespace facewright::kernels {

class Workers {
 public:
  /// 0 means every core.
  explicit Workers(int threads);
  ~Workers();
  Workers(const Workers&) = delete;
  Workers& operator=(const Workers&) = delete;

  int threads() const { return threads_; }

  /// Calls body(first, last) on runs that cover [0, count), each at least about `grain` long. Calls may nest.
  /// Where the runs split depends on timing, so sums that must be reproducible go by fixed blocks, with for_each.
  template <class Body>
  void for_ranges(Index count, Index grain, const Body& body) const {
    share_out(count, grain, &body,
              [](const void* erased, Index first, Index last) { (*static_cast<const Body*>(erased))(first, last); });
  }

  /// Calls body(item) for each item in [0, count).
  template <class Body>
  void for_each(Index count, const Body& body) const {
    for_ranges(count, 1, [&](Index first, Index last) {
      for (Index item = first; item < last; ++item) body(item);
    });
  }

 private:
  // Erasing the body's type keeps oneTBB out of the objects that are built per instruction set.
  void share_out(Index count, Index grain, const void* body, void (*call)(const void*, Index, Index)) const;

  struct Arena;
  int threads_;
  std::unique_ptr<Arena> arena_;
};

}  // namespace facewright::kernels
