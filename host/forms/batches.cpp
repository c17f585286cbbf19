#include "host/forms/batches.hpp"

#include <algorithm>
#include <cmath>
#include <numeric>

#include "kernels/core/require.hpp"
#include "kernels/core/table.hpp"
#include "kernels/core/workers.hpp"

namespace facewright {

using namespace kernels;

void require_forms(const Forms& forms, int most_landmarks) {
  require_between("the number of dimensions", forms.dimensions, 2, 3);
  require_between("the number of landmarks", forms.landmarks, 2, most_landmarks);
  require_size("the forms", std::ssize(forms.coordinates), std::max<Index>(forms.count(), 1) * forms.columns());
}

void require_one_form(std::string_view what, const Forms& form, int most_landmarks) {
  require_size(what, std::ssize(form.coordinates), form.columns());
  require_forms(form, most_landmarks);
  require_sound_coordinates(form);
}

void require_sound_coordinates(const Forms& forms) {
  const auto bad = std::ranges::find_if(forms.coordinates, [](double value) { return !(std::abs(value) <= 1e50); });
  if (bad == forms.coordinates.end()) return;
  const Index place = bad - forms.coordinates.begin();
  throw InputError(fmt::format("form {}, landmark {}: {} is not finite, or is beyond 1e50", place / forms.columns() + 1,
                               place % forms.columns() / forms.dimensions + 1, *bad));
}

void require_finite_results(const Forms& forms, std::span<const double> results) {
  const double total = std::transform_reduce(results.begin(), results.end(), 0.0, std::plus(),
                                             [](double value) { return std::abs(value); });
  if (!(total <= 1e40)) require_sound_coordinates(forms);
}

std::vector<Point> landmarks_of(std::span<const double> coordinates, int dimensions) {
  std::vector<Point> points(coordinates.size() / dimensions);
  for (const double* next = coordinates.data(); Point& point : points) {
    point = {next[0], next[1], dimensions == 3 ? next[2] : 0};
    next += dimensions;
  }
  return points;
}

FormBatches::FormBatches(const Executor& executor, const Forms& forms, Index work, Index values)
    : executor_(executor), forms_(forms) {
  constexpr Index work_between_reports = Index{1} << 27;
  const Index threads = executor.workers().threads();
  const auto affordable =
      static_cast<Index>(executor.working_memory() / 4 / sizeof(double)) / (forms.columns() + values);
  const bool is_gpu = executor.device() == Device::cuda;
  step_ = is_gpu ? affordable : std::min(affordable, threads * std::max(work_between_reports / work, forms_in_a_block));
  // Only whole blocks keep the sums the same whatever the threads and the memory.
  step_ = step_ < forms_in_a_block && is_gpu ? std::max<Index>(step_, 1)
                                             : std::max(step_ - step_ % forms_in_a_block, forms_in_a_block);
  if (is_gpu && Budget(executor).take(forms.count(), forms.columns())) resident_ = upload(executor, forms.coordinates);
}

void FormBatches::for_each(std::string_view stage, const std::function<void(const FormRows&, Index)>& body) const {
  for (Index first = 0; first < forms_.count(); first += step_) {
    executor_.report({stage, first, forms_.count()});
    const Index count = std::min(step_, forms_.count() - first), offset = first * forms_.columns();
    const auto on_host = forms_.coordinates.subspan(offset, count * forms_.columns());
    const double* rows = resident_.empty() ? on_host.data() : resident_.data() + offset;
    Buffer<double> passing;
    if (executor_.device() == Device::cuda && resident_.empty()) {
      passing = upload(executor_, on_host);
      rows = passing.data();
    }
    body({rows, count, forms_.landmarks, forms_.dimensions}, first);
  }
}

HostResult::HostResult(const Executor& executor, double* host, Index size) : executor_(executor), host_(host) {
  if (executor.device() == Device::cuda) staged_ = {executor, size};
}

void HostResult::fetch() const {
  if (!staged_.empty()) download(executor_, staged_.view(), host_);
}

}  // namespace facewright
