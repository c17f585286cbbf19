"""Hutton's chain from files to model, in VTK or libigl with NumPy. The scans must be sound: nothing is checked."""

from collections.abc import Callable
from pathlib import Path
from typing import Any, NamedTuple

import igl
import numpy as np
import vtk
from joblib import Parallel, delayed, parallel_config
from vtk.util.numpy_support import vtk_to_numpy

from comparison.point_sets import Floats

Search = Callable[[Any, Floats], tuple[Floats, Any]]  # Of a warped mesh: the closest points, and their triangles


class Model(NamedTuple):
    mean: Floats
    variances: Floats
    scores: Floats


def read_landmarks(scan: Path) -> Floats:
    return np.loadtxt(scan.with_suffix(".csv"), delimiter=",", skiprows=1, usecols=(1, 2, 3))


def laid_on(shapes: Floats, target: Floats) -> Floats:
    """Rigidly. All are centred."""
    left, _, right = np.linalg.svd(shapes.swapaxes(1, 2) @ target)
    left[..., 2] *= np.linalg.det(left @ right)[:, None]
    return np.asarray(shapes @ (left @ right))


def procrustes(shapes: Floats, guess: Floats) -> tuple[Floats, Floats]:
    shapes, mean = shapes - shapes.mean(1, keepdims=True), guess - guess.mean(0)
    while True:
        aligned = laid_on(shapes, mean)
        last, mean = mean, aligned.mean(0)
        if np.abs(mean - last).max() < 1e-6:
            return aligned, mean


def _points(array: Floats) -> Any:
    points = vtk.vtkPoints()
    points.SetDataTypeToDouble()
    for point in array:
        points.InsertNextPoint(point)
    return points


def _warp(scan: Path, landmarks: Floats) -> tuple[Floats, Any]:
    """Its vertices, and its warped mesh."""
    reader, spline, warp = vtk.vtkPLYReader(), vtk.vtkThinPlateSplineTransform(), vtk.vtkTransformPolyDataFilter()
    reader.SetFileName(str(scan))
    spline.SetBasisToR()
    spline.SetSourceLandmarks(_points(read_landmarks(scan)))
    spline.SetTargetLandmarks(_points(landmarks))
    warp.SetInputConnection(reader.GetOutputPort())
    warp.SetTransform(spline)
    warp.SetOutputPointsPrecision(vtk.vtkAlgorithm.DOUBLE_PRECISION)
    warp.Update()
    return vtk_to_numpy(reader.GetOutput().GetPoints().GetData()).astype(float), warp.GetOutput()


def _arrays(mesh: Any) -> tuple[Floats, Any]:
    triangles = vtk_to_numpy(mesh.GetPolys().GetConnectivityArray()).reshape(-1, 3)
    return vtk_to_numpy(mesh.GetPoints().GetData()), triangles.astype(np.int64)


def vtk_search(locator_name: str, mesh: Any, queries: Floats) -> tuple[Floats, Any]:
    locator, cell = getattr(vtk, locator_name)(), vtk.vtkGenericCell()
    locator.SetDataSet(mesh)
    locator.BuildLocator()
    point, triangle, part, squared = [0.0] * 3, vtk.reference(0), vtk.reference(0), vtk.reference(0.0)
    points, triangles, find = [], [], locator.FindClosestPoint
    for query in queries.tolist():
        find(query, point, cell, triangle, part, squared)
        points.append(point[:])
        triangles.append(triangle.get())
    return np.array(points), np.array(triangles)


def igl_search(mesh: Any, queries: Floats) -> tuple[Floats, Any]:
    _, triangles, points = igl.point_mesh_squared_distance(queries, *_arrays(mesh))
    return points, triangles


def correspond(scan: Path, landmarks: Floats, base: Floats, search: Search) -> tuple[Floats, Floats]:
    """The points, and their distances once warped."""
    original, mesh = _warp(scan, landmarks)
    points, found = search(mesh, base)
    vertices, triangles = _arrays(mesh)
    corners = triangles[found]
    weights = igl.barycentric_coordinates(points, *(vertices[corners[:, k]] for k in range(3)))
    return np.einsum("vk,vka->va", weights, original[corners]), np.linalg.norm(points - base, axis=1)


def build_on(scans: list[Path], landmarks: Floats, base: Floats, search: Search, processes: int) -> Model:
    with parallel_config("loky", inner_max_num_threads=1):
        found = Parallel(processes)(delayed(correspond)(scan, landmarks, base, search) for scan in scans)
    kept = np.max([distances for _, distances in found], axis=0) < 20
    aligned, mean = procrustes(np.array([points[kept] for points, _ in found]), base[kept])
    rows = (aligned - mean).reshape(len(scans), -1)
    values, vectors = np.linalg.eigh(rows @ rows.T)
    count = int(np.searchsorted(values[::-1].cumsum(), 0.98 * values.sum())) + 1
    values, vectors = values[::-1][:count], vectors[:, ::-1][:, :count]
    modes = (vectors / np.sqrt(values)).T @ rows
    scores = rows @ modes.T * np.sign(modes @ mean.ravel())
    return Model(mean, values / (len(scans) - 1), scores)


def mean_landmarks(scans: list[Path]) -> Floats:
    landmarks = np.array([read_landmarks(scan) for scan in scans])
    return procrustes(landmarks, landmarks[0])[1]


def build(scans: list[Path], base: Path, search: Search, processes: int) -> Model:
    landmarks = mean_landmarks(scans)
    return build_on(scans, landmarks, _arrays(_warp(base, landmarks)[1])[0].copy(), search, processes)
