"""Plugs: how long one takes, and whether other programs find it sound."""

import csv
import json
import shutil
import statistics
import subprocess
import tempfile
from collections import Counter, defaultdict
from collections.abc import Iterator
from pathlib import Path
from typing import Any, NamedTuple

import numpy as np
import trimesh

from comparison.bench import Bench
from comparison.faces import find_sampler, sample_faces
from comparison.peers.plug_check import Verdict, judge_plug, slices
from comparison.point_sets import Floats
from comparison.records import Check, Line

PLUGS = 200
SLICED_IN_EACH_CASE = 2
TARGET_SECONDS = 0.05
DELINEATORS = 14
DATASETS = Path(__file__).parents[3] / "datasets"


class Subject(NamedTuple):
    population: Path
    face: str
    has_spikes: bool = False  # They are not skin, so the cavity need not clear them
    unseen_scan: Path | None = None  # The skin that a traced face came from, which its plug is made without


def _faces_in(table: Path) -> dict[str, Floats]:
    points = defaultdict(list)
    with table.open(newline="") as file:
        for row in csv.DictReader(file):
            points[row["face"]].append([float(row[axis]) for axis in "xyz"])
    return {face: np.array(rows) for face, rows in points.items()}


def _traced(*tables: Path) -> list[Subject]:
    return [Subject(table, face) for table in tables for face in _faces_in(table)]


def _scanned(folder: Path, *, has_spikes: bool = False) -> list[Subject]:
    meshes = sorted(mesh for mesh in folder.rglob("*") if mesh.suffix in {".ply", ".obj"})
    return [Subject(mesh, mesh.stem, has_spikes) for mesh in meshes]


def _summary(bench: Bench, *arguments: str | Path) -> Any:
    command = [bench.settings.build / "facewright", *arguments, "--json", "--quiet", "--threads", "1"]
    return json.loads(subprocess.check_output(command))


def _traced_from(bench: Bench, scans: list[Subject], folder: Path) -> list[Subject]:
    subjects = [Subject(folder / f"traced-{scan.face}.csv", scan.face, unseen_scan=scan.population) for scan in scans]
    for scan, subject in zip(scans, subjects, strict=True):
        _summary(bench, "seal", scan.population, "-o", subject.population)
    return subjects


def _make_and_judge(bench: Bench, subject: Subject, stl: Path) -> tuple[float, Verdict]:
    summary = _summary(bench, "plug", subject.population, "--face", subject.face, "-o", stl)
    _summary(bench, "inspect", subject.population, "--face", subject.face, "-o", stl.parent / "inspected")
    area = _faces_in(stl.parent / "inspected" / "oriented.csv")[subject.face]
    seal, features, skin = area[:-DELINEATORS], area[-DELINEATORS:], None
    if (scan := subject.unseen_scan or subject.population).suffix != ".csv":
        skin, frame = trimesh.load_mesh(scan, process=False), summary["frame"]
        skin.vertices = (skin.vertices - frame["origin"]) @ np.transpose([frame[axis] for axis in "xyz"])
        if not subject.has_spikes:
            features = np.vstack([features, skin.vertices[skin.vertices[:, 2] > seal[:, 2].min()]])
    verdict = judge_plug(stl, seal, features, skin, is_guessed=subject.unseen_scan is not None)
    return summary["seconds"]["plugs"] + summary["seconds"]["writing"], verdict


def _line(bench: Bench, case: str, subjects: list[Subject], folder: Path) -> Line:
    stl, times, verdicts = folder / "plug.stl", [], []
    sliced = SLICED_IN_EACH_CASE if shutil.which("prusa-slicer") else 0
    for number, subject in enumerate(subjects):
        seconds, verdict = _make_and_judge(bench, subject, stl)
        if number < sliced and not slices(stl):
            verdict.faults.append("the slicer refuses it")
        times.append(seconds)
        verdicts.append(verdict)
    faults, errors, clearances, walls, gaps = zip(*verdicts, strict=True)
    notes = [
        f"seal line within {max(errors):.3f} mm, clearance {min(clearances):.2f} mm, wall {min(walls):.2f} mm",
        *[f"band {max(gaps):.2f} mm RMS from the scan at most"] * (max(gaps) > 0),
        f"the slowest took {1e3 * max(times):.0f} ms",
        *(f"{count} where {fault}" for fault, count in Counter(fault for each in faults for fault in each).items()),
        *(f"{tool} is not installed" for tool in ("admesh", "prusa-slicer") if not shutil.which(tool)),
    ]
    check = Check(sum(map(bool, faults)) / len(faults), 0)
    median, machine = statistics.median(times), bench.widest_cpu.machine
    return Line(f"a plug, {case}", machine, median, target_seconds=TARGET_SECONDS, checks=[check], notes=notes)


def on_cpu(bench: Bench) -> Iterator[Line]:
    count, sampler = bench.count(PLUGS), find_sampler()
    with tempfile.TemporaryDirectory(dir=bench.settings.scratch) as name:
        folder = Path(name).resolve()
        cases = {
            "the thesis's faces": _traced(DATASETS / "face-0002-raw.csv", DATASETS / "face-1918-sparsed.csv"),
            f"{count} traced faces": _traced(bench.faces.file(count)),
        }
        if sampler:
            few, wide = count // 4 + 1, ["--spread", "1.3", "--seed", "2"]
            varied = sample_faces(sampler, "seals", folder / "varied.csv", few, *wide)
            damaged = sample_faces(sampler, "scans", folder / "damaged", few, "--damage")
            cases[f"{few} more varied ones"] = _traced(varied)
            cases[f"{few} damaged scans"] = _scanned(damaged, has_spikes=True)
            cases["the real scans"] = _scanned(sampler.parents[1] / "data" / "scans")
            whole = _scanned(sample_faces(sampler, "scans", folder / "whole", few, "--seed", "3"))
            cases[f"traced from {few} scans"] = _traced_from(bench, whole, folder)
            cases["traced from the real scans"] = _traced_from(bench, cases["the real scans"], folder)
        for case, subjects in cases.items():
            yield _line(bench, case, subjects, folder)
