"""Reading meshes, and closest points on them."""

import tempfile
from collections.abc import Iterator
from functools import partial
from pathlib import Path

import numpy as np

from comparison import meshes
from comparison.bench import Bench
from comparison.contest import Contender, difference, judge, measure, race
from comparison.peers import mesh_libraries
from comparison.records import Check, Line, Work

# Each format, whether it is text, and whether it is also timed at 16 times the size.
FORMATS = [
    ("ply", False, True),
    ("ply", True, False),
    ("obj", True, True),
    ("stl", False, True),
    ("stl", True, False),
    ("off", True, False),
    ("xyz", True, False),
]
# VTK keeps what it reads as floats.
SINGLE_PRECISION = 1e-6


def _compare_readers(bench: Bench, file: Path, case: str) -> Line:
    cpu = bench.widest_cpu
    read = partial(cpu.hold, "read_mesh", file=str(file))
    ours = Contender("Facewright", read, lambda mesh: cpu("mesh_figures", mesh=mesh))
    return judge(
        Line(case, cpu.machine, target_ratio=2, work=Work(bytes=file.stat().st_size)),
        measure(ours, bench.settings.repeats),
        race(mesh_libraries.readers(file), bench.settings.repeats),
        lambda ours, theirs: [Check(difference(ours, theirs), SINGLE_PRECISION)],
    )


def reading(bench: Bench) -> Iterator[Line]:
    small = meshes.two_scans()[0]
    large = meshes.subdivided(meshes.subdivided(small))
    with tempfile.TemporaryDirectory(dir=bench.settings.scratch) as folder:
        for extension, text, also_large in FORMATS:
            for mesh in (small, large) if also_large else (small,):
                file = Path(folder, f"scan.{extension}")
                meshes.write(mesh, file, text=text)
                case = f"{'text' if text else 'binary'} {extension.upper()}, {len(mesh.vertices):,} vertices"
                yield _compare_readers(bench, file, case)


def closest_points(bench: Bench) -> Iterator[Line]:
    mesh, other, kind = meshes.two_scans()
    queries = np.ascontiguousarray(other.vertices[:30_000])
    peers = race(mesh_libraries.searchers(mesh, queries, bench.settings.threads), bench.settings.repeats)
    case = f"BVH of {len(mesh.triangles):,} triangles, {len(queries):,} queries"
    corners, distances = mesh.triangles.astype(np.int32), np.empty(len(queries))
    for cpu in bench.cpus:
        held = cpu.hold("make_mesh", vertices=mesh.vertices, triangles=corners)
        search = partial(cpu, "closest_points", mesh=held, queries=queries, distances=distances)
        ours = measure(Contender("Facewright", search, lambda _: distances.copy()), bench.settings.repeats)
        line = Line(case, cpu.machine, target_ratio=5, notes=[f"on {kind}"])
        yield judge(line, ours, peers, lambda ours, theirs: [Check(difference([ours], [theirs]), 1e-9)])
