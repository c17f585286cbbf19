"""Dense surface models: their speed, their agreement with VTK and NumPy, and what they recover of a planted growth."""

import csv
import subprocess
import sys
import tempfile
from collections.abc import Callable, Iterator
from functools import partial
from pathlib import Path

import igl
import numpy as np
import trimesh

from comparison import footprint
from comparison.bench import Bench
from comparison.contest import Contender, SelfTimed, difference, judge, measure, race
from comparison.faces import find_sampler, sample_faces
from comparison.peers import bootstrap, surface_model
from comparison.point_sets import Floats
from comparison.records import Check, Line

SCANS = 400
Sample = Callable[..., Path]


def _run(bench: Bench, *words: str | Path) -> tuple[float, float]:
    """Its seconds and MiB."""
    command = [
        bench.settings.build / "facewright",
        *words,
        "-q",
        "--device",
        "cpu",
        f"--threads={bench.settings.threads}",
    ]
    run = subprocess.run([sys.executable, "-IS", footprint.__file__, *command], stdout=subprocess.PIPE, check=True)
    seconds, mebibytes = map(float, run.stdout.split())
    return seconds, mebibytes


def _model(bench: Bench, scans: Path, *options: str) -> SelfTimed:
    output = scans.with_suffix(".model")
    seconds, _ = _run(bench, "model", scans, "-o", output, *options)
    return SelfTimed(seconds, dict(np.load(output / "model.npz")))


def _with_scans(lines: Callable[[Bench, Sample], Iterator[Line]]) -> Callable[[Bench], Iterator[Line]]:
    def row(bench: Bench) -> Iterator[Line]:
        if (sampler := find_sampler()) is None:
            yield Line("dense surface models", notes=["not measured: it needs FACEWRIGHT_DATA"])
            return
        with tempfile.TemporaryDirectory(dir=bench.settings.scratch) as folder:
            yield from lines(
                bench, lambda name, *rest: sample_faces(sampler, "scans", Path(folder, name).resolve(), *rest)
            )

    return row


@_with_scans
def beside_vtk(bench: Bench, sample: Sample) -> Iterator[Line]:
    folder, threads = sample("scans", bench.count(SCANS), "--growth"), bench.settings.threads
    scans = sorted(folder.glob("*.ply"))
    ours = measure(Contender("Facewright", partial(_model, bench, folder)), bench.settings.repeats)
    saved = ours.result
    base = folder / f"{saved['base_face'][0].decode()}.ply"
    locators = {name: partial(surface_model.vtk_search, name) for name in ("vtkStaticCellLocator", "vtkCellLocator")}
    trial = partial(surface_model.build, scans[:: 1 + len(scans) // 8], base)
    locator = min(
        locators, key=lambda name: measure(Contender(name, partial(trial, locators[name], threads)), 1).seconds
    )
    searches: dict[str, tuple[surface_model.Search, int]] = {
        f"VTK ({locator}) and NumPy": (locators[locator], 5),
        "libigl, VTK and NumPy": (surface_model.igl_search, 2),
    }
    for name, (search, aim) in searches.items():
        peer = race([Contender(name, partial(surface_model.build, scans, base, search, threads))], 1)
        line = Line(f"{len(scans)} scans, files to model", bench.widest_cpu.machine, target_ratio=aim)
        # The peer does not mend its base or drop scraps, so this is only a sign that it did the same job.
        yield judge(
            line, ours, peer, lambda own, other: [Check(difference([own["variances"][:3]], [other.variances[:3]]), 0.1)]
        )

    same = surface_model.build_on(scans, saved["landmarks"], saved["base"], surface_model.igl_search, threads)
    landmarks = surface_model.laid_on(surface_model.mean_landmarks(scans)[None], saved["landmarks"])[0]
    errors = {
        "mean landmarks": difference([saved["landmarks"]], [landmarks]),
        "mean": difference([saved["mean"]], [same.mean]),
        "variances": difference([saved["variances"]], [same.variances]),
        "scores": difference([saved["scores"]], [same.scores]),
    }
    notes = [", ".join(f"{name} {error:.0e}" for name, error in errors.items())]
    yield Line("the same chain on our base mesh", checks=[Check(error, 1e-5) for error in errors.values()], notes=notes)


def _growth_scale(ages: Floats, sex: str) -> Floats:
    """The law that the sampler plants."""
    adult, years = {"M": (1.04, 6.5), "F": (0.97, 5.0)}[sex]
    return np.asarray(adult - (adult - 0.6) * np.exp(-ages / years))


def _planted_growth(bench: Bench, scans: Path, model: dict[str, Floats]) -> Line:
    _run(bench, "growth", scans.with_suffix(".model"), "-o", scans.with_suffix(".growth"))
    people = np.loadtxt(scans / "subjects.csv", dtype=str, delimiter=",", skiprows=1)
    ages, sexes = people[:, 1].astype(float), people[:, 2]
    scales = np.where(sexes == "M", _growth_scale(ages, "M"), _growth_scale(ages, "F"))
    correlation = np.corrcoef(model["scores"][:, 0], scales)[0, 1]
    sizes, ratios = {}, []
    with (scans.with_suffix(".growth") / "trajectories.csv").open(newline="") as file:
        for sex, age, t, *scores in list(csv.reader(file))[1:]:
            face = model["mean"] + np.tensordot(np.array(scores, float), model["modes"], 1)
            sizes[sex, float(age)] = np.linalg.norm(face - face.mean(0))
            weights = bootstrap.weights(ages, np.array([float(t)]), 20, "triangular")[:, 0] * (sexes == sex)
            ratios.append(sizes[sex, float(age)] / np.average(scales, weights=weights))
    stray, larger = np.abs(np.divide(ratios, np.mean(ratios)) - 1).max(), sizes["M", 30] / sizes["F", 30] - 1
    note = f"mode 1 correlates at {correlation:.3f}; size strays {stray:.1%}; males are {larger:.1%} larger at 30"
    checks = [Check(1 - correlation, 0.2), Check(stray, 0.025), Check(abs(larger - 0.065), 0.025)]
    return Line(f"planted growth in {len(ages)} damaged scans", checks=checks, notes=[note])


def _gaps_between_means(first: dict[str, Floats], second: dict[str, Floats]) -> Floats:
    """From the first's vertices to the second, where they overlap and once rigidly aligned there."""
    points, vertices, triangles = first["mean"], second["mean"], second["triangles"].astype(np.int64)
    rim = np.zeros(len(vertices), bool)
    rim[igl.boundary_facets(triangles)[0]] = True
    for _ in range(30):
        squares, found, closest = igl.point_mesh_squared_distance(points, vertices, triangles)
        over = ~rim[triangles[found]].any(1)
        move = trimesh.registration.procrustes(points[over], closest[over], reflection=False, scale=False)[0]
        points = trimesh.transform_points(points, move)
    return np.asarray(np.sqrt(squares[over]))


@_with_scans
def quality(bench: Bench, sample: Sample) -> Iterator[Line]:
    count = bench.count(SCANS)
    scans = sample("damaged", count, "--growth", "--damage")
    damaged = _model(bench, scans).result
    yield _planted_growth(bench, scans, damaged)

    # The same people and landmarks: the sampler's noise goes out of step once it damages a scan.
    whole = sample("whole", count, "--growth")
    before, random = _model(bench, whole).result, np.random.default_rng(1)
    for file in whole.glob("*.ply"):
        mesh = trimesh.load_mesh(file, process=False)
        for hole in random.choice(mesh.triangles_center, 3):
            mesh.update_faces(np.linalg.norm(mesh.triangles_center - hole, axis=1) > 4)
        mesh.vertices[random.choice(len(mesh.vertices), 10), 2] += 15
        mesh.export(file)
    after = _model(bench, whole, "--base", before["base_face"][0].decode()).result
    alike = [abs(np.corrcoef(before["scores"][:, k], after["scores"][:, k])[0, 1]) for k in range(3)]
    note = f"the first three scores correlate at {min(alike):.4f} or more"
    yield Line("with and without spikes and holes", checks=[Check(1 - min(alike), 0.01)], notes=[note])

    for base in ("f000001", "f000002", "f000003"):
        gaps = _gaps_between_means(_model(bench, scans, "--base", base).result, damaged)
        near, far = (gaps < 0.2).mean(), (gaps < 0.55).mean()
        note = f"{near:.0%} of the vertices are within 0.2 mm, and {far:.0%} within 0.55 mm"
        yield Line(f"the mean on the base {base}", checks=[Check(1 - near, 0.4), Check(1 - far, 0.2)], notes=[note])


@_with_scans
def scaling(bench: Bench, sample: Sample) -> Iterator[Line]:
    """Each mesh serves many scans, with landmarks of their own, so that no two are alike in correspondence."""
    pool = sorted(sample("pool", 100, "--growth", "--subdivide", "1").glob("*.ply"))
    marks, random = [surface_model.read_landmarks(mesh) for mesh in pool], np.random.default_rng(1)
    folder, made = pool[0].parent.with_name("many"), 0
    folder.mkdir()
    for count in (bench.count(10_000) // 25, bench.count(10_000) // 5, bench.count(10_000)):
        for scan in range(made, count):
            (folder / f"{scan}.ply").symlink_to(pool[scan % len(pool)])
            np.savetxt(folder / f"{scan}.csv", random.normal(marks[scan % len(pool)], 0.25), delimiter=",")
        made = count
        seconds, mebibytes = _run(bench, "model", folder, "-o", folder.with_suffix(".model"))
        note = f"{1e3 * seconds / count:.1f} ms a scan; {mebibytes:.0f} MiB at most; ran once"
        case = f"{count:,} scans of 37,000 vertices"
        yield Line(case, bench.widest_cpu.machine, seconds, checks=[Check(mebibytes, 8192)], notes=[note])
