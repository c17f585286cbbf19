// An OpenBLAS chosen at run time, so that the peer can be the newest one at hand.
#pragma once

#include <cstddef>
#include <string>
#include <type_traits>

namespace facewright::bench {

/// Calls a Fortran routine, which takes numbers and letters by address, as it does arrays.
struct Routine {
  void* entry;

  template <class... Arguments>
  void operator()(Arguments... arguments) const {
    // The length of each letter follows the listed arguments. No routine here takes more than three.
    using Entry = void (*)(decltype(by_address(arguments))..., std::size_t, std::size_t, std::size_t);
    reinterpret_cast<Entry>(entry)(by_address(arguments)..., 1, 1, 1);
  }

 private:
  template <class T>
  static auto by_address(T& argument) {
    if constexpr (std::is_pointer_v<T>) {
      return argument;
    } else {
      return &argument;
    }
  }
};

class Lapack {
  void* library_;

 public:
  /// Loads the library, with 32-bit integers, and holds it to one thread a call. Throws if it cannot be loaded, or
  /// would use narrower kernels than this CPU has.
  explicit Lapack(const std::string& library = "libopenblas.so.0");

  /// Such as "OpenBLAS 0.3.21 SkylakeX".
  std::string description() const;

  Routine symv{find("dsymv_")}, syr2{find("dsyr2_")};
  Routine potrf{find("dpotrf_")}, potri{find("dpotri_")};
  Routine geqr2{find("dgeqr2_")}, orm2r{find("dorm2r_")};
  Routine syev{find("dsyev_")}, syevd{find("dsyevd_")}, syevr{find("dsyevr_")};

 private:
  void* find(const std::string& name) const;
  std::string ask(const std::string& question) const;
};

}  // namespace facewright::bench
