"""VTK, libigl and trimesh."""

from collections.abc import Iterator
from functools import partial
from pathlib import Path
from typing import Any

import igl
import numpy as np
import trimesh
import vtk
from numpy.typing import NDArray
from vtk.util import numpy_support

from comparison.contest import Contender
from comparison.meshes import Mesh

VTK_READERS = {".ply": "vtkPLYReader", ".obj": "vtkOBJReader", ".stl": "vtkSTLReader", ".off": "vtkOFFReader"}


def _read_with_vtk(file: Path) -> Any:
    reader = getattr(vtk, VTK_READERS.get(file.suffix, "vtkSimplePointsReader"))()
    reader.SetFileName(str(file))
    reader.Update()
    return reader.GetOutput()


def _figures(vertices: NDArray[Any], triangles: NDArray[Any]) -> list[float]:
    """They do not depend on how the vertices are numbered."""
    points = vertices[triangles] if len(triangles) else vertices
    return [len(triangles) or len(vertices), float(np.square(points, dtype=float).sum())]


def _vtk_figures(data: Any) -> list[float]:
    corners = numpy_support.vtk_to_numpy(data.GetPolys().GetConnectivityArray()).reshape(-1, 3)
    return _figures(numpy_support.vtk_to_numpy(data.GetPoints().GetData()), corners)


def readers(file: Path) -> Iterator[Contender]:
    """trimesh is spared its cleaning, except that an STL must be welded."""
    yield Contender("VTK", partial(_read_with_vtk, file), _vtk_figures)
    load = partial(trimesh.load if file.suffix == ".xyz" else trimesh.load_mesh, file, process=file.suffix == ".stl")
    yield Contender("trimesh", load, lambda mesh: _figures(mesh.vertices, getattr(mesh, "faces", np.empty(0))))


def _poly_data(mesh: Mesh) -> Any:
    data, points, cells = vtk.vtkPolyData(), vtk.vtkPoints(), vtk.vtkCellArray()
    points.SetData(numpy_support.numpy_to_vtk(mesh.vertices, deep=True))
    cells.SetData(3, numpy_support.numpy_to_vtkIdTypeArray(mesh.triangles.astype(np.int64).ravel(), deep=True))
    data.SetPoints(points)
    data.SetPolys(cells)
    return data


def _with_vtk_locator(kind: str, cells_per_bucket: int, surface: Any, queries: list[list[float]]) -> list[float]:
    locator = getattr(vtk, kind)()
    locator.SetDataSet(surface)
    locator.SetNumberOfCellsPerNode(cells_per_bucket)
    locator.BuildLocator()
    point, cell, square = [0.0] * 3, vtk.vtkGenericCell(), vtk.reference(0.0)
    cell_id, sub_id, squares = vtk.reference(0), vtk.reference(0), []
    for query in queries:
        locator.FindClosestPoint(query, point, cell, cell_id, sub_id, square)
        squares.append(square.get())
    return squares


def _with_vtk_filter(surface: Any, queries: Any) -> Any:
    distances = vtk.vtkDistancePolyDataFilter(
        signed_distance=0, compute_second_distance=0, compute_cell_center_distance=0
    )
    distances.SetInputData(0, queries)
    distances.SetInputData(1, surface)
    distances.Update()
    return numpy_support.vtk_to_numpy(distances.GetOutput().GetPointData().GetArray("Distance"))


def searchers(mesh: Mesh, queries: NDArray[np.float64], threads: int) -> Iterator[Contender]:
    """Each builds its tree or grid, and gives every query's distance."""
    vtk.vtkSMPTools.SetBackend("STDThread")
    vtk.vtkSMPTools.Initialize(threads)
    surface = _poly_data(mesh)
    search = partial(igl.point_mesh_squared_distance, queries, mesh.vertices, mesh.triangles.astype(np.int64))
    yield Contender("libigl", search, lambda found: np.sqrt(found[0]))
    as_data = _poly_data(Mesh(queries, np.array([[0, 1, 2]])))
    yield Contender("VTK", partial(_with_vtk_filter, surface, as_data), setting="vtkDistancePolyDataFilter")
    for kind, cells in (("vtkStaticCellLocator", 10), ("vtkStaticCellLocator", 2), ("vtkCellLocator", 25)):
        search = partial(_with_vtk_locator, kind, cells, surface, queries.tolist())
        yield Contender("VTK", search, np.sqrt, f"{kind}, {cells} a bucket", starts_warm=True)
