// Everything that Facewright throws. A fault in one face of many is not thrown: see status.hpp.
#pragma once

#include <stdexcept>

namespace facewright {

class Error : public std::runtime_error {
 public:
  using std::runtime_error::runtime_error;
};

/// The data cannot be used. The message names the file, the face and the cause, where they are known.
class InputError : public Error {
 public:
  using Error::Error;
};

/// An option or argument is out of range, or does not suit the data.
class OptionError : public Error {
 public:
  using Error::Error;
};

/// A result could not be written. Earlier results are left whole.
class OutputError : public Error {
 public:
  using Error::Error;
};

/// The GPU is missing, out of memory or at fault.
class DeviceError : public Error {
 public:
  using Error::Error;
};

/// ExecutorOptions::stop asked for the work to end.
class Cancelled : public Error {
 public:
  Cancelled() : Error("cancelled") {}
};

}  // namespace facewright
