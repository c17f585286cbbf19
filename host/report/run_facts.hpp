// What every report says of the run behind it.
#pragma once

#include <span>
#include <string>
#include <vector>

#include "facewright/population.hpp"
#include "host/report/page.hpp"

namespace facewright::report {

struct RunFacts {
  std::string maker;  ///< Such as "Facewright 0.1.0"
  /// What is simulated, if anything is, such as "These faces". It takes a plural verb.
  std::string simulated;
  std::vector<std::string> notes;
};

/// A page whose heading names the maker, and which starts with a warning if anything is simulated.
Page start_page(const Html& title, const Html& subject, const RunFacts& run);

/// The notes, and who was set aside and why. Either is left out if there are none.
void add_closing_sections(Page& page, const RunFacts& run, std::span<const Rejection> rejected,
                          std::string_view noun = "face");

/// The most rows of a list of faces. The rest are left to its CSV file.
inline constexpr Index most_listed = 25;

}  // namespace facewright::report
