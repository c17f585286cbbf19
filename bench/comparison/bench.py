"""What every row is given."""

from functools import cached_property

from comparison.faces import DISTINCT_FACES, DISTINCT_GPU_FACES, Faces
from comparison.native import Library
from comparison.product import Executor
from comparison.settings import Settings


class Bench:
    def __init__(self, settings: Settings) -> None:
        self.settings = settings
        self.bridge = Library(settings.build / "libfacewright-bridge.so")
        self._supported: list[str] = self.bridge("instruction_sets")

    @cached_property
    def cpus(self) -> list[Executor]:
        """One for each instruction set asked for: by default, AVX2 and AVX-512 where the CPU has them."""
        chosen = self.settings.instructions or self._supported[1:] or self._supported
        return [Executor(self.bridge, self.settings.threads, name) for name in chosen]

    @cached_property
    def widest_cpu(self) -> Executor:
        return Executor(self.bridge, self.settings.threads, self._supported[-1])

    @cached_property
    def gpu(self) -> Executor:
        return Executor(self.bridge, self.settings.threads, self._supported[-1], cuda=True)

    @cached_property
    def cuda_peers(self) -> Library:
        return Library(self.settings.build / "libfacewright-cuda-peers.so")

    @cached_property
    def faces(self) -> Faces:
        return self.distinct_faces(DISTINCT_FACES)

    @cached_property
    def gpu_faces(self) -> Faces:
        return self.distinct_faces(DISTINCT_GPU_FACES)

    def distinct_faces(self, most: int) -> Faces:
        return Faces(self.widest_cpu, self.settings.scratch, min(self.count(most), most))

    def count(self, default: int) -> int:
        return self.settings.faces or default
