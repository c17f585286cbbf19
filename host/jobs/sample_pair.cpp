#include "host/jobs/sample_pair.hpp"

#include <fmt/core.h>

#include <algorithm>
#include <numeric>
#include <set>
#include <unordered_map>

#include "facewright/error.hpp"
#include "host/io/text.hpp"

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
    std::unordered_map<std::string, int> places;
    for (int place = 0; const std::string& label : pair.b.labels) places.emplace(io::lower_case(label), place++);
    for (int place = 0; place < std::ssize(pair.a.labels); ++place) {
      const auto found = places.find(io::lower_case(pair.a.labels[place]));
      if (found != places.end()) in_a.push_back(place), in_b.push_back(found->second);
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

}  // namespace

Forms forms_of(const FormSample& sample) {
  return {sample.coordinates, static_cast<int>(sample.labels.size()), sample.dimensions};
}

SamplePair read_sample_pair(const Executor& executor, const FolderJob& job, const std::filesystem::path& b,
                            const CompareSettings& settings) {
  SamplePair pair{read_forms(executor, job.population, job.reading, settings.a),
                  read_forms(executor, b, job.reading, settings.b)};
  for (const std::string& note : pair.a.notes) pair.notes.push_back("in A, " + note);
  for (const std::string& note : pair.b.notes) pair.notes.push_back("in B, " + note);
  pair.rejected = std::move(pair.a.rejected);
  // A and B may be one file.
  std::set<std::pair<std::string, Index>> listed;
  for (const Rejection& rejection : pair.rejected) listed.emplace(rejection.file, rejection.line);
  for (Rejection& rejection : pair.b.rejected) {
    if (!listed.contains({rejection.file, rejection.line})) pair.rejected.push_back(std::move(rejection));
  }
  match_landmarks_of(pair, shared_dimensions(pair, settings.options.method));
  return pair;
}

}  // namespace facewright::jobs
