"""Seal lines on scans: how fast they are drawn, and how little they depend on anything but the face."""

import csv
import subprocess
import sys
import tempfile
from collections import defaultdict
from collections.abc import Iterator
from pathlib import Path

import igl
import numpy as np
import trimesh

from comparison import footprint
from comparison.bench import Bench
from comparison.faces import find_sampler, sample_faces
from comparison.point_sets import Floats
from comparison.records import Check, Line

SCANS = 400
LANDMARK_NOISE_MM = 1.5
SOME_SET_ASIDE = 3


class Sized:
    """What `facewright size` makes of a folder of scans."""

    def __init__(self, bench: Bench, scans: Path) -> None:
        output = scans.with_suffix(".out")
        command = [str(bench.settings.build / "facewright"), "size", str(scans), "-o", str(output), "-q"]
        options = ["--device", "cpu", "--threads", str(bench.settings.threads)]
        run = subprocess.run([sys.executable, "-IS", footprint.__file__, *command, *options], stdout=subprocess.PIPE)
        if run.returncode != SOME_SET_ASIDE:
            run.check_returncode()
        self.seconds, self.mebibytes = map(float, run.stdout.split())
        points = defaultdict(list)
        for row in _rows(output / "seals.csv"):
            if row["part"] == "seal":
                points[row["face"]].append([float(row[axis]) for axis in "xyz"])
        self.lines = {face: np.array(line) for face, line in points.items()}
        self.sizes = {row["face"]: row["size"] for row in _rows(output / "assignments.csv")}


def _rows(table: Path) -> list[dict[str, str]]:
    with table.open(newline="") as file:
        return list(csv.DictReader(file))


def _with_noisy_landmarks(scans: Path, folder: Path) -> Path:
    folder.mkdir()
    random = np.random.default_rng(1)
    for mesh in sorted(scans.glob("*.ply")):
        (folder / mesh.name).symlink_to(mesh)
        marks = np.loadtxt(mesh.with_suffix(".csv"), delimiter=",", skiprows=1, usecols=(1, 2, 3))
        np.savetxt(folder / f"{mesh.stem}.csv", random.normal(marks, LANDMARK_NOISE_MM), delimiter=",")
    return folder


def _as_clouds(scans: Path, folder: Path) -> Path:
    folder.mkdir()
    for mesh in scans.glob("*.ply"):
        np.savetxt(folder / f"{mesh.stem}.xyz", trimesh.load_mesh(mesh, process=False).vertices, "%.4f")
        (folder / f"{mesh.stem}.csv").symlink_to(mesh.with_suffix(".csv"))
    return folder


def _off_surface(line: Floats, scan: Path) -> float:
    mesh = trimesh.load_mesh(scan, process=False)
    return float(np.sqrt(igl.point_mesh_squared_distance(line, mesh.vertices, mesh.faces)[0].mean()))


def _mismatch(first: Floats, second: Floats) -> float:
    aligned = trimesh.registration.procrustes(first, second, reflection=False, scale=False)[1]
    return float(np.sqrt(np.square(aligned - second).sum(1).mean()))


def _line(bench: Bench, case: str, sized: Sized, note: str, *checks: Check) -> Line:
    cost = f"{1e3 * sized.seconds / len(sized.lines):.1f} ms a scan; {sized.mebibytes:.0f} MiB at most; ran once"
    return Line(case, bench.widest_cpu.machine, sized.seconds, checks=list(checks), notes=[note, cost])


def on_cpu(bench: Bench) -> Iterator[Line]:
    sampler, count = find_sampler(), bench.count(SCANS)
    if sampler is None:
        yield Line("seal lines on scans", notes=["not measured: it needs FACEWRIGHT_DATA"])
        return
    with tempfile.TemporaryDirectory(dir=bench.settings.scratch) as name:
        folder = Path(name).resolve()
        scans = sample_faces(sampler, "scans", folder / "damaged", count, "--damage")
        damaged = Sized(bench, scans)
        gaps = np.array([_off_surface(line, scans / f"{face}.ply") for face, line in damaged.lines.items()])
        pooled = float(np.sqrt(np.square(gaps).mean()))
        note = (
            f"{len(gaps)} get a line, {pooled:.2f} mm RMS from the scan, holes included; "
            f"{(gaps <= 0.3).sum()} are each within 0.3 mm"
        )
        checks = Check(1 - len(gaps) / count, 0.01), Check(pooled, 0.3)
        yield _line(bench, f"sizing {count} damaged scans", damaged, note, *checks)

        noisy = Sized(bench, _with_noisy_landmarks(scans, folder / "noisy"))
        kept = float(np.mean([noisy.sizes.get(face) == size for face, size in damaged.sizes.items()]))
        case = f"with {LANDMARK_NOISE_MM} mm of noise on the landmarks"
        yield _line(bench, case, noisy, f"{kept:.1%} keep their size", Check(1 - kept, 0.08))

        whole = sample_faces(sampler, "scans", folder / "whole", count // 4, "--take", "2")
        others = {
            "whole, in another pose": whole,
            "at 4x the density": sample_faces(
                sampler, "scans", folder / "dense", count // 4, "--take", "3", "--subdivide", "1"
            ),
            "as clouds": _as_clouds(whole, folder / "clouds"),
        }
        for case, other in others.items():
            sized = Sized(bench, other)
            moves = [
                _mismatch(line, damaged.lines[face]) for face, line in sized.lines.items() if face in damaged.lines
            ]
            note = f"lines move {np.mean(moves):.2f} mm RMS on average, and {max(moves):.2f} at most"
            yield _line(bench, f"{len(sized.lines)} of them {case}", sized, note, Check(max(moves), 1))
