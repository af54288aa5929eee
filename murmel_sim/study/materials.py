"""The values that nobody knows exactly, and the range over which each is tried."""

from collections import defaultdict
from collections.abc import Collection, Iterator
from dataclasses import dataclass, replace

import numpy as np

from murmel_sim.board.board import Board
from murmel_sim.board.layout import parts_in
from murmel_sim.board.parts.part import Obstacle
from murmel_sim.common.files.problems import InputError
from murmel_sim.common.files.yaml_document import dotted
from murmel_sim.study.trial import first_line
from murmel_sim.study.variants import Change

BETWEEN_MARBLES = ("marble.bounce", "marble.friction")

_OF_THE_BOARD = (
    "wall.bounce",
    "wall.friction",
    "floor.bounce",
    "floor.friction",
    "floor.rolling_resistance",
    *BETWEEN_MARBLES,
    "edges.tip",
)
_OF_PARTS = ("bounce", "friction", "hinge_friction")
_SANDED = 0.5  # mm
_STEPS_BACK = 10


@dataclass(frozen=True)
class Material:
    """The ``paths`` that share one uncertain value. A ``note`` says why its range was cut short."""

    paths: tuple[str, ...]
    drawn: float
    low: float
    high: float
    note: str = ""

    @property
    def name(self) -> str:
        first, *others = self.paths
        return f"{first} and {len(others)} more" if others else first

    @property
    def ends(self) -> tuple[Change, Change]:
        return self.at(self.low), self.at(self.high)

    def at(self, value: float) -> Change:
        values = {} if value == self.drawn else dict.fromkeys(self.paths, value)
        return Change(self.name, round(value - self.drawn, 9), values, value)


def material_values(board: Board) -> dict[str, float]:
    """By path. A part that has none of its own follows the board's `wall`."""
    paths = [*_OF_THE_BOARD, *["edges.rim"] * bool(board.ramps)]
    return {path: board.value(path) for path in paths} | dict(_own_values(board))


def materials_of(board: Board, without: Collection[str]) -> list[Material]:
    """Parts of one kind that have the same value are taken to be of one material."""
    alike = defaultdict(list)
    for path, value in material_values(board).items():
        if path not in without:
            section, *_, key = path.split(".")
            alike[section, key, value].append(path)
    return [
        _within_checks(board, Material(tuple(paths), value, *_range(key, value)))
        for (_, key, value), paths in alike.items()
        if value or key not in ("rolling_resistance", "hinge_friction")  # Half of 0 is no range.
    ]


def _own_values(board: Board) -> Iterator[tuple[str, float]]:
    for path, _, part in parts_in(board._file):
        for key in _OF_PARTS if isinstance(part, Obstacle) else ():
            if (value := getattr(part, key, None)) is not None:
                yield dotted((*path, key)), value


def _range(key: str, value: float) -> tuple[float, float]:
    if key == "bounce":
        low, high = value - 0.15, min(value + 0.15, 1.0)
    elif key == "friction":
        low, high = value - 0.1, min(value + 0.1, 2.0)
    elif key in ("rim", "tip"):
        low, high = (0.0, _SANDED) if value <= _SANDED else (_SANDED, value)
    else:
        low, high = value / 2, value * 1.5
    return round(max(low, 0.0), 9), round(high, 9)


def _within_checks(board: Board, material: Material) -> Material:
    """Lower the high end until the board is valid: a shallow pocket has no room for a wide rim."""
    fault = ""
    for high in np.linspace(material.high, material.drawn, _STEPS_BACK + 1).round(9).tolist():
        try:
            board.with_values(material.at(high).values)
            break
        except InputError as error:
            fault = fault or first_line(error)
    if not fault:
        return material
    note = f"{material.name} is raised no further than {high:g}. At {material.high:g}: {fault}"
    return replace(material, high=high, note=note)
