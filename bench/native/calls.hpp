// How bench/compare calls C++: a name and JSON in, JSON out. Arrays cross as addresses, so a call costs microseconds,
// and there are no C signatures to keep in step with Python.
#pragma once

#include <cstdint>
#include <exception>
#include <map>
#include <nlohmann/json.hpp>
#include <string>

namespace facewright::bench {

using Json = nlohmann::json;
using Calls = std::map<std::string, Json (*)(const Json&)>;

inline std::uintptr_t address_of(const void* pointer) { return reinterpret_cast<std::uintptr_t>(pointer); }

template <class T>
T* pointer(const Json& request, const char* key) {
  return reinterpret_cast<T*>(request.at(key).get<std::uintptr_t>());  // NOLINT(performance-no-int-to-ptr)
}

/// Gives {"result": ...} or {"error": "..."}. The text lasts until this thread's next call.
inline const char* answer(const Calls& calls, const char* name, const char* request) {
  thread_local std::string reply;
  try {
    reply = Json{{"result", calls.at(name)(Json::parse(request))}}.dump();
  } catch (const std::exception& error) {
    reply = Json{{"error", error.what()}}.dump();
  }
  return reply.c_str();
}

}  // namespace facewright::bench
