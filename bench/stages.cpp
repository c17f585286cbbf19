// facewright-bench: each stage on simulated faces and every core, beside the plain LAPACK loops.
#include <benchmark/benchmark.h>
#include <unistd.h>

#include <filesystem>
#include <map>
#include <thread>

#include "bench/native/lapack_loops.hpp"
#include "facewright/facewright.hpp"

namespace facewright::bench {
namespace {

// ---- Inputs, made once -----------------------------------------------------------------------------------------

constexpr Index batch_faces = 512;
constexpr Index population_faces = 10'000;
constexpr int components = 5;

const Executor& cpu() {
  static const Executor executor({.device = Device::cpu});
  return executor;
}

const Population& population() {
  static const Population faces = synthesise_population(cpu(), {.count = population_faces});
  return faces;
}

template <class T>
View<T> view_of(std::vector<T>& values) {
  return {values.data(), std::ssize(values)};
}

/// Prepared faces of n points each.
struct Batch {
  explicit Batch(int points) : n(points) {
    for (const Face& face : std::span(population().faces).first(batch_faces)) {
      const Inspection prepared =
          inspect_face(cpu(), population(), {.face = face.id, .preparation = {.points = n - standard_delineators}});
      for (const auto* part : {&prepared.sparsed.seal, &prepared.sparsed.delineators}) {
        for (const auto& [x, y, z] : *part) coordinates.insert(coordinates.end(), {x, y, z});
      }
      sills.push_back(prepared.measures.sill);
    }
  }

  PointSets sets() { return {.coordinates = view_of(coordinates), .count = batch_faces, .capacity = n}; }
  EnergyModel model() { return {view_of(sills), {26, 19}}; }

  int n;
  std::vector<double> coordinates, sills;
  std::vector<Status> statuses = std::vector<Status>(batch_faces);
};

Batch& batch_for(const benchmark::State& state) {
  static std::map<int, Batch> batches;
  const int n = static_cast<int>(state.range(0));
  return batches.try_emplace(n, n).first->second;
}

const Matrix& energy_table() {
  static const Matrix table = size_population(cpu(), population(), {.keep_energy = true}).energy;
  return table;
}

Klt energy_klt() {
  const Matrix& table = energy_table();
  return klt(cpu(), {table.values.data(), std::ssize(table.values)}, table.columns, components);
}

const Lapack& lapack() {
  static const Lapack library;
  return library;
}

LoopOptions loop_options() { return {.threads = static_cast<int>(std::thread::hardware_concurrency())}; }

// ---- Stages ----------------------------------------------------------------------------------------------------

enum class By { facewright, lapack };

template <class Stage>
void time_faces(benchmark::State& state, Index faces, const Stage& stage) {
  stage();  // Touches the outputs' pages
  while (state.KeepRunning()) stage();
  state.counters["faces"] = {static_cast<double>(faces), benchmark::Counter::kIsIterationInvariantRate};
}

void label(benchmark::State& state, By by) {
  state.SetLabel(by == By::facewright ? cpu().description() : lapack().description());
}

void energy(benchmark::State& state, By by) {
  Batch& batch = batch_for(state);
  std::vector<double> packed(batch_faces * packed_size(batch.n));
  label(state, by);
  time_faces(state, batch_faces, [&] {
    if (by == By::facewright) {
      energy_matrices(cpu(), batch.sets(), batch.model(), view_of(packed), view_of(batch.statuses));
    } else {
      loop_energy_matrices(lapack(), loop_options(), batch.sets(), batch.model(), packed.data());
    }
  });
}

void spectra(benchmark::State& state, By by, bool with_vectors) {
  Batch& batch = batch_for(state);
  std::vector<double> values(batch_faces * (batch.n - 3)), vectors(with_vectors ? values.size() * batch.n : 0);
  label(state, by);
  time_faces(state, batch_faces, [&] {
    if (by == By::facewright) {
      energy_spectra(cpu(), batch.sets(), batch.model(), view_of(values), view_of(vectors), view_of(batch.statuses));
    } else {
      loop_energy_spectra(lapack(), loop_options(), batch.sets(), batch.model(), values.data(),
                          with_vectors ? vectors.data() : nullptr);
    }
  });
}

void eigenvalues(benchmark::State& state, By by) { spectra(state, by, false); }
void eigenvectors(benchmark::State& state, By by) { spectra(state, by, true); }

void structure(benchmark::State& state) {
  Batch& batch = batch_for(state);
  std::vector<Structure> structures(batch_faces);
  time_faces(state, batch_faces, [&] { analyse_structure(cpu(), batch.sets(), view_of(structures)); });
}

void klt_of_energy(benchmark::State& state) { time_faces(state, population_faces, energy_klt); }

void clustering(benchmark::State& state, bool accelerate) {
  const Klt features = energy_klt();
  time_faces(state, population_faces,
             [&] { fuzzy_c_means(cpu(), features.scores, components, {.accelerate = accelerate}); });
}

void reading(benchmark::State& state) {
  const auto file = std::filesystem::temp_directory_path() / ("facewright-bench-" + std::to_string(getpid()) + ".csv");
  write_population(cpu(), population(), file);
  time_faces(state, population_faces, [&] { read_population(cpu(), file); });
  state.SetBytesProcessed(state.iterations() * static_cast<Index>(std::filesystem::file_size(file)));
  std::filesystem::remove(file);
}

void sizing(benchmark::State& state) {
  const Population faces = synthesise_population(cpu(), {.count = state.range(0)});
  time_faces(state, state.range(0), [&] { size_population(cpu(), faces); });
}

void plug(benchmark::State& state) {
  const SealArea area = inspect_face(cpu(), population()).oriented;
  const Executor one_thread({.device = Device::cpu, .threads = 1});
  time_faces(state, 1, [&] { make_plug(one_thread, area); });
}

// ---- The list --------------------------------------------------------------------------------------------------

void on_the_clock(benchmark::internal::Benchmark* stage) { stage->UseRealTime()->Unit(benchmark::kMillisecond); }
void by_points(benchmark::internal::Benchmark* stage) { stage->Apply(on_the_clock)->ArgName("n")->Arg(53)->Arg(141); }

BENCHMARK_CAPTURE(energy, facewright, By::facewright)->Apply(by_points);
BENCHMARK_CAPTURE(energy, lapack, By::lapack)->Apply(by_points);
BENCHMARK_CAPTURE(eigenvalues, facewright, By::facewright)->Apply(by_points);
BENCHMARK_CAPTURE(eigenvalues, lapack, By::lapack)->Apply(by_points);
BENCHMARK_CAPTURE(eigenvectors, facewright, By::facewright)->Apply(by_points);
BENCHMARK_CAPTURE(eigenvectors, lapack, By::lapack)->Apply(by_points);
BENCHMARK(structure)->Apply(by_points);
BENCHMARK(klt_of_energy)->Apply(on_the_clock);
BENCHMARK_CAPTURE(clustering, plain, false)->Apply(on_the_clock);
BENCHMARK_CAPTURE(clustering, accelerated, true)->Apply(on_the_clock);
BENCHMARK(reading)->Apply(on_the_clock);
BENCHMARK(sizing)->Apply(on_the_clock)->ArgName("faces")->Arg(99)->Arg(population_faces);
BENCHMARK(plug)->Apply(on_the_clock);

}  // namespace
}  // namespace facewright::bench
