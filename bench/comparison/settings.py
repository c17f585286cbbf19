"""What the command line chose."""

from dataclasses import dataclass
from pathlib import Path
from typing import NamedTuple


class SetSize(NamedTuple):
    """Points in a set: fixed, or drawn for each face from a range."""

    least: int
    most: int

    @staticmethod
    def parse(text: str) -> "SetSize":
        least, _, most = text.partition("-")
        return SetSize(int(least), int(most or least))

    @property
    def varies(self) -> bool:
        return self.least != self.most

    def __str__(self) -> str:
        return f"{self.least}-{self.most}" if self.varies else str(self.most)


@dataclass(frozen=True)
class Settings:
    """Where a choice is empty or None, each row has its own default."""

    build: Path
    scratch: Path
    threads: int
    repeats: int
    faces: int | None
    sizes: list[SetSize]
    instructions: list[str]
