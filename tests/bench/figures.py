"""What a benchmark reports, and how to time things on a machine that is doing other work."""

import statistics
import time
from typing import NamedTuple


class Figure(NamedTuple):
    what: str
    unit: str
    value: float
    baseline: float | None = None
    ratio_max: float | None = None
    value_max: float | None = None  # For a target that is no ratio.
    note: str = ""

    @property
    def met(self):
        limit = self.ratio_max * self.baseline if self.ratio_max else self.value_max
        return limit is None or self.value <= limit

    def cells(self):
        baseline = self.baseline
        limit = "" if self.value_max is None else self._amount(self.value_max)
        limit = f"{self.ratio_max:g}x" if self.ratio_max else limit
        return (
            self.what,
            self._amount(self.value),
            "" if baseline is None else self._amount(baseline),
            f"{self.value / baseline:.2f}x" if baseline else "",
            limit,
            limit and ("met" if self.met else "MISSED"),
            self.note,
        )

    def _amount(self, value):
        digits = f"{value:,.0f}" if value >= 100 else f"{value:.3g}"
        return f"{digits} {self.unit}".strip()


def table(figures):
    """As Markdown that also lines up in a terminal."""
    rows = [("What", "Figure", "Baseline", "Ratio", "At most", "Target", "Notes")]
    rows += [figure.cells() for figure in figures]
    widths = [max(map(len, column)) for column in zip(*rows, strict=True)]
    rows.insert(1, ["-" * width for width in widths])
    return "\n".join(f"| {' | '.join(map(str.ljust, row, widths))} |" for row in rows)


def seconds(action, times=1):
    """The processor time that `action` takes, as the mean of several calls."""
    started = time.process_time()
    for _ in range(times):
        action()
    return (time.process_time() - started) / times


def in_turn(rounds, *trials):
    """The mean result of each trial. They take turns, so that a busy spell slows them alike."""
    results = [[trial() for trial in trials] for _ in range(rounds)]
    return [statistics.fmean(column) for column in zip(*results, strict=True)]


def percentile(values, percent):
    return sorted(values)[len(values) * percent // 100]
