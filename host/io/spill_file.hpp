// A file with no name, which the system removes however the process ends.
#pragma once

#include "facewright/shape_model.hpp"
#include "host/io/file.hpp"

namespace facewright::io {

/// Every failure throws OutputError.
class SpillFile final : public Spill {
 public:
  explicit SpillFile(const std::filesystem::path& folder);

  void write(Index first, std::span<const double> values) override;
  void read(Index first, std::span<double> values) const override;

 private:
  std::filesystem::path path_;
  Descriptor descriptor_;
};

}  // namespace facewright::io
