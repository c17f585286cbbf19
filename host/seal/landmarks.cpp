#include "facewright/landmarks.hpp"

#include <fmt/format.h>

#include <algorithm>
#include <cctype>
#include <map>
#include <vector>

#include "facewright/error.hpp"
#include "host/seal/landmark_labels.hpp"

namespace facewright {
namespace {

struct Meaning {
  landmark::Name name;
  bool stands_in = false;
};

/// Keyed by a label's letters and digits, in lower case.
std::map<std::string, Meaning> list_known_labels() {
  using namespace landmark;
  std::map<std::string, Meaning> known = {
      {"sellion", {sellion}},  {"se", {sellion}},        {"s", {sellion}},     {"nasion", {sellion, true}},
      {"n", {sellion, true}},  {"na", {sellion, true}},  {"prn", {pronasale}}, {"pronasale", {pronasale}},
      {"pn", {pronasale}},     {"gnathion", {gnathion}}, {"gn", {gnathion}},   {"menton", {gnathion, true}},
      {"me", {gnathion, true}}};
  const auto add_pair = [&](std::initializer_list<std::string> stems, Name right, Name left) {
    for (const std::string& stem : stems) {
      for (const char* side : {"r", "right", "l", "left"}) {
        known[stem + side] = known[side + stem] = {*side == 'r' ? right : left};
      }
    }
  };
  add_pair({"exocanthion", "ectocanthion", "ex"}, exocanthion_right, exocanthion_left);
  add_pair({"endocanthion", "entocanthion", "en"}, endocanthion_right, endocanthion_left);
  add_pair({"cheilion", "chelion", "ch"}, cheilion_right, cheilion_left);
  return known;
}

std::optional<Meaning> meaning_of(std::string_view label) {
  static const std::map<std::string, Meaning> known = list_known_labels();
  std::string key;
  for (const unsigned char c : label) {
    if (std::isalnum(c) != 0) key += static_cast<char>(std::tolower(c));
  }
  const auto found = known.find(key);
  return found == known.end() ? std::nullopt : std::optional(found->second);
}

using PlacedLandmarks = std::array<std::optional<Point>, landmark::count>;

PlacedLandmarks match_by_label(std::span<const Landmark> landmarks) {
  PlacedLandmarks own, stand_ins;
  for (const auto& [label, position] : landmarks) {
    const std::optional<Meaning> meaning = meaning_of(label);
    if (!meaning || !position) continue;
    std::optional<Point>& slot = (meaning->stands_in ? stand_ins : own)[meaning->name];
    if (slot && slot != position) {
      throw InputError(fmt::format("two landmarks are labelled as {}", landmark::label(meaning->name)));
    }
    slot = position;
  }
  for (int name = 0; name < landmark::count; ++name) own[name] = own[name] ? own[name] : stand_ins[name];
  return own;
}

PlacedLandmarks match_by_order(std::span<const Landmark> landmarks) {
  if (landmarks.size() != landmark::count) {
    throw InputError(
        fmt::format("none of the {} landmarks has a known label, such as sellion; without labels there "
                    "must be just {}, in the standard order",
                    landmarks.size(), landmark::count));
  }
  PlacedLandmarks placed;
  std::ranges::transform(landmarks, placed.begin(), &Landmark::position);
  return placed;
}

}  // namespace

std::string_view landmark::label(Name name) {
  constexpr std::array<std::string_view, count> labels = {
      "exocanthion_right", "endocanthion_right", "endocanthion_left", "exocanthion_left", "sellion",
      "pronasale",         "cheilion_right",     "cheilion_left",     "gnathion"};
  return labels.at(name);
}

std::optional<int> known_landmark(std::string_view label) {
  return meaning_of(label).transform(
      [](Meaning meaning) { return meaning.name + (meaning.stands_in ? landmark::count : 0); });
}

bool uses_nasion(std::span<const Landmark> landmarks) {
  const auto has = [&](bool stand_in) {
    return std::ranges::any_of(landmarks, [&](const Landmark& each) {
      const std::optional<Meaning> meaning = meaning_of(each.label);
      return each.position && meaning && meaning->name == landmark::sellion && meaning->stands_in == stand_in;
    });
  };
  return has(true) && !has(false);
}

FaceLandmarks match_landmarks(std::span<const Landmark> landmarks) {
  const bool is_labelled =
      std::ranges::any_of(landmarks, [](const Landmark& each) { return meaning_of(each.label).has_value(); });
  const PlacedLandmarks placed = is_labelled ? match_by_label(landmarks) : match_by_order(landmarks);
  FaceLandmarks matched{};
  std::vector<std::string_view> missing;
  for (int name = 0; name < landmark::count; ++name) {
    matched[name] = placed[name].value_or(Point{});
    if (!placed[name]) missing.push_back(landmark::label(static_cast<landmark::Name>(name)));
  }
  if (!missing.empty()) throw InputError(fmt::format("the landmarks lack {}", fmt::join(missing, ", ")));
  return matched;
}

}  // namespace facewright
