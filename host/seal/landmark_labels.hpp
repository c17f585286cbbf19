#pragma once

#include <optional>
#include <string_view>

namespace facewright {

/// The same number for every spelling of one landmark, such as exR and exocanthion_right. Nasion is not sellion.
std::optional<int> known_landmark(std::string_view label);

}  // namespace facewright
