#include "bench/native/lapack.hpp"

#include <dlfcn.h>

#include <cstdlib>
#include <set>
#include <stdexcept>

namespace facewright::bench {
namespace {

bool has_avx512() {
#ifdef __x86_64__
  return __builtin_cpu_supports("avx512vl") != 0;
#else
  return false;
#endif
}

void* load(const std::string& library) {
  // OpenBLAS reads these as it loads. Left to itself, it takes a CPU newer than it is for a very old one.
  unsetenv("OPENBLAS_L2_SIZE");
  unsetenv("OPENBLAS_CORETYPE");
  if (has_avx512()) setenv("OPENBLAS_CORETYPE", "SkylakeX", 1);
  void* handle = dlopen(library.c_str(), RTLD_NOW | RTLD_LOCAL);
  if (handle == nullptr) throw std::runtime_error(dlerror());
  return handle;
}

}  // namespace

Lapack::Lapack(const std::string& library) : library_(load(library)) {
  reinterpret_cast<void (*)(int)>(find("openblas_set_num_threads"))(1);
  const std::set<std::string> avx512_cores = {"SkylakeX", "Cooperlake", "SapphireRapids"};
  if (has_avx512() && !avx512_cores.contains(ask("openblas_get_corename"))) {
    throw std::runtime_error(description() + " is not using this CPU's AVX-512");
  }
}

std::string Lapack::description() const {
  const std::string configuration = ask("openblas_get_config");
  const std::size_t version_end = configuration.find(' ', configuration.find(' ') + 1);
  return configuration.substr(0, version_end) + " " + ask("openblas_get_corename");
}

void* Lapack::find(const std::string& name) const {
  // The copy inside SciPy prefixes every name.
  for (const std::string& symbol : {"scipy_" + name, name}) {
    if (void* entry = dlsym(library_, symbol.c_str())) return entry;
  }
  throw std::runtime_error("this OpenBLAS has no " + name);
}

std::string Lapack::ask(const std::string& question) const {
  return reinterpret_cast<const char* (*)()>(find(question))();
}

}  // namespace facewright::bench
