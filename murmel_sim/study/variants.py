"""Measure many variants of a board, side by side."""

from collections.abc import Collection, Mapping, Sequence
from dataclasses import dataclass
from functools import partial

from murmel_sim.board.board import Board, numbers_at
from murmel_sim.board.layout import unused_paths
from murmel_sim.common.files.arguments import Progress
from murmel_sim.common.files.problems import InputError, first_line, quote
from murmel_sim.common.stats.parallel import run_numbered
from murmel_sim.study.measures import NO_FIGURE, Estimate, Measure
from murmel_sim.study.trial import Trial

Values = Mapping[str, float]


@dataclass(frozen=True)
class Change:
    """The value at ``path`` is off by ``error``. For a material, that brings it ``to`` a number."""

    path: str
    error: float
    values: Values  # empty if the board stays as it is
    to: float | None = None

    def __str__(self) -> str:
        return f"{self.path} {self.error:+g}" if self.to is None else f"{self.path} at {self.to:g}"


@dataclass(frozen=True)
class Variant:
    """One variant's figures, or the ``fault`` that keeps it from being flown."""

    figures: tuple[Estimate, ...]
    fault: str | None = None


def measure_variants(
    board: Board,
    changes: Sequence[Values],
    measures: Sequence[Measure],
    trial: Trial,
    jobs: int | None,
    progress: Progress | None = None,
) -> list[Variant]:
    work = partial(_measured, board, measures, trial, changes)
    return list(run_numbered(work, range(len(changes)), 1, jobs, progress))


def _measured(
    board: Board, measures: Sequence[Measure], trial: Trial, changes: Sequence[Values], one: range
) -> Variant:
    try:
        values = changes[one.start]
        return Variant(tuple(trial.run(board.with_values(values) if values else board, measures)))
    except InputError as error:
        return Variant((NO_FIGURE,) * len(measures), first_line(error))


def variable_paths(board: Board, pattern: str) -> list[str]:
    """The numbers that the pattern matches. Raises InputError if changing them does nothing."""
    paths = list(numbers_at(board, pattern))
    check_effect(board, pattern, paths)
    return paths


def check_effect(board: Board, pattern: str, paths: Collection[str]) -> None:
    """Refuse a pattern if changing the paths that it matches does nothing."""
    unused = unused_paths(board)
    if not all({path, path.rpartition(".")[0]} & unused for path in paths):
        return
    if all(path.startswith("defaults.") for path in paths):
        raise InputError(f"{pattern} changes nothing, as no part of this board inherits it")
    raise InputError(
        f"{pattern} changes nothing: a plunger and a start's pocket come with release: lift, "
        "and the `hand` acts only without it"
    )


def claim(reached: dict[str, str], board: Board, pattern: str) -> None:
    """Note the values that the pattern varies, and refuse those that another varies already."""
    paths = board._paths().each(pattern)
    for path in paths:
        for other, by in reached.items():
            if f"{path}.".startswith(f"{other}.") or other.startswith(f"{path}."):
                raise InputError(f"{max(path, other)} is already varied by {quote(by)}")
    reached |= dict.fromkeys(paths, pattern)


def shifted(board: Board, pattern: str, amount: float) -> dict[str, float]:
    """Each value that the pattern matches, moved by the amount as built, so after any stretch."""
    values = numbers_at(board, pattern)
    return {path: value + amount / stretch_at(board, path) for path, value in values.items()}


def stretch_at(board: Board, path: str) -> float:
    """The factor by which `stretch` scales the value at this path."""
    stretch = board._file.stretch
    return {"at.x": stretch.x, "at.y": stretch.y}.get(path[-4:], 1.0)
