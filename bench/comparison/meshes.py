"""Meshes for the rows on scans, and files of them."""

import os
from pathlib import Path
from typing import Any, NamedTuple

import numpy as np
import trimesh
from numpy.typing import NDArray


class Mesh(NamedTuple):
    vertices: NDArray[np.float64]
    triangles: NDArray[Any]


def _made_up(phase: float) -> Mesh:
    """A lumpy half of an ellipsoid, the size of a face."""
    side = 174
    across, down = np.meshgrid(*[np.linspace(-1.2, 1.2, side)] * 2)
    lumps = 1 + 0.04 * np.sin(7 * across + phase) * np.cos(5 * down - phase)
    directions = np.stack([np.sin(across) * np.cos(down), np.sin(down), np.cos(across) * np.cos(down)], -1)
    corner = np.arange(side * side).reshape(side, side)[:-1, :-1].reshape(-1, 1)
    triangles = (corner + np.array([0, 1, side + 1, 0, side + 1, side])).reshape(-1, 3)
    return Mesh((lumps[..., None] * directions * [75, 110, 90]).reshape(-1, 3), triangles)


def two_scans() -> tuple[Mesh, Mesh, str]:
    """Two faces in one pose, of about 30,000 vertices and 60,000 triangles each, and what they are."""
    root = os.environ.get("FACEWRIGHT_DATA")
    if root is None:
        return _made_up(0), _made_up(1), "made-up surfaces"
    folder = Path(root, "data/scans/composites")
    first, second = (trimesh.load_mesh(folder / name, process=False) for name in ("f18.ply", "m66.ply"))
    return Mesh(np.array(first.vertices), np.array(first.faces)), Mesh(np.array(second.vertices), second.faces), "scans"


def subdivided(mesh: Mesh) -> Mesh:
    return Mesh(*trimesh.remesh.subdivide(*mesh))


def write(mesh: Mesh, file: Path, *, text: bool) -> None:
    """trimesh writes them, so that no file is shaped to suit our reader."""
    whole = trimesh.Trimesh(*mesh, process=False)
    if file.suffix == ".xyz":
        np.savetxt(file, mesh.vertices, "%.6f")
    elif file.suffix == ".ply":
        whole.export(file, encoding="ascii" if text else "binary")
    else:
        whole.export(file, file_type="stl_ascii" if text and file.suffix == ".stl" else file.suffix[1:])
