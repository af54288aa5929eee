"""Compare two pieces of work by turns, each in a process of its own."""

import json
import os
import subprocess
import sys
from collections.abc import Callable
from dataclasses import dataclass
from pathlib import Path
from statistics import median

WORKLOADS = Path(__file__).with_name("workloads.py")


class Worker:
    """A Python that does `workloads`. It starts when first asked, and then stays warm."""

    def __init__(self, folder, source):
        """``source`` is a checkout to import from, in place of what is installed."""
        self._command, self._folder, self._process = [sys.executable, "-P", WORKLOADS], folder, None
        self._environment = os.environ | {"PYTHONPATH": str(source)}

    def doing(self, workload, **arguments):
        """A function that takes a seed, has the work done, and returns its figure."""
        return lambda seed: self._ask(workload, arguments | {"seed": seed})

    def close(self):
        if self._process:
            self._process.communicate()
            self._process = None

    def _ask(self, workload, arguments):
        pipes = {"stdin": subprocess.PIPE, "stdout": subprocess.PIPE, "text": True}
        self._process = self._process or subprocess.Popen(
            self._command, cwd=self._folder, env=self._environment, **pipes
        )
        print(json.dumps([workload, arguments], default=str), file=self._process.stdin, flush=True)
        if answer := self._process.stdout.readline():
            return float(answer)
        self.close()
        raise ChildProcessError(f"{workload} failed in {self._environment['PYTHONPATH']}")


@dataclass(frozen=True)
class Row:
    """A figure of ours, and the ``other`` that it is compared with. The ratio is ours over that."""

    title: str
    unit: str
    ours: Callable[[int], float]
    other: Callable[[int], float] | None = None
    other_name: str = ""
    is_slow: bool = False  # so it gets one turn, and no turn to warm up
    least_ratio: float | None = None
    most_ratio: float | None = None
    most: float | None = None


@dataclass(frozen=True)
class Result:
    """Each list has a figure for each turn."""

    row: Row
    ours: list[float]
    others: list[float]

    @property
    def ratios(self):
        return [ours / other for ours, other in zip(self.ours, self.others, strict=False)]

    @property
    def verdict(self):
        """The figure that has a target, that target, and whether it is met; or None."""
        row = self.row
        if row.most:
            ours = median(self.ours)
            return f"{_number(ours)} {row.unit}", f"{row.most:g} {row.unit}", ours <= row.most
        if not (row.most_ratio or row.least_ratio):
            return None
        ratio = median(self.ratios)
        if row.most_ratio:
            return f"{ratio:.2f} x", f"<= {row.most_ratio:g} x", ratio <= row.most_ratio
        return f"{ratio:.2f} x", f"{row.least_ratio:g} x", ratio >= row.least_ratio

    @property
    def cells(self):
        """The title, our figure, the other's, and the ratio with its range."""
        row, ratios = self.row, self.ratios
        ours = f"{_number(median(self.ours))} {row.unit}".strip()
        if not ratios:
            return [row.title, ours, "", ""]
        other = f"{_number(median(self.others))} {row.unit}".strip()
        spread = f" ({_number(min(ratios))}–{_number(max(ratios))})" if len(ratios) > 1 else ""
        return [row.title, ours, f"{other} for {row.other_name}", _number(median(ratios)) + spread]


def take_turns(row, turns):
    """Both sides get the same seed in a turn, and they begin in alternation."""
    ours, others = [], []
    sides = [(row.ours, ours), *([(row.other, others)] if row.other else [])]
    if not row.is_slow:
        for work, _ in sides:
            work(0)
    for seed in range(1, turns + 1):
        for work, figures in sides if seed % 2 else reversed(sides):
            figures.append(work(seed))
    return Result(row, ours, others)


def _number(value):
    return f"{value:,.{0 if value >= 100 else 1 if value >= 10 else 2}f}"
