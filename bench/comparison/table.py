"""The records as text."""

from comparison.records import Line, Peak, Record

HEADINGS = ["Case", "On", "Ours", "Peer", "Ratio", "Target", "Of peak", "Difference", "Fastest peer", "Notes"]


def _duration(seconds: float | None) -> str:
    if seconds is None:
        return ""
    return f"{seconds:.2f} s" if seconds >= 1 else f"{1e3 * seconds:.{2 if seconds < 0.1 else 0}f} ms"


def _ratio(line: Line) -> float | None:
    return line.peer_seconds / line.seconds if line.peer_seconds and line.seconds else None


def _target(line: Line) -> str:
    if line.target_ratio and (ratio := _ratio(line)):
        return f"{line.target_ratio:g}x {'met' if ratio >= line.target_ratio else 'SHORT'}"
    if line.target_seconds and line.seconds:
        return f"{line.target_seconds:g} s {'met' if line.seconds <= line.target_seconds else 'SHORT'}"
    return ""


def _share_of_peak(line: Line, peak: Peak | None) -> str:
    """Of the limit that the work comes nearer to."""
    if not (line.work and line.seconds and peak):
        return ""
    floor, limit = max(
        (line.work.operations / peak.rates.operations, "FMA"), (line.work.bytes / peak.rates.bytes, "mem")
    )
    return f"{floor / line.seconds:.0%} {limit}"


def _agreement(line: Line) -> str:
    errors = " ".join(f"{check.error:.0e}" for check in line.checks)
    return "FAILED" if line.failed else errors if line.sound else f"{errors} DISAGREE"


def columns(rows: list[list[str]]) -> list[str]:
    widths = [max(map(len, column)) for column in zip(*rows, strict=True)]
    return ["  ".join(cell.ljust(width) for cell, width in zip(row, widths, strict=True)).rstrip() for row in rows]


def render(records: list[Record]) -> str:
    peaks = {record.machine: record for record in records if isinstance(record, Peak)}
    footnotes: dict[str, int] = {}
    rows = [HEADINGS]
    for line in (record for record in records if isinstance(record, Line)):
        ratio = _ratio(line)
        note = "; ".join(line.notes)
        rows.append(
            [
                line.case,
                line.machine,
                _duration(line.seconds) or "not measured",
                _duration(line.peer_seconds),
                f"{ratio:.1f}x" if ratio else "",
                _target(line),
                _share_of_peak(line, peaks.get(line.machine)),
                _agreement(line),
                line.peer,
                f"[{footnotes.setdefault(note, len(footnotes) + 1)}]" if note else "",
            ]
        )
    machines = [
        f"{peak.machine}: {peak.description}; measured peaks "
        f"{peak.rates.operations / 1e9:,.0f} GFLOP/s (FMA) and {peak.rates.bytes / 1e9:,.0f} GB/s (mem)"
        for peak in peaks.values()
    ]
    notes = [f"[{number}] {note}" for note, number in footnotes.items()]
    return "\n".join([*notes, "", *machines, "", *columns(rows)]).strip()
