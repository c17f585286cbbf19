// The reports of model, project, predict and growth.
#pragma once

#include "facewright/model_jobs.hpp"
#include "host/report/face_pictures.hpp"
#include "host/report/plot.hpp"
#include "host/report/run_facts.hpp"

namespace facewright::report {

/// `aged` has the scores of those whose ages are known, if any are.
std::string model_page(const kernels::Workers& workers, const Modelling& modelling, const GrowthSample& aged,
                       const RunFacts& run);

std::string projection_page(const ShapeModel& model, const Projection& projection, const RunFacts& run);

/// One of the first people of a prediction, on the model's axes.
struct PredictedSitter {
  Sitter scanned, differences;
  std::vector<Sitter> aged;
};

/// Differences are coloured on this one scale, in mm, so that any two meshes can be compared.
inline constexpr ColourScale difference_scale{Ramp::diverging, {-10, 10}};

std::string prediction_page(const kernels::Workers& workers, const ShapeModel& model, const PredictOutcome& outcome,
                            std::span<const PredictedSitter> sitters, const RunFacts& run);

/// `model` is null for a table.
std::string growth_page(const kernels::Workers& workers, const GrowthOutcome& outcome, const ShapeModel* model,
                        const RunFacts& run);

/// A dot for each person, or for an even spread of very many, in the colour of their group.
void add_people(Plot& plot, const GrowthSample& sample, const std::function<Xy(Index person)>& place);
Html group_legend(const GrowthSample& sample);

}  // namespace facewright::report
