"""Enters the batched peers in a race on the GPU."""

from collections.abc import Callable, Sequence
from functools import cache
from typing import Any

from comparison.contest import Contender
from comparison.peers.arrays import Array, ArrayLibrary, cupy_library, torch_library

LIBRARIES: dict[str, Callable[[], ArrayLibrary]] = {"PyTorch": torch_library, "CuPy": cupy_library}


def device_contender(
    name: str, solve: Callable[..., Sequence[Array]], inputs: Sequence[Array], read: Callable[..., Any], **entry: Any
) -> Contender:
    """Times solve(library, *inputs), with inputs and outputs on the device. `read` gets the outputs on the host."""
    library = LIBRARIES[name]

    @cache  # The warm-up pays for the import and the upload.
    def placed() -> list[Array]:
        return [library().place(array) for array in inputs]

    def run() -> Sequence[Array]:
        outputs = solve(library(), *placed())
        library().synchronise()
        return outputs

    return Contender(name, run, lambda outputs: read(*map(library().to_host, outputs)), **entry)
