"""Facewright's executors and buffers."""

import math
from typing import Any

import numpy as np
from numpy.typing import DTypeLike, NDArray

from comparison.native import Held, Library


class Executor(Held):
    def __init__(self, bridge: Library, threads: int, instructions: str, *, cuda: bool = False) -> None:
        opened = bridge("open_executor", cuda=cuda, threads=threads, instructions=instructions)
        super().__init__(bridge, opened["handle"])
        self.bridge = bridge
        self.machine = "gpu" if cuda else instructions
        self.description: str = opened["description"]

    def __call__(self, name: str, /, **request: Any) -> Any:
        return self.bridge(name, executor=self, **request)

    def hold(self, name: str, /, **request: Any) -> Held:
        return Held(self.bridge, self(name, **request))

    def allocate(self, *shape: int, dtype: DTypeLike = np.float64) -> "Buffer":
        memory = self("allocate", bytes=math.prod(shape) * np.dtype(dtype).itemsize)
        return Buffer(self, memory, shape, dtype)

    def upload(self, array: NDArray[Any]) -> "Buffer":
        array = np.ascontiguousarray(array)
        return Buffer(self, self("upload", host=array.ctypes.data, bytes=array.nbytes), array.shape, array.dtype)


class Buffer(Held):
    """An array in an executor's memory."""

    def __init__(self, executor: Executor, memory: dict[str, int], shape: tuple[int, ...], dtype: DTypeLike) -> None:
        super().__init__(executor.bridge, memory["handle"])
        self._executor, self._address, self._dtype = executor, memory["address"], dtype
        self.shape = shape

    def as_argument(self) -> Any:
        return {"address": self._address, "size": math.prod(self.shape)}

    def download(self, last: int | None = None) -> NDArray[Any]:
        """Every row, or the last few."""
        rows = min(last or self.shape[0], self.shape[0])
        host = np.empty((rows, *self.shape[1:]), self._dtype)
        source = self._address + (self.shape[0] - rows) * host[:1].nbytes
        self._executor("download", source=source, host=host.ctypes.data, bytes=host.nbytes)
        return host
