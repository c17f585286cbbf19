#include "host/plug/smoother.hpp"

#include <algorithm>
#include <numeric>

namespace facewright::plug {

Smoother::Smoother(const Series& steps, double reach) : neighbours_(steps.size()) {
  const int count = static_cast<int>(steps.size());
  const double span = reach * std::reduce(steps.begin(), steps.end());
  const auto before = [&](int place) { return place > 0 ? place - 1 : count - 1; };
  const auto after = [&](int place) { return place + 1 < count ? place + 1 : 0; };
  for (int own = 0; own < count; ++own) {
    double total = 0;
    const auto add = [&](int place, double away) {
      const double nearness = 1 - away * away / (span * span);
      neighbours_[own].push_back({place, nearness * nearness * nearness * (steps[before(place)] + steps[place])});
      total += neighbours_[own].back().weight;
    };
    double ahead = 0, behind = 0;
    for (int place = own; ahead < span; place = after(place)) {
      add(place, ahead);
      ahead += steps[place];
    }
    for (int place = before(own); behind + steps[place] < span; place = before(place)) {
      behind += steps[place];
      add(place, behind);
    }
    for (Neighbour& neighbour : neighbours_[own]) neighbour.weight /= total;
  }
}

Series Smoother::mean(const Series& values) const {
  Series means(values.size());
  for (std::size_t own = 0; own < values.size(); ++own) {
    for (const auto [place, weight] : neighbours_[own]) means[own] += weight * values[place];
  }
  return means;
}

// Each of a place's neighbours has that place among its own, so the mean of their greatest values is high enough.
Series Smoother::ceiling(const Series& values) const {
  Series greatest = values;
  for (std::size_t own = 0; own < values.size(); ++own) {
    for (const Neighbour& neighbour : neighbours_[own])
      greatest[own] = std::max(greatest[own], values[neighbour.place]);
  }
  return mean(greatest);
}

}  // namespace facewright::plug
