#include "host/jobs/saved_model.hpp"

#include <fmt/core.h>

#include <algorithm>

#include "facewright/error.hpp"
#include "host/io/npz.hpp"
#include "host/model/deviations.hpp"

namespace facewright {
namespace jobs {
namespace {

void require_sound(bool holds, std::string_view what) {
  if (!holds) throw InputError(fmt::format("its {} cannot be right", what));
}

bool are_moderate(std::span<const double> values) {
  return std::ranges::all_of(values, [](double value) { return std::abs(value) < 1e30; });
}

template <class Points>
Points read_points(io::NpzReader& npz, const std::string& name, Index count) {
  auto points = npz.read<double, Points>(name, {count, 3});
  require_sound(are_moderate({model::coordinates(points.data()), 3 * points.size()}), name);
  return points;
}

template <class Numbers = std::vector<double>>
Numbers read_numbers(io::NpzReader& npz, const std::string& name, const io::Shape& shape) {
  auto numbers = npz.read<double, Numbers>(name, shape);
  require_sound(are_moderate(numbers), name);
  return numbers;
}

ShapeModel read_arrays(io::NpzReader& npz) {
  ShapeModel model;
  Reference& reference = model.reference;
  model.mean = read_points<Array<Point>>(npz, "mean", -1);
  model.variances = read_numbers(npz, "variances", {-1});
  model.faces = npz.read_texts("faces");
  const Index vertices = std::ssize(model.mean), modes = std::ssize(model.variances), faces = std::ssize(model.faces);
  model.modes = {modes, 3 * vertices, read_numbers<Array<double>>(npz, "modes", {modes, vertices, 3})};
  model.scores = {faces, modes, read_numbers<Array<double>>(npz, "scores", {faces, modes})};
  model.total_variance = read_numbers(npz, "total_variance", {})[0];
  model.usual = {read_numbers(npz, "usual_distance", {})[0], read_numbers(npz, "usual_landmark_shift", {})[0]};
  reference.uses_nasion = npz.read<std::uint8_t, std::vector<std::uint8_t>>("uses_nasion", {})[0] != 0;
  reference.base = {read_points<Array<Point>>(npz, "base", vertices),
                    npz.read<std::int32_t, Array<Triangle>>("triangles", {-1, 3})};
  std::ranges::copy(read_points<std::vector<Point>>(npz, "landmarks", landmark::count), reference.landmarks.begin());
  reference.areas = read_numbers(npz, "areas", {vertices});
  reference.central = npz.read<std::uint8_t, std::vector<std::uint8_t>>("central", {vertices});
  reference.trim_distance = read_numbers(npz, "trim_distance", {})[0];
  for (std::string& face : npz.read_texts("base_face")) reference.base_face = std::move(face);

  validate(reference.base);
  require_sound(!reference.base.triangles.empty() && std::ranges::contains(reference.central, 1), "mesh");
  require_sound(modes > 0 && faces > 1 && std::ranges::min(model.variances) > 0 && model.total_variance > 0,
                "variances");
  return model;
}

}  // namespace

std::filesystem::path model_file(const std::filesystem::path& path) {
  std::error_code error;
  return std::filesystem::is_directory(path, error) ? path / model_file_name : path;
}

void write_model(io::OutputFile file, const ShapeModel& model) {
  const Reference& reference = model.reference;
  const Index vertices = std::ssize(model.mean), modes = model.modes.rows;
  io::NpzWriter npz(std::move(file));
  npz.add<std::int32_t>("format_version", {}, std::array{model_format_version});
  npz.add<double>("mean", {vertices, 3}, model.mean);
  npz.add<std::int32_t>("triangles", {std::ssize(reference.base.triangles), 3}, reference.base.triangles);
  npz.add<double>("modes", {modes, vertices, 3}, model.modes.values);
  npz.add<double>("variances", {modes}, model.variances);
  npz.add<double>("total_variance", {}, std::array{model.total_variance});
  npz.add_texts("faces", model.faces);
  npz.add<double>("scores", {model.scores.rows, modes}, model.scores.values);
  npz.add<double>("landmarks", {landmark::count, 3}, reference.landmarks);
  npz.add<double>("base", {vertices, 3}, reference.base.vertices);
  npz.add_texts("base_face", {&reference.base_face, 1});
  npz.add<double>("areas", {vertices}, reference.areas);
  npz.add<std::uint8_t>("central", {vertices}, reference.central);
  npz.add<double>("trim_distance", {}, std::array{reference.trim_distance});
  npz.add<double>("usual_distance", {}, std::array{model.usual.rms_distance});
  npz.add<double>("usual_landmark_shift", {}, std::array{model.usual.landmark_shift});
  npz.add<std::uint8_t>("uses_nasion", {}, std::array{reference.uses_nasion});
  npz.close();
}

}  // namespace jobs

ShapeModel read_model(const std::filesystem::path& path) {
  const io::InputFile file(jobs::model_file(path));
  int format = 0;
  try {
    io::NpzReader npz(file);
    format = npz.read<std::int32_t, std::vector<std::int32_t>>("format_version", {})[0];
    if (format <= model_format_version) {
      jobs::require_sound(format > 0, "format_version");
      return jobs::read_arrays(npz);
    }
  } catch (const InputError& error) {
    io::refuse_file(file, fmt::format("the model is damaged, or is not one of Facewright's: {}", error.what()));
  }
  io::refuse_file(file, fmt::format("the model has format {}, from a newer Facewright; this one reads up to format {}",
                                    format, model_format_version));
}

}  // namespace facewright
