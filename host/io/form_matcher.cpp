#include "host/io/form_matcher.hpp"

#include <fmt/core.h>

#include <algorithm>
#include <numeric>

#include "facewright/error.hpp"
#include "host/io/label_places.hpp"
#include "host/io/missing_values.hpp"
#include "host/io/text.hpp"
#include "host/io/units.hpp"

namespace facewright::io {

void FormMatcher::start_file(const std::filesystem::path& path) {
  files_.push_back(path.string());
  first_draft_ = drafts_.size();
  first_row_ = forms_.size();
  draft_of_ = {};
}

int FormMatcher::label_number(const std::string& name) {
  const auto [entry, is_new] = number_of_.try_emplace(lower_case(name), static_cast<int>(names_.size()));
  if (is_new) names_.push_back(name);
  return entry->second;
}

void FormMatcher::add(FormBlock& block) {
  std::vector<int> numbers(block.names.size());
  std::ranges::transform(block.names, numbers.begin(), [this](const std::string& name) { return label_number(name); });
  for (int& label : block.labels) label = numbers[label];
  labels_.append_range(block.labels);
  points_.append_range(block.points);
  for (FormStretch& stretch : block.stretches) {
    stretch.line += block.lines_above;
    const int next = static_cast<int>(drafts_.size());
    const int form = stretch.is_whole ? next : draft_of_.try_emplace(stretch.id, next).first->second;
    forms_.insert(forms_.end(), stretch.rows, form);
    if (form == next) {
      drafts_.push_back({std::move(stretch), files_.size() - 1});
      continue;
    }
    Draft& draft = drafts_[form];
    draft.rows += stretch.rows;
    if (draft.fault.empty() && !stretch.fault.empty())
      draft.fault = std::move(stretch.fault), draft.line = stretch.line;
  }
}

void FormMatcher::end_file(const std::string& id, bool guessed_form_column) {
  const std::span added = std::span(drafts_).subspan(first_draft_);
  const auto single_rows = std::ranges::count_if(added, [](const Draft& draft) { return draft.rows <= 1; });
  if (guessed_form_column && 2 * single_rows > std::ssize(added)) join_single_rows();
  if (drafts_.size() == first_draft_ + 1 && drafts_.back().id.empty()) drafts_.back().id = id;
}

/// The column that was taken for forms names the landmarks of one form.
void FormMatcher::join_single_rows() {
  for (std::size_t row = first_row_; row < forms_.size(); ++row) {
    if (labels_[row] == 0) labels_[row] = label_number(drafts_[forms_[row]].id);
    forms_[row] = static_cast<int>(first_draft_);
  }
  const std::span added = std::span(drafts_).subspan(first_draft_);
  const auto faulty = std::ranges::find_if(added, [](const Draft& draft) { return !draft.fault.empty(); });
  if (faulty != added.end()) std::swap(added[0], *faulty);
  added[0].id.clear();
  added[0].rows = static_cast<Index>(forms_.size() - first_row_);
  drafts_.resize(first_draft_ + 1);
}

/// Pixels cannot be averaged with real lengths. On a tie, the real lengths stay.
void FormMatcher::set_odd_scales_aside() {
  const auto count = [&](bool is_scaled) {
    return std::ranges::count_if(
        drafts_, [&](const Draft& draft) { return draft.fault.empty() && draft.is_scaled == is_scaled; });
  };
  const bool odd_are_scaled = count(true) < count(false);
  for (Draft& draft : drafts_) {
    if (!draft.fault.empty() || draft.is_scaled != odd_are_scaled) continue;
    draft.fault = odd_are_scaled
                      ? "it has a SCALE= and most have none, so its units differ; give one to each, or to none"
                      : "it has no SCALE= and others have, so it may be in pixels; give it one";
  }
}

void FormMatcher::sort_rows() {
  starts_.assign(drafts_.size() + 1, 0);
  for (std::size_t form = 0; form < drafts_.size(); ++form) starts_[form + 1] = starts_[form] + drafts_[form].rows;
  std::vector<Index> next = starts_;
  sorted_.resize(forms_.size());
  for (Index row = 0; row < std::ssize(forms_); ++row) sorted_[next[forms_[row]]++] = row;
}

std::span<const Index> FormMatcher::rows_of(Index form) const {
  return std::span(sorted_).subspan(starts_[form], drafts_[form].rows);
}

/// Some programs give every point the same label, or leave some without.
bool FormMatcher::is_labelled(Index form) const {
  const std::span<const Index> rows = rows_of(form);
  return std::ranges::none_of(rows, [&](Index row) { return labels_[row] == 0; }) &&
         std::ranges::any_of(rows, [&](Index row) { return labels_[row] != labels_[rows[0]]; });
}

/// The first with the commonest set of landmarks, or on a tie the larger set. -1 if every form has a fault.
Index FormMatcher::find_typical_form() const {
  struct Tally {
    Index forms = 0, rows = 0, first = -1;
  };
  std::vector<std::size_t> hashes(names_.size());
  std::ranges::transform(names_, hashes.begin(), std::hash<std::string>());
  std::unordered_map<std::size_t, Tally> tallies;
  std::vector<Index> last_seen_in(names_.size(), -1);
  Tally best;
  for (Index form = 0; form < std::ssize(drafts_); ++form) {
    if (!drafts_[form].fault.empty() || drafts_[form].rows == 0) continue;
    std::size_t signature = drafts_[form].dimensions;
    Index distinct = 0;
    for (const Index row : rows_of(form)) {
      signature += hashes[labels_[row]];
      distinct += std::exchange(last_seen_in[labels_[row]], form) != form ? 1 : 0;
    }
    Tally& tally = tallies.try_emplace(signature, Tally{0, drafts_[form].rows, form}).first->second;
    if (distinct == tally.rows || !is_labelled(form)) ++tally.forms;
    if (std::pair(tally.forms, tally.rows) > std::pair(best.forms, best.rows)) best = tally;
  }
  return best.first;
}

void FormMatcher::take_landmarks_from(Index typical, FormSample& sample) {
  sample.dimensions = drafts_[typical].dimensions;
  sample.is_labelled = is_labelled(typical);
  sample.labels.reserve(drafts_[typical].rows);
  for (const Index row : rows_of(typical))
    sample.labels.push_back(sample.is_labelled ? names_[labels_[row]] : std::to_string(sample.labels.size() + 1));
  slots_.assign(names_.size(), -1);
  if (!sample.is_labelled) return;
  const LabelPlaces places(sample.labels);
  std::ranges::transform(names_, slots_.begin(), [&](const std::string& name) { return places.find(name); });
}

/// Finds the form's row for each landmark of the typical one. Returns why it cannot, or else nothing.
std::string FormMatcher::place_landmarks(Index form, Index typical, std::span<Index> placed) {
  const std::span<const Index> rows = rows_of(form);
  if (drafts_[form].dimensions != drafts_[typical].dimensions)
    return fmt::format("it is in {}D, and the others in {}D", drafts_[form].dimensions, drafts_[typical].dimensions);
  if (!is_labelled(form) || std::ranges::none_of(rows, [&](Index row) { return slots_[labels_[row]] >= 0; })) {
    if (rows.size() != placed.size())
      return fmt::format("it has {} landmarks, and the others have {}", rows.size(), placed.size());
    std::ranges::copy(rows, placed.begin());
    matched_by_order_ += is_labelled(form) || is_labelled(typical) ? 1 : 0;
    return {};
  }
  std::ranges::fill(placed, -1);
  for (const Index row : rows) {
    const int slot = slots_[labels_[row]];
    if (slot >= 0 && std::exchange(placed[slot], row) >= 0) {
      return fmt::format("landmark {} is given twice; if these rows are several forms, name their column with --form",
                         excerpt(names_[labels_[row]]));
    }
  }
  if (const auto gap = std::ranges::find(placed, -1); gap != placed.end())
    return fmt::format("it lacks landmark {}", excerpt(names_[labels_[rows_of(typical)[gap - placed.begin()]]]));
  with_extras_ += rows.size() > placed.size() ? 1 : 0;
  return {};
}

void FormMatcher::refuse_stray_codes(Units units) const {
  std::vector<double> converted;
  if (units != Units::mm) {
    converted = points_;
    // Rounded, so that the round trip through mm gives a code back as it was written.
    for (double& value : converted) value = std::round(1e6 * value / mm_per(units)) / 1e6;
  }
  const std::vector<double>& as_written = units == Units::mm ? points_ : converted;
  for (int axis = 0; axis < 3; ++axis) {
    const Index row = find_stray_code(as_written, 3, axis);
    if (row < 0) continue;
    const Draft& draft = drafts_[forms_[row]];
    throw InputError(describe({draft.id, files_[draft.file], draft.line,
                               describe_stray_code(xyz_columns[axis].name, as_written[3 * row + axis])},
                              "form"));
  }
}

FormSample FormMatcher::finish(Units units) && {
  refuse_stray_codes(units);
  set_odd_scales_aside();
  sort_rows();
  FormSample sample;
  const Index typical = find_typical_form();
  if (typical >= 0) take_landmarks_from(typical, sample);

  std::vector<Index> placed(sample.labels.size());
  const auto point = [this](Index row) { return std::span(points_).subspan(3 * row, 3); };
  const auto is_on_first = [&](Index row) { return std::ranges::equal(point(row), point(placed[0])); };
  sample.coordinates.resize(points_.size());
  double* next = sample.coordinates.data();
  for (Index form = 0; form < std::ssize(drafts_); ++form) {
    Draft& draft = drafts_[form];
    if (draft.fault.empty())
      draft.fault = draft.rows > 0 ? place_landmarks(form, typical, placed) : "it has no landmarks";
    if (draft.fault.empty() && std::ranges::all_of(placed, is_on_first))
      draft.fault = "all its landmarks lie on one point";
    if (!draft.fault.empty()) {
      sample.rejected.push_back({std::move(draft.id), files_[draft.file], draft.line, std::move(draft.fault)});
      continue;
    }
    for (const Index row : placed) next = std::copy_n(point(row).data(), sample.dimensions, next);
    sample.ids.push_back(std::move(draft.id));
    sample.origins.push_back({draft.file, draft.line});
    std::ranges::move(draft.fields, std::back_inserter(sample.fields));
  }
  sample.coordinates.resize(next - sample.coordinates.data());
  sample.files = std::move(files_);
  if (matched_by_order_ > 0)
    sample.notes.push_back(
        fmt::format("{} of the forms share no label with the rest, and were matched by order", matched_by_order_));
  if (with_extras_ > 0)
    sample.notes.push_back(
        fmt::format("{} of the forms have landmarks that the rest lack, which were left out", with_extras_));
  return sample;
}

}  // namespace facewright::io
