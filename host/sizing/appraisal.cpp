#include "host/sizing/appraisal.hpp"

#include <algorithm>

#include "host/sizing/notes.hpp"
#include "host/sizing/tallies.hpp"

namespace facewright {

void learn_from_fit_tests(Cohort& cohort, View<const double> features, Sizing& sizing) {
  if (cohort.survey.fit_tests.empty()) return;
  const Choices choices =
      download(cohort.executor, choose_sizes(cohort.executor, sizing, cohort.curves.source(), features));
  std::vector<FitTest> tests;
  for (const Index row : cohort.kept_rows()) {
    if (const std::optional<bool> passed = cohort.survey.fit_tests[cohort.order[row]])
      tests.push_back({choices[row].mismatch, *passed});
  }
  sizing.fit_tests = estimate_tolerance(tests);
  if (!sizing.fit_tests->tolerance || sizing.options.tolerance) return;
  sizing.limits.tolerance = *sizing.fit_tests->tolerance;
  sizing.limits.basis = ToleranceBasis::fit_tests;
}

void appraise(Cohort& cohort, View<const double> features, const Choices& held_out, Sizing& sizing) {
  const Buffer<kernels::Choice> choices = choose_sizes(cohort.executor, sizing, cohort.curves.source(), features);
  const Choices on_host = download(cohort.executor, choices);
  issue_sizes(cohort, features, choices, on_host, sizing);
  tally_groups(cohort, on_host, held_out, sizing);
  sizing.rejected = std::move(cohort.rejected);
  std::ranges::stable_sort(sizing.rejected, {}, &Rejection::face);
  add_notes(cohort, sizing);
}

}  // namespace facewright
