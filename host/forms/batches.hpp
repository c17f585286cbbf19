// Forms on the host, as tasks take them. The CPU works on them where they lie.
#pragma once

#include <functional>
#include <string_view>

#include "facewright/buffer.hpp"
#include "facewright/forms.hpp"
#include "kernels/core/tasks.hpp"

namespace facewright {

/// Throws OptionError unless there is a whole number of forms, with no more landmarks than this.
void require_forms(const Forms& forms, int most_landmarks);
/// Also that there is just one, and that its coordinates are sound.
void require_one_form(std::string_view what, const Forms& form, int most_landmarks);
/// Throws InputError for the first coordinate that is not finite or is too large.
void require_sound_coordinates(const Forms& forms);
/// The same, but only once a result shows the need: a pass over the forms costs as much as the work on them.
void require_finite_results(const Forms& forms, std::span<const double> results);

/// With z = 0 in 2D.
std::vector<Point> landmarks_of(std::span<const double> coordinates, int dimensions);

class FormBatches {
 public:
  /// A form takes about `work` operations, and `values` numbers of the executor's memory besides its own.
  FormBatches(const Executor& executor, const Forms& forms, Index work, Index values);

  /// Calls body(batch, the place of its first form), with a report of progress before each.
  void for_each(std::string_view stage, const std::function<void(const kernels::FormRows&, Index)>& body) const;

 private:
  const Executor& executor_;
  Forms forms_;
  Index step_;
  Buffer<double> resident_;  ///< On a GPU, if they all fit
};

/// Where a task puts numbers that are wanted on the host.
class HostResult {
 public:
  HostResult(const Executor& executor, double* host, Index size);

  double* data() { return staged_.empty() ? host_ : staged_.data(); }
  void fetch() const;

 private:
  const Executor& executor_;
  double* host_;
  Buffer<double> staged_;
};

}  // namespace facewright
