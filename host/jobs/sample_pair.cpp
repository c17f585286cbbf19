#include "host/jobs/sample_pair.hpp"

#include <fmt/core.h>

#include <algorithm>
#include <numeric>
#include <set>

#include "facewright/error.hpp"
#include "host/io/drop_rows.hpp"
#include "host/io/label_places.hpp"
#include "host/jobs/mirrored_forms.hpp"

namespace facewright::jobs {
namespace {

/// Keeps these landmarks, in this order, and this many of their coordinates.
void keep_landmarks(FormSample& sample, std::span<const int> places, int dimensions) {
  const Forms forms = forms_of(sample);
  if (std::ssize(places) == forms.landmarks && dimensions == forms.dimensions && std::ranges::is_sorted(places)) return;
  Array<double> kept(forms.count() * places.size() * dimensions);
  double* next = kept.data();
  for (Index form = 0; form < forms.count(); ++form) {
    for (const Index place : places)
      next = std::copy_n(&forms.form(form).coordinates[place * forms.dimensions], dimensions, next);
  }
  std::vector<std::string> labels(places.size());
  std::ranges::transform(places, labels.begin(), [&](int place) { return sample.labels[place]; });
  sample.coordinates = std::move(kept);
  sample.labels = std::move(labels);
  sample.dimensions = dimensions;
}

bool has_no_depth(const FormSample& sample) {
  const Index columns = forms_of(sample).columns();
  for (Index z = 2; sample.dimensions == 3 && z < std::ssize(sample.coordinates); z += 3) {
    if (sample.coordinates[z] != sample.coordinates[z / columns * columns + 2]) return false;
  }
  return true;
}

/// Procrustes and EDMA take flat forms in 3D as they are. A spline or an element cannot.
int shared_dimensions(SamplePair& pair, CompareMethod method) {
  const int a = pair.a.dimensions, b = pair.b.dimensions;
  if (a == b && (a == 2 || method == CompareMethod::procrustes || method == CompareMethod::edma)) return a;
  if (has_no_depth(pair.a) && has_no_depth(pair.b)) {
    pair.notes.emplace_back("z is the same at every landmark, so the forms were compared in 2D");
    return 2;
  }
  if (a != b) throw InputError(fmt::format("A is in {}D, but B is in {}D", a, b));
  return 3;
}

void match_landmarks_of(SamplePair& pair, int dimensions) {
  std::vector<int> in_a, in_b;
  if (pair.a.is_labelled && pair.b.is_labelled) {
    const io::LabelPlaces places_in_a(pair.a.labels), places_in_b(pair.b.labels);
    for (int place = 0; place < std::ssize(pair.a.labels); ++place) {
      const int found = places_in_b.find(pair.a.labels[place]);
      if (found >= 0 && places_in_a.find(pair.b.labels[found]) == place) in_a.push_back(place), in_b.push_back(found);
    }
  }
  const std::size_t count_a = pair.a.labels.size(), count_b = pair.b.labels.size();
  if (in_a.empty()) {
    if (count_a != count_b)
      throw InputError(
          fmt::format("A has {} landmarks and B has {}, with no label in common to match them by", count_a, count_b));
    if (pair.a.is_labelled && pair.b.is_labelled)
      pair.notes.emplace_back("A and B share no label, so their landmarks were matched by order");
    if (!pair.a.is_labelled) pair.a.labels = pair.b.labels;
    in_a.resize(count_a);
    std::ranges::iota(in_a, 0);
    in_b = in_a;
  } else if (in_a.size() < std::max(count_a, count_b)) {
    const std::string shared =
        fmt::format("A has {} landmarks and B has {}, and they share {} by label", count_a, count_b, in_a.size());
    if (in_a.size() < 3) throw InputError(shared + "; that is too few");
    pair.notes.push_back(shared + "; only those were compared");
  }
  keep_landmarks(pair.a, in_a, dimensions);
  keep_landmarks(pair.b, in_b, dimensions);
}

/// They would shrink the mean towards a plane. EDMA's distances have no hand, so there they are turned back and kept.
void settle_mirrored_forms(const Executor& executor, FormSample& sample, const FormSample& other,
                           CompareMethod method) {
  const Forms forms = forms_of(sample);
  if (forms.landmarks <= forms.dimensions) return;
  const std::vector<bool> is_mirrored = find_mirrored_forms(executor, forms, forms_of(other).form(0).coordinates);
  const auto count = std::ranges::count(is_mirrored, true);
  if (count == 0) return;
  const bool keeps_them = method == CompareMethod::edma;
  for (Index form = 0; form < forms.count(); ++form) {
    if (!is_mirrored[form]) continue;
    if (keeps_them) {
      mirror_form(std::span(sample.coordinates).subspan(form * forms.columns(), forms.columns()), forms.dimensions);
    } else {
      sample.rejected.push_back({sample.ids[form], sample.files[sample.origins[form].file], sample.origins[form].line,
                                 "it is a mirror image of the rest; an axis, or right and left, may be reversed"});
    }
  }
  if (keeps_them) {
    sample.notes.push_back(
        fmt::format("{} of the forms are mirror images of the rest, and were turned back for the mean form", count));
  } else {
    io::drop_rows(is_mirrored, sample.coordinates, sample.ids, sample.origins, sample.fields);
  }
}

}  // namespace

Forms forms_of(const FormSample& sample) {
  return {sample.coordinates, static_cast<int>(sample.labels.size()), sample.dimensions};
}

SamplePair read_sample_pair(const Executor& executor, const FolderJob& job, const std::filesystem::path& b,
                            const CompareSettings& settings) {
  SamplePair pair{read_forms(executor, job.population, job.reading, settings.a),
                  read_forms(executor, b, job.reading, settings.b)};
  const CompareMethod method = settings.options.method;
  match_landmarks_of(pair, shared_dimensions(pair, method));
  settle_mirrored_forms(executor, pair.a, pair.b, method);
  settle_mirrored_forms(executor, pair.b, pair.a, method);
  for (const std::string& note : pair.a.notes) pair.notes.push_back("in A, " + note);
  for (const std::string& note : pair.b.notes) pair.notes.push_back("in B, " + note);
  pair.rejected = std::move(pair.a.rejected);
  // A and B may be one file.
  std::set<std::pair<std::string, Index>> listed;
  for (const Rejection& rejection : pair.rejected) listed.emplace(rejection.file, rejection.line);
  for (Rejection& rejection : pair.b.rejected) {
    if (!listed.contains({rejection.file, rejection.line})) pair.rejected.push_back(std::move(rejection));
  }
  return pair;
}

}  // namespace facewright::jobs
