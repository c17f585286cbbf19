"""gstat, PyKrige and GSTools, each given the same model in its own terms. Kriging returns (2, places)."""

import math
import subprocess
from pathlib import Path
from typing import NamedTuple

import numpy as np

from comparison.contest import SelfTimed
from comparison.point_sets import Floats


class Model(NamedTuple):
    """In Facewright's terms. The shape is spherical or exponential."""

    shape: str
    nugget: float
    sill: float
    range: float

    @property
    def scale(self) -> float:
        """What gstat and GSTools call the range."""
        return self.range / 3 if self.shape == "exponential" else self.range


def _run_gstat(scratch: Path, points: Floats, *arguments: object) -> tuple[float, Floats]:
    points.tofile(scratch / "points")
    command = ["Rscript", Path(__file__).with_name("gstat.R"), scratch / "points", *arguments]
    printed = np.array(subprocess.check_output(list(map(str, command)), text=True).split(), float)
    return printed[0], printed[1:]


def gstat_variogram(scratch: Path, points: Floats, cutoff: float, lags: int) -> SelfTimed:
    return SelfTimed(*_run_gstat(scratch, points, "variogram", cutoff, lags))


def gstat_kriging(scratch: Path, points: Floats, places: Floats, model: Model, nmax: int, processes: int) -> SelfTimed:
    places.tofile(scratch / "places")
    terms = [model.shape[:3].title(), model.nugget, model.sill, model.scale]
    seconds, found = _run_gstat(scratch, points, "krige", scratch / "places", *terms, nmax or math.inf, processes)
    return SelfTimed(seconds, found.reshape(2, -1))


def gstools_variogram(points: Floats, cutoff: float, lags: int, threads: int) -> Floats:
    import gstools

    gstools.config.NUM_THREADS = threads
    return np.asarray(gstools.vario_estimate(points[:, :2].T, points[:, 2], np.linspace(0, cutoff, lags + 1))[1])


def gstools_kriging(points: Floats, places: Floats, model: Model, threads: int) -> Floats:
    import gstools

    gstools.config.NUM_THREADS = threads
    shape = getattr(gstools, model.shape.title())(dim=2, var=model.sill, len_scale=model.scale, nugget=model.nugget)
    kriging = gstools.krige.Ordinary(shape, points[:, :2].T, points[:, 2], exact=True, pseudo_inv=False)
    return np.array(kriging(places[:, :2].T))


def pykrige_kriging(points: Floats, places: Floats, model: Model, neighbours: int, backend: str) -> Floats:
    from pykrige.ok import OrdinaryKriging

    terms = {"psill": model.sill, "range": model.range, "nugget": model.nugget}
    kriging = OrdinaryKriging(*points.T, variogram_model=model.shape, variogram_parameters=terms)
    x, y, _ = places.T
    return np.array(kriging.execute("points", x, y, backend=backend, n_closest_points=neighbours or None))
