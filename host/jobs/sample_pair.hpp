// Two samples of forms, with the landmarks that they share.
#pragma once

#include "facewright/form_jobs.hpp"

namespace facewright::jobs {

struct SamplePair {
  FormSample a, b;
  std::vector<std::string> notes;
  std::vector<Rejection> rejected;
};

Forms forms_of(const FormSample& sample);

/// Throws InputError if their landmarks cannot be matched.
SamplePair read_sample_pair(const Executor& executor, const FolderJob& job, const std::filesystem::path& b,
                            const CompareSettings& settings);

}  // namespace facewright::jobs
