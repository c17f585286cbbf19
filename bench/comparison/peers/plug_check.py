"""Judges a plug from its files alone, with trimesh, Manifold, CGAL, libigl, ezdxf, admesh and PrusaSlicer."""

import re
import shutil
import subprocess
from pathlib import Path
from typing import NamedTuple

import ezdxf
import igl
import igl.copyleft.cgal
import manifold3d
import numpy as np
import trimesh

from comparison.point_sets import Floats

SEAL_TOLERANCE_MM = 0.13
CLEARANCE_MM = 2
RIM_MARGIN_MM = 6
WALL_MM = 6
ADMESH_REPAIRS = [
    "Degenerate facets",
    "Edges fixed",
    "Facets removed",
    "Facets added",
    "Facets reversed",
    "Backwards edges",
    "Normals fixed",
    "Total disconnected facets",
]


class Verdict(NamedTuple):
    faults: list[str]
    seal_error: float
    clearance: float
    wall: float
    off_skin: float  # RMS, over the band; 0 without a scan


def read_curves(dxf: Path) -> dict[str, Floats]:
    drawing = ezdxf.readfile(dxf)
    if drawing.units != ezdxf.units.MM or drawing.audit().has_errors:
        return {}
    lines = [line for line in drawing.modelspace() if line.is_3d_polyline and line.is_closed]
    return {line.dxf.layer: np.array(list(line.points())) for line in lines}


def _distances(points: Floats, vertices: Floats, simplices: np.ndarray) -> Floats:
    return np.asarray(np.sqrt(igl.point_mesh_squared_distance(points, vertices, simplices)[0]))


def _to_loop(points: Floats, loop: Floats) -> Floats:
    corners = np.arange(len(loop))
    return _distances(points, loop, np.column_stack([corners, np.roll(corners, 1)]))


def _admesh_finds_fault(stl: Path) -> bool:
    report = subprocess.run(["admesh", stl], capture_output=True, check=True).stdout.decode(errors="replace")
    counts = dict(re.findall(r"^([A-Za-z ]+?) *: +(\d+)", report, re.MULTILINE))
    return counts["Number of parts"] != "1" or any(counts[repair] != "0" for repair in ADMESH_REPAIRS)


def slices(stl: Path) -> bool:
    """Whether PrusaSlicer makes a print of it, with nothing to repair."""
    gcode = stl.with_suffix(".gcode")
    coarse = ["--layer-height", "0.4", "--first-layer-height", "0.4", "--fill-density", "5%"]
    command = ["prusa-slicer", "--info", "--export-gcode", "--rotate-x", "180", *coarse, "-o", str(gcode), str(stl)]
    run = subprocess.run(command, capture_output=True, text=True)
    is_clean = re.search(r"manifold = yes\nnumber_of_parts = +1\n", run.stdout) is not None
    return run.returncode == 0 and is_clean and "G1 " in gcode.read_text()


def solid_faults(stl: Path, mesh: trimesh.Trimesh) -> list[str]:
    solid = manifold3d.Manifold(manifold3d.Mesh(mesh.vertices.astype(np.float32), mesh.faces.astype(np.uint32)))
    crossings = igl.copyleft.cgal.remesh_self_intersections(mesh.vertices, mesh.faces, detect_only=True)[2]
    faults = {
        "trimesh finds no volume": not (mesh.is_volume and mesh.euler_number == 2 and mesh.area_faces.min() > 0),
        "Manifold refuses it": solid.status() != manifold3d.Error.NoError or solid.genus() != 0,
        "CGAL finds triangles that cross": len(crossings) > 0,
        "admesh repairs it": bool(shutil.which("admesh")) and _admesh_finds_fault(stl),
    }
    return [fault for fault, is_found in faults.items() if is_found]


def _parts(mesh: trimesh.Trimesh, curves: dict[str, Floats]) -> list[np.ndarray]:
    """The triangles of the cavity, the band and the shell, which the inner and outer curves divide."""
    on_curve = np.zeros(len(mesh.vertices), int)
    for number, layer in enumerate(["INNER", "OUTER"], 1):
        on_curve[mesh.kdtree.query(curves[layer])[1]] = number
    ends = on_curve[mesh.face_adjacency_edges]
    parts = trimesh.graph.connected_components(mesh.face_adjacency[(ends[:, 0] != ends[:, 1]) | (ends[:, 0] == 0)])
    by_curves = {frozenset(on_curve[mesh.faces[part]].flat) - {0}: part for part in parts}
    return [by_curves[frozenset(numbers)] for numbers in ({1}, {1, 2}, {2})]


def _within(points: Floats, loop: Floats) -> np.ndarray:
    """As seen from the front."""
    spokes = (loop[:, 0] + 1j * loop[:, 1]) - (points[:, :1] + 1j * points[:, 1:2])
    return np.asarray(np.abs(np.angle(spokes * np.roll(spokes, 1, 1).conj()).sum(1)) > np.pi)


def judge_plug(
    stl: Path, seal: Floats, features: Floats, skin: trimesh.Trimesh | None = None, *, is_guessed: bool = False
) -> Verdict:
    """The seal line, the points of the face and any skin are in the plug's frame, and at its scale.

    A plug that was guessed from a trace, without this skin, need only keep off it.
    """
    mesh, curves = trimesh.load_mesh(stl), read_curves(stl.with_suffix(".dxf"))
    faults = solid_faults(stl, mesh)
    if set(curves) != {"INNER", "SEAL", "OUTER"}:
        return Verdict([*faults, "the DXF lacks its curves, or its unit"], np.inf, 0, 0, np.inf)
    cavity, band, shell = (mesh.faces[part] for part in _parts(mesh, curves))

    line = np.vstack([seal, (seal + np.roll(seal, 1, 0)) / 2])
    seal_error = max(_distances(line, mesh.vertices, band).max(), _to_loop(line, curves["SEAL"]).max())
    inside = features[_within(features, curves["INNER"]) & (_to_loop(features, curves["INNER"]) > RIM_MARGIN_MM)]
    clearance = igl.signed_distance(inside, mesh.vertices, mesh.faces)[0].min()
    wall = _distances(mesh.vertices[np.unique(cavity)], mesh.vertices, shell).min()
    gaps = np.zeros(1) if skin is None else _distances(mesh.vertices[band].mean(1), skin.vertices, skin.faces)
    above_edge = ~np.isin(shell, mesh.kdtree.query(curves["OUTER"])[1]).any(1)
    normals = trimesh.triangles.normals(mesh.vertices[shell[above_edge]])[0]
    limits = {
        "the seal line is off": seal_error > SEAL_TOLERANCE_MM,
        "the cavity is too tight": clearance < (0 if is_guessed else CLEARANCE_MM),
        "the wall is too thin": wall < WALL_MM,
        "the shell is undercut": normals[:, 2].min() < -1e-9,
    }
    faults += [fault for fault, is_found in limits.items() if is_found]
    return Verdict(faults, float(seal_error), float(clearance), float(wall), float(np.sqrt(np.square(gaps).mean())))
