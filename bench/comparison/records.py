"""What rows report."""

from dataclasses import dataclass, field
from typing import NamedTuple


class Check(NamedTuple):
    """A relative difference between two results, and the most that is allowed."""

    error: float
    tolerance: float

    @property
    def holds(self) -> bool:
        return self.error <= self.tolerance


class Work(NamedTuple):
    """The least that a job must compute and move."""

    operations: float = 0
    bytes: float = 0


@dataclass(frozen=True)
class Peak:
    """The operations and bytes that a machine gets through in a second."""

    machine: str
    description: str
    rates: Work


@dataclass
class Line:
    case: str
    machine: str = ""
    seconds: float | None = None
    peer: str = ""
    peer_seconds: float | None = None
    target_ratio: float | None = None
    target_seconds: float | None = None
    work: Work | None = None
    checks: list[Check] = field(default_factory=list)
    notes: list[str] = field(default_factory=list)
    failed: bool = False

    @property
    def sound(self) -> bool:
        """A missed target is a finding. A crash or a disagreement is a fault."""
        return not self.failed and all(check.holds for check in self.checks)


Record = Line | Peak
