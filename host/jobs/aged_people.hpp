// People whose ages and groups are known, from a table or from a model and its subjects.
#pragma once

#include "facewright/model_jobs.hpp"
#include "host/io/number_table.hpp"

namespace facewright::jobs {

struct AgedPeople {
  GrowthSample sample;
  std::vector<std::string> ids;
  std::vector<Rejection> places;  ///< Where each stands, should they be set aside later
  std::vector<Rejection> rejected;
};

/// The groups unless others are named, and the only ones that are kept with a model.
inline constexpr std::array<std::string_view, 2> sex_columns = {"sex", "gender"};

io::LabelColumn group_column(const AgeColumns& columns);

/// Each throws InputError if nobody is left.
AgedPeople people_of_tables(const Executor& executor, std::span<const std::filesystem::path> tables,
                            std::span<const std::string> columns, const AgeColumns& people, const ReadOptions& reading);
AgedPeople people_of_model(const Executor& executor, const ShapeModel& model, const std::filesystem::path& subjects,
                           const AgeColumns& people, const ReadOptions& reading);

/// The given table, or else the one that was kept with a model. Throws OptionError, which names `option`, if neither is
/// there.
std::filesystem::path subjects_of_model(const std::filesystem::path& saved, const std::filesystem::path& given,
                                        std::string_view option);

}  // namespace facewright::jobs
