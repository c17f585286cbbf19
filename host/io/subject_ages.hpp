// The ages and groups of some faces, from a table of subjects.
#pragma once

#include "host/io/number_table.hpp"

namespace facewright::io {

/// A column of ages, in the faces' order. Those with none are set aside, and those that the table excludes are left
/// out. Throws InputError as read_survey does, and if an age looks like a code that `options` does not name.
NumberTable read_subject_ages(const Executor& executor, const std::filesystem::path& file,
                              std::span<const std::string> faces, const std::string& age, const LabelColumn& label,
                              const ReadOptions& options);

}  // namespace facewright::io
