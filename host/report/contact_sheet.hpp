// A page with a small picture of each scan's line. It is written a card at a time, so no picture is kept.
#pragma once

#include <string>
#include <string_view>

#include "facewright/seal.hpp"

namespace facewright::report {

/// The page is its start, any cards, and its end. Cards that need a look come first, wherever they were written.
std::string_view contact_sheet_start();
std::string drawn_card(std::string_view face, const SealDrawing& drawing);
std::string set_aside_card(std::string_view face, std::string_view reason);
std::string_view contact_sheet_end();

}  // namespace facewright::report
