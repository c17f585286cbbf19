// Pieces of a page that stands alone, with no script and no other file.
#pragma once

#include <string>
#include <string_view>

namespace facewright::report {

/// Users' text, safe within an element or a quoted attribute.
std::string html_text(std::string_view text);

/// The address of a file that is kept in the page itself.
std::string data_url(std::string_view media_type, std::string_view bytes);

}  // namespace facewright::report
