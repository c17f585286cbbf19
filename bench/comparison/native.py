"""Calls into the libraries built from bench/native."""

import ctypes
import json
import weakref
from pathlib import Path
from typing import Any

import numpy as np


class NativeError(RuntimeError):
    """C++ threw."""


class Library:
    def __init__(self, path: Path) -> None:
        self._entry = ctypes.CDLL(str(path)).facewright_bench_call
        self._entry.restype = ctypes.c_char_p

    def __call__(self, name: str, /, **request: Any) -> Any:
        reply = json.loads(self._entry(name.encode(), json.dumps(request, default=_encode).encode()))
        if "error" in reply:
            raise NativeError(reply["error"])
        return reply["result"]


class Held:
    """A C++ object that lives as long as this one."""

    def __init__(self, library: Library, handle: int) -> None:
        self._handle = handle
        weakref.finalize(self, library, "release", handle=handle)

    def as_argument(self) -> Any:
        return self._handle


def _encode(value: Any) -> Any:
    if not isinstance(value, np.ndarray):
        return value.as_argument()
    if not value.flags.c_contiguous:
        raise ValueError("C++ takes contiguous arrays only")
    return {"address": value.ctypes.data, "size": value.size}
