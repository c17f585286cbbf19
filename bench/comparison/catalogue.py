"""The rows, by name. Each is imported only in its own process, so a missing package costs only the rows that use it."""

from dataclasses import dataclass, field


@dataclass(frozen=True)
class Row:
    module: str
    function: str
    seconds: float  # Its time limit
    options: dict[str, bool] = field(default_factory=dict)


CPU_ROWS = {
    "peak": Row("peaks", "on_cpu", 60),
    "energy": Row("energy", "on_cpu", 300),
    "eigenvalues": Row("spectra", "on_cpu", 600, {"with_vectors": False}),
    "eigenvectors": Row("spectra", "on_cpu", 600, {"with_vectors": True}),
    "modes": Row("modes", "one_set", 600),
    "scan-modes": Row("modes", "many_scans", 600, {"on_gpu": False}),
    "whole-spectrum": Row("modes", "whole_spectrum", 600),
    "mode-accuracy": Row("modes", "beside_dense_solve", 300),
    "variograms": Row("variograms", "on_cpu", 300),
    "field-variograms": Row("fields", "variograms", 600),
    "kriging": Row("fields", "from_every_point", 900),
    "local-kriging": Row("fields", "from_neighbours", 900),
    "klt": Row("klt", "on_cpu", 300),
    "fuzzy": Row("clustering", "on_cpu", 600),
    "forms": Row("forms", "on_cpu", 600),
    "reading": Row("reading", "on_cpu", 600),
    "meshes": Row("scans", "reading", 600),
    "closest-points": Row("scans", "closest_points", 300),
    "seal-lines": Row("seal_lines", "on_cpu", 600),
    "models": Row("models", "beside_vtk", 1200),
    "model-quality": Row("models", "quality", 600),
    "model-scaling": Row("models", "scaling", 3600),
    "bootstrap": Row("growth", "on_cpu", 300),
    "plugs": Row("plugs", "on_cpu", 1200),
    "assignment": Row("assignment", "on_cpu", 600),
    "command": Row("command", "beside_script", 1200),
    "scaling": Row("command", "scaling", 1200),
}
GPU_ROWS = {
    "gpu-peak": Row("peaks", "on_gpu", 40),
    "gpu-sizing": Row("sizing", "on_gpu", 100),
    "gpu-million": Row("energy", "million_on_gpu", 40),
    "gpu-energy": Row("energy", "on_gpu", 100),
    "gpu-scan-modes": Row("modes", "many_scans", 70, {"on_gpu": True}),
    "gpu-eigenvalues": Row("spectra", "on_gpu", 60, {"with_vectors": False}),
    "gpu-eigenvectors": Row("spectra", "on_gpu", 60, {"with_vectors": True}),
    "gpu-variograms": Row("variograms", "on_gpu", 70),
    "gpu-fuzzy": Row("clustering", "on_gpu", 50),
}
ROWS = CPU_ROWS | GPU_ROWS
GROUPS = {"cpu": CPU_ROWS, "gpu": GPU_ROWS, "all": ROWS}


def select(names: list[str]) -> list[str]:
    """Expands groups, and puts the peak of each machine before its first row."""
    rows = [row for name in names for row in GROUPS.get(name, [name])]
    return list(dict.fromkeys(each for row in rows for each in ("gpu-peak" if row in GPU_ROWS else "peak", row)))
