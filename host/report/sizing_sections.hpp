// The parts of a sizing's page, and the words and marks that they share. A part with no data adds nothing.
#pragma once

#include "host/report/plot.hpp"
#include "host/report/sizing_page.hpp"
#include "host/report/wording.hpp"

namespace facewright::report {

void add_answer(Page& page, const SizingReport& report);
void add_each_face(Page& page, const SizingReport& report);
void add_custom_masks(Page& page, const SizingReport& report);
void add_library_plugs(Page& page, const SizingReport& report);
void add_prototypes(Page& page, const SizingReport& report);
void add_seal_gaps(Page& page, const SizingReport& report);
void add_accommodation(Page& page, const SizingReport& report);
void add_fit_tests(Page& page, const SizingReport& report);
void add_groups(Page& page, const SizingReport& report);
void add_features(Page& page, const SizingReport& report);
void add_sweep(Page& page, const SizingReport& report);

inline constexpr Pen training_pen{Colour::blue, 2}, held_out_pen{Colour::vermilion, 2, 1, true};

inline Html training_legend() { return legend({{"Training faces", training_pen}, {"Held-out faces", held_out_pen}}); }

inline std::string in_mm(double length, int places = 2) { return decimal(length, places) + " mm"; }

/// Resampling people who are all alike gives no interval, and one of no width would claim certainty.
inline bool has_interval(const Share& share) { return share.high - share.low > 1e-9; }

inline Html interval_of(const Share& share) {
  if (!has_interval(share)) return "–";
  return html("{} to {}", percent(share.low), percent(share.high));
}

/// A size's number, and a dot of its colour. `size` is its place in Sizing::sizes.
inline Html size_tag(int size) {
  return html(R"({}<i class="swatch" style="background:{}"></i>)", size + 1, css(series_colour(size)));
}

inline std::string short_id(const Population& population, Index face) { return shortened(population.faces[face].id); }

}  // namespace facewright::report
