#include "host/jobs/skin_gaps.hpp"

#include <algorithm>

#include "facewright/error.hpp"

namespace facewright::jobs {

std::vector<SkinGap> measure_skin_gaps(const FolderJob& job, const Workload& work, const Sizing& sizing) {
  const kernels::Workers& workers = work.executor.workers();
  const Executor one_thread = work.executor.one_thread();
  const io::ScanFolder folder = io::list_scans(workers, job.population, job.sealing.template_line);
  const auto measure = [&](const SizedFace& sized) {
    const Face& face = work.population.faces[sized.face];
    try {
      const auto files = std::ranges::lower_bound(folder.scans, face.id, {}, &io::ScanFiles::id);
      if (files == folder.scans.end() || files->id != face.id) throw InputError("it has gone");
      const io::Scan scan = io::read_scan(one_thread, *files, job.reading);
      const auto seal = work.population.seal(face), delineators = work.population.delineators(face);
      return skin_gap(one_thread, scan.file.mesh, scan.landmarks,
                      {{seal.begin(), seal.end()}, {delineators.begin(), delineators.end()}},
                      sizing.sizes[sized.size].prototype, sizing.options.preparation);
    } catch (const InputError& error) {
      throw InputError(describe({face.id, work.population.files[face.file], 0,
                                 std::string("the scan changed during the run: ") + error.what()}));
    }
  };

  std::vector<SkinGap> gaps(sizing.faces.size());
  const Index count = std::ssize(gaps), batch = batch_scans_per_thread * workers.threads();
  for (Index first = 0; first < count; first += batch) {
    work.executor.report({"seating masks", first, count});
    workers.for_each(std::min(batch, count - first),
                     [&](Index i) { gaps[first + i] = measure(sizing.faces[first + i]); });
  }
  return gaps;
}

}  // namespace facewright::jobs
