"""Timing, and the choice of the fastest peer."""

import math
import statistics
import time
from collections.abc import Callable, Iterable
from dataclasses import dataclass, field
from typing import Any, NamedTuple

import numpy as np
from numpy.typing import ArrayLike

from comparison.records import Check, Line

# A run this long needs no warm-up, and is not repeated.
LONG_RUN_SECONDS = 20
HEAT_REPEATS = 2
# A setting leaves its heat when its warm-up takes this many times as long as the best so far.
HOPELESS = 2


class SelfTimed(NamedTuple):
    """What a run returns if only a part of it is to count."""

    seconds: float
    result: Any


@dataclass(frozen=True)
class Contender:
    name: str
    run: Callable[[], Any]
    read: Callable[[Any], Any] = lambda result: result  # Turns what a run returns into what is compared; not timed
    setting: str = ""
    share: float = 1  # Of the work. Its time is scaled up, so the cost must be linear
    starts_warm: bool = False  # Whether its first run is a fair guide. On a GPU that also loads kernels and allocates

    def __str__(self) -> str:
        return f"{self.name}, {self.setting}" if self.setting else self.name


@dataclass(frozen=True)
class Timing:
    contender: Contender
    seconds: float
    runs: int
    result: Any


@dataclass
class Standings:
    """Each peer at its best setting, fastest first."""

    timings: list[Timing] = field(default_factory=list)
    notes: list[str] = field(default_factory=list)


def timed(run: Callable[[], Any]) -> SelfTimed:
    start = time.perf_counter()
    result = run()
    return result if isinstance(result, SelfTimed) else SelfTimed(time.perf_counter() - start, result)


def measure(contender: Contender, repeats: int, patience: float = math.inf) -> Timing:
    """The median of the runs that follow a warm-up, unless that takes longer than the patience."""
    seconds, result = timed(contender.run)
    times = [seconds]
    if seconds < min(LONG_RUN_SECONDS, patience * contender.share):
        times.clear()
        for _ in range(repeats):
            del result
            seconds, result = timed(contender.run)
            times.append(seconds)
    timing = Timing(contender, statistics.median(times) / contender.share, len(times), contender.read(result))
    print(f"    {contender}: {timing.seconds:.4g} s", flush=True)
    return timing


def race(peers: Iterable[Contender], repeats: int, qualifies: Callable[[Any], bool] = lambda _: True) -> Standings:
    """Short heats find each peer's best setting, which is then measured afresh. A peer that fails is noted."""
    settings: dict[str, list[Contender]] = {}
    for peer in peers:
        settings.setdefault(peer.name, []).append(peer)
    standings = Standings()

    def finishers(entrants: list[Contender], *, heat: bool) -> list[Timing]:
        timings: list[Timing] = []
        for entrant in entrants:
            best = min((timing.seconds for timing in timings if heat and entrant.starts_warm), default=math.inf)
            try:
                timing = measure(entrant, HEAT_REPEATS if heat else repeats, HOPELESS * best)
            except Exception as error:  # Whatever a third party's library raises
                standings.notes.append(f"{entrant} did not run: {error!r:.120}")
            else:
                timings += [timing] if qualifies(timing.result) else []
        return sorted(timings, key=lambda timing: timing.seconds)

    finalists = []
    for entrants in settings.values():
        finalists += entrants if len(entrants) == 1 else [t.contender for t in finishers(entrants, heat=True)[:1]]
    standings.timings = finishers(finalists, heat=False)
    return standings


def judge(line: Line, ours: Timing, peers: Standings, compare: Callable[[Any, Any], list[Check]]) -> Line:
    """Fills a line in. Our result is checked against every peer's, and the worst agreement is kept."""
    line.seconds = ours.seconds
    line.notes += peers.notes
    if not peers.timings:
        line.failed = True
        line.notes.append("no peer finished")
        return line
    best, *others = peers.timings
    line.peer, line.peer_seconds = str(best.contender), best.seconds
    by_peer = [compare(ours.result, peer.result) for peer in peers.timings]
    line.checks += [max(kind, key=lambda check: (not check.holds, check.error)) for kind in zip(*by_peer, strict=True)]
    if best.contender.share < 1:
        line.notes.append(f"the peer did {best.contender.share:.1%} of the work, and its time is scaled up")
    line.notes += [f"{timing.contender.name} ran once" for timing in (ours, best) if timing.runs == 1]
    line.notes += [f"{other.contender.name} takes {other.seconds / best.seconds:.2f}x as long" for other in others]
    return line


def difference(ours: ArrayLike, theirs: ArrayLike) -> float:
    """The greatest difference in any row, as a share of that row's largest entry."""
    first, second = (np.reshape(array, (len(np.atleast_1d(array)), -1)) for array in (ours, theirs))
    return float((np.abs(first - second).max(1) / np.abs(second).max(1)).max())
