// The public API, the LAPACK loops and the CPU's peaks, as bench/compare calls them. Each call waits for its work.
#include <chrono>
#include <memory>

#include "bench/native/calls.hpp"
#include "bench/native/cpu_peak.hpp"
#include "bench/native/lapack_loops.hpp"
#include "facewright/facewright.hpp"

namespace facewright::bench {

NLOHMANN_JSON_SERIALIZE_ENUM(EigenDriver, {{EigenDriver::syev, "syev"},
                                           {EigenDriver::syev_unblocked, "syev unblocked"},
                                           {EigenDriver::syevd, "syevd"},
                                           {EigenDriver::syevr, "syevr"}})

namespace {

// ---- Objects that Python holds ---------------------------------------------------------------------------------

/// Keeps the object until Python calls "release" with the handle.
template <class T>
Json hold(T object) {
  return address_of(new std::shared_ptr<void>(std::make_shared<T>(std::move(object))));
}

template <class T>
T& held(const Json& request, const char* key) {
  return *static_cast<T*>(pointer<std::shared_ptr<void>>(request, key)->get());
}

Json release(const Json& request) {
  delete pointer<std::shared_ptr<void>>(request, "handle");
  return {};
}

// ---- Arguments -------------------------------------------------------------------------------------------------

const Executor& executor_of(const Json& request) { return held<Executor>(request, "executor"); }

/// An array crosses as its address and its number of elements, or as null.
template <class T>
View<T> view(const Json& request, const char* key) {
  const Json& array = request.at(key);
  return array.is_null() ? View<T>() : View<T>(pointer<T>(array, "address"), array.at("size"));
}

PointSets sets_of(const Json& request) {
  return {.coordinates = view<const double>(request, "points"),
          .count = request.at("count"),
          .capacity = request.at("capacity"),
          .sizes = view<const int>(request, "sizes")};
}

Ranges ranges_of(const Json& request) { return {request.at("ranges").at(0), request.at("ranges").at(1)}; }

EnergyModel model_of(const Json& request) { return {view<const double>(request, "sills"), ranges_of(request)}; }

InstructionSet instructions_of(const Json& request) {
  for (const InstructionSet instructions : supported_instruction_sets()) {
    if (name(instructions) == request.at("instructions").get<std::string>()) return instructions;
  }
  throw OptionError("this CPU cannot run " + request.at("instructions").dump());
}

LoopOptions loop_options_of(const Json& request) {
  return {.threads = request.at("threads"),
          .triangle = request.at("triangle").get<std::string>().at(0),
          .driver = request.value("driver", EigenDriver::syevd)};
}

Json finished(const Json& request, Json result = {}) {
  executor_of(request).synchronise();
  return result;
}

// ---- Devices and memory ----------------------------------------------------------------------------------------

Json instruction_sets(const Json& /*request*/) {
  Json names = Json::array();
  for (const InstructionSet instructions : supported_instruction_sets()) names.push_back(name(instructions));
  return names;
}

Json open_executor(const Json& request) {
  const Executor executor({.device = request.at("cuda") ? Device::cuda : Device::cpu,
                           .threads = request.at("threads"),
                           .instructions = instructions_of(request)});
  return {{"handle", hold(executor)}, {"description", executor.description()}};
}

Json hold_buffer(const Json& request, Buffer<std::byte> buffer) {
  const std::uintptr_t address = address_of(buffer.data());
  return finished(request, {{"handle", hold(std::move(buffer))}, {"address", address}});
}

Json allocate_bytes(const Json& request) {
  return hold_buffer(request, {executor_of(request), request.at("bytes").get<Index>()});
}

Json upload_bytes(const Json& request) {
  const std::span host(pointer<const std::byte>(request, "host"), request.at("bytes").get<std::size_t>());
  return hold_buffer(request, upload(executor_of(request), host));
}

Json download_bytes(const Json& request) {
  const View<const std::byte> source(pointer<const std::byte>(request, "source"), request.at("bytes"));
  download(executor_of(request), source, pointer<std::byte>(request, "host"));
  return {};
}

// ---- Stages ----------------------------------------------------------------------------------------------------

Json energy(const Json& request) {
  energy_matrices(executor_of(request), sets_of(request), model_of(request), view<double>(request, "packed"),
                  view<Status>(request, "statuses"));
  return finished(request);
}

Json spectra(const Json& request) {
  energy_spectra(executor_of(request), sets_of(request), model_of(request), view<double>(request, "values"),
                 view<double>(request, "vectors"), view<Status>(request, "statuses"));
  return finished(request);
}

std::vector<DenseSet> dense_sets_of(const Json& request) {
  std::vector<DenseSet> sets;
  for (const Json& set : request.at("sets")) {
    const auto points = view<const Point>(set, "points");
    sets.push_back({{points.data(), static_cast<std::size_t>(points.size() / 3)}, set.at("sill")});
  }
  return sets;
}

/// The leading eigenvalues, and then the global ones.
Json values_of(Modes modes) {
  if (modes.status != Status::ok) throw Error(std::string(describe(modes.status)));
  std::ranges::copy(modes.global.values, std::back_inserter(modes.leading.values));
  return modes.leading.values;
}

Json ends_of_spectra(const Json& request) {
  const ModeOptions options{request.at("leading"), request.at("most_global")};
  Json values = Json::array();
  for (const Modes& modes : bending_modes(executor_of(request), dense_sets_of(request), ranges_of(request), options)) {
    values.push_back(values_of(modes));
  }
  return values;
}

Json one_whole_spectrum(const Json& request) {
  return Json::array(
      {values_of(whole_spectrum(executor_of(request), dense_sets_of(request).at(0), ranges_of(request)))});
}

Json structure(const Json& request) {
  analyse_structure(executor_of(request), sets_of(request), view<Structure>(request, "structures"),
                    {.variograms = view<VariogramBin>(request, "variograms")});
  return finished(request);
}

std::span<const Point> points_of(const Json& request, const char* key) {
  const View<const double> numbers = view<const double>(request, key);
  return {reinterpret_cast<const Point*>(numbers.data()), static_cast<std::size_t>(numbers.size() / 3)};
}

Json semivariances(const Json& request) {
  const VariogramOptions options{request.at("cutoff").get<double>(), request.at("lags")};
  const auto found = experimental_variograms(executor_of(request), points_of(request, "points"), options);
  Json values = Json::array();
  for (const Lag& lag : found[0].lags) values.push_back(lag.semivariance);
  return values;
}

/// From points on the host to estimates, and then variances, on the host.
Json krige(const Json& request) {
  const VariogramModel model{request.at("shape"), request.at("nugget"), request.at("sill"), ranges_of(request)};
  const Kriging kriging(executor_of(request), points_of(request, "points"), model,
                        {.neighbours = request.at("neighbours").get<int>()});
  const Predictions found = kriging.predict(points_of(request, "places"));
  std::ranges::copy(found.variances, std::ranges::copy(found.estimates, view<double>(request, "results").data()).out);
  return {};
}

/// From forms on the host to new results on the host. Returns the seconds, which leave out the copy to Python.
Json analyse_forms(const Json& request) {
  const View<const double> all = view<const double>(request, "forms");
  const Forms forms{std::span(all.data(), all.size()), request.at("landmarks"), request.at("dimensions")};
  const Executor& executor = executor_of(request);
  const auto start = std::chrono::steady_clock::now();
  const auto finish = [&](std::span<const double> first, std::span<const double> second) {
    const double seconds = std::chrono::duration<double>(std::chrono::steady_clock::now() - start).count();
    std::ranges::copy(second, std::ranges::copy(first, view<double>(request, "results").data()).out);
    return seconds;
  };
  if (request.at("method") == "edma") {
    const MeanFormMatrix found = mean_form_matrix(executor, forms);
    return finish(found.means, found.deviations);
  }
  const Superimposition found = request.at("method") == "ordinary"
                                    ? procrustes(executor, forms, forms.form(0).coordinates)
                                    : Superimposition(generalised_procrustes(executor, forms));
  return finish(found.distances, std::span(found.aligned).last(forms.columns()));
}

Json components(const Json& request) {
  const Executor& executor = executor_of(request);
  const Klt found = klt(executor, view<const double>(request, "table"), request.at("columns"), request.at("count"));
  download(executor, found.scores.view(), view<double>(request, "scores").data());
  return {};
}

Json cluster(const Json& request) {
  const auto table = view<const double>(request, "table");
  const FuzzyOptions options{.clusters = request.at("clusters"),
                             .fuzziness = 2,
                             .restarts = request.at("restarts"),
                             .tolerance = request.at("tolerance"),
                             .search_rows = table.size(),
                             .accelerate = request.at("accelerate")};
  const FuzzyReport report = fuzzy_c_means(executor_of(request), table, request.at("dimensions"), options).report;
  return finished(request, {{"objective", report.objective}, {"steps", report.search_steps}});
}

// ---- Populations -----------------------------------------------------------------------------------------------

Json synthesise(const Json& request) {
  return hold(synthesise_population(executor_of(request), {.count = request.at("count")}));
}

Json read_file(const Json& request) {
  return hold(read_population(executor_of(request), request.at("file").get<std::string>()));
}

Json write_file(const Json& request) {
  write_population(executor_of(request), held<Population>(request, "population"),
                   request.at("file").get<std::string>());
  return {};
}

Json sum_of_squares(const Json& request) {
  const auto& population = held<Population>(request, "population");
  double sum = 0;
  for (const Face& face : population.faces) {
    for (const PointRange range : {face.seal, face.delineators}) {
      for (const auto& [x, y, z] : population.within(range)) sum += x * x + y * y + z * z;
    }
  }
  return sum;
}

Json size_faces(const Json& request) {
  const auto start = std::chrono::steady_clock::now();
  const Sizing sizing = size_population(executor_of(request), held<Population>(request, "population"));
  const std::chrono::duration<double> elapsed = std::chrono::steady_clock::now() - start;

  Json stages = Json::array(), tariffs = Json::array();
  for (const StageTime& time : sizing.times) stages.push_back({time.stage, time.seconds});
  for (const Size& size : sizing.sizes) tariffs.push_back(size.tariff_percent);
  double mismatch = 0;
  for (const SizedFace& face : sizing.faces) mismatch += face.mismatch / static_cast<double>(sizing.faces.size());
  return {{"seconds", elapsed.count()}, {"stages", stages}, {"tariffs", tariffs}, {"mismatch", mismatch}};
}

// ---- Meshes ----------------------------------------------------------------------------------------------------

/// The elements of a flat array on the host, taken three at a time.
template <class Triple>
std::span<const Triple> triples(const Json& request, const char* key) {
  const auto flat = view<const Triple>(request, key);
  return {flat.data(), static_cast<std::size_t>(flat.size() / 3)};
}

Json make_mesh(const Json& request) {
  const auto vertices = triples<Point>(request, "vertices");
  const auto triangles = triples<Triangle>(request, "triangles");
  return hold(Mesh{{vertices.begin(), vertices.end()}, {triangles.begin(), triangles.end()}});
}

Json read_mesh_file(const Json& request) {
  return hold(read_mesh(executor_of(request), request.at("file").get<std::string>()).mesh);
}

/// How many triangles, and the sum of the squares of their corners; or the same for the points of a cloud.
Json mesh_figures(const Json& request) {
  const auto& [vertices, triangles] = held<Mesh>(request, "mesh");
  double sum = 0;
  const auto add = [&](Point p) { sum += p.x * p.x + p.y * p.y + p.z * p.z; };
  for (const auto [a, b, c] : triangles) add(vertices[a]), add(vertices[b]), add(vertices[c]);
  if (triangles.empty()) std::ranges::for_each(vertices, add);
  return {triangles.empty() ? vertices.size() : triangles.size(), sum};
}

Json closest_points(const Json& request) {
  const Bvh bvh(executor_of(request), held<Mesh>(request, "mesh"));
  std::ranges::transform(bvh.closest_points(triples<Point>(request, "queries")),
                         view<double>(request, "distances").data(), &SurfacePoint::distance);
  return {};
}

// ---- Peers and peaks -------------------------------------------------------------------------------------------

Json open_lapack(const Json& request) {
  const Lapack lapack(request.at("library").get<std::string>());
  return {{"handle", hold(lapack)}, {"description", lapack.description()}};
}

Json lapack_energy(const Json& request) {
  loop_energy_matrices(held<Lapack>(request, "lapack"), loop_options_of(request), sets_of(request), model_of(request),
                       view<double>(request, "packed").data());
  return {};
}

Json lapack_spectra(const Json& request) {
  loop_energy_spectra(held<Lapack>(request, "lapack"), loop_options_of(request), sets_of(request), model_of(request),
                      view<double>(request, "values").data(), view<double>(request, "vectors").data());
  return {};
}

Json arithmetic_peak(const Json& request) {
  return saturate_arithmetic(instructions_of(request), request.at("threads"));
}

Json memory_peak(const Json& request) {
  const auto memory = view<std::byte>(request, "memory");
  return saturate_memory({memory.data(), static_cast<std::size_t>(memory.size())}, request.at("threads"));
}

}  // namespace

extern "C" const char* facewright_bench_call(const char* name, const char* request) {
  static const Calls calls = {
      {"release", release},
      {"instruction_sets", instruction_sets},
      {"open_executor", open_executor},
      {"allocate", allocate_bytes},
      {"upload", upload_bytes},
      {"download", download_bytes},
      {"energy", energy},
      {"spectra", spectra},
      {"bending_modes", ends_of_spectra},
      {"whole_spectrum", one_whole_spectrum},
      {"structure", structure},
      {"klt", components},
      {"forms", analyse_forms},
      {"semivariances", semivariances},
      {"krige", krige},
      {"fuzzy_c_means", cluster},
      {"synthesise", synthesise},
      {"read", read_file},
      {"write", write_file},
      {"sum_of_squares", sum_of_squares},
      {"size", size_faces},
      {"make_mesh", make_mesh},
      {"read_mesh", read_mesh_file},
      {"mesh_figures", mesh_figures},
      {"closest_points", closest_points},
      {"open_lapack", open_lapack},
      {"lapack_energy", lapack_energy},
      {"lapack_spectra", lapack_spectra},
      {"arithmetic_peak", arithmetic_peak},
      {"memory_peak", memory_peak},
  };
  return answer(calls, name, request);
}

}  // namespace facewright::bench
