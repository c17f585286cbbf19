// What the jobs on shape models share: their executor, their tables and the names of their meshes.
#pragma once

#include "facewright/model_jobs.hpp"
#include "host/jobs/json.hpp"

namespace facewright::jobs {

/// Opens the device that suits this many scans. Faces in correspondence are large, so a CPU gets more memory than
/// usual.
Workload model_workload(ExecutorOptions options, Index scans);

/// scores.csv, faces.csv and rejected.csv.
void write_face_tables(const Executor& executor, const io::OutputFolder& folder, std::span<const std::string> faces,
                       const Matrix& scores, std::span<const FaceFigures> figures, std::span<const Rejection> rejected);
/// The part of a summary that counts them. It adds a note if any is doubtful.
Json count_faces(std::span<const std::string> faces, std::span<const FaceFigures> figures,
                 std::span<const Rejection> rejected, std::vector<std::string>& notes);

/// source_json, without what concerns seal lines.
Json scans_source_json(const FolderJob& job);

/// Such as "meshes/ID.ply". Bytes that a file's name cannot hold, or that would hide it, become %2F and so on.
std::string mesh_name(std::string_view subfolder, std::string_view stem);

}  // namespace facewright::jobs
