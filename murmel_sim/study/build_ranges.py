"""The ranges of a board's build errors and materials."""

import math
from collections import defaultdict
from collections.abc import Iterable, Iterator, Mapping
from dataclasses import dataclass
from functools import cache
from typing import NamedTuple, TypeVar

from murmel_sim.board.board import Board
from murmel_sim.board.layout import parts_in, primitives
from murmel_sim.board.parts.part import Obstacle
from murmel_sim.board.primitives import Pocket
from murmel_sim.common.files.fields import parse_number
from murmel_sim.common.files.problems import InputError
from murmel_sim.common.files.wording import listed
from murmel_sim.common.files.yaml_document import dotted
from murmel_sim.study.variants import Change, stretch_at, variable_paths

BETWEEN_MARBLES = ("marble.bounce", "marble.friction")

_ERRORS = {"tilt": 0.3, "side_tilt": 0.3, "marble.diameter": 0.2}
_POCKET_ERRORS = {"depth": 0.1, "at.x": 0.3, "at.y": 0.3, "lift.rise": 0.2, "lift.slope": 0.5}
_MATERIALS = (
    *("wall.bounce", "wall.friction", "wall.roughness"),
    *("floor.bounce", "floor.friction", "floor.rolling_resistance"),
    *(*BETWEEN_MARBLES, "edges.tip"),
)
# How far below and above its value a material is tried: by its path, or else by its key.
_REACH = {
    "marble.bounce": (0.05, 0.01),
    "marble.friction": (0.05, 0.08),
    "bounce": (0.15, 0.15),
    "friction": (0.1, 0.1),
    "roughness": (1.5, 2.0),
    "play": (0.9, 1.1),
}
_SANDED = 0.5  # mm
# The keys that may be 0 but not less, each with its highest value.
_LIMITS = {"bounce": 1.0, "friction": 2.0, "roughness": 15.0, "play": 15.0} | dict.fromkeys(
    ("rise", "slope", "speed", "rim", "tip", "rolling_resistance", "hinge_friction"), math.inf
)

_Kind = TypeVar("_Kind")


class Extent(NamedTuple):
    low: float
    drawn: float
    high: float


@dataclass(frozen=True)
class BuildRange:
    """A build error of the size ``error``, or without one a material, with its paths' extents."""

    name: str
    extents: Mapping[str, Extent]
    error: float | None = None

    @property
    def span(self) -> tuple[float, float]:
        """The lowest and the highest value of any of its paths."""
        lows, _, highs = zip(*self.extents.values(), strict=True)
        return min(lows), max(highs)

    @property
    def ends(self) -> tuple[Change, Change]:
        """The board with this alone too low, and too high."""
        return self._end(-1), self._end(1)

    def _end(self, side: int) -> Change:
        ends = {path: each.high if side > 0 else each.low for path, each in self.extents.items()}
        values = {path: end for path, end in ends.items() if end != self.extents[path].drawn}
        if self.error:
            return Change(self.name, side * self.error, values)
        path, end = next(iter(ends.items()))
        return Change(self.name, round(end - self.extents[path].drawn, 9), values, end)


class RangeTable:
    """What each path is given: at first the usual, and then whichever amount came last.

    It goes by each part's own paths, so that an amount can be given for some parts alone.
    """

    def __init__(self, board: Board) -> None:
        self.notes: list[str] = []  # on ranges that were cut short
        self._board, self._paths = board, board._paths()
        self._value, self._heirs = cache(self._paths.get), _heirs(board)
        self._errors = dict(_usual_errors(board))  # the name and the size of each path's
        self._usual = {path: name for path, (name, _) in self._errors.items()}
        self._amounts: dict[str, float | None] = dict.fromkeys(_material_paths(board))

    def give_tolerance(self, pattern: str, amount: float) -> None:
        for path, name in self._named(pattern).items():
            if path in self._amounts:
                self._amounts[path] = amount
            else:
                self._errors[path] = name, amount

    def give_error(self, pattern: str, typed: object) -> None:
        """This makes a build error even of a material."""
        variable_paths(self._board, pattern)
        try:
            size, names = abs(parse_number(typed)), self._named(pattern)
        except ValueError as error:
            raise InputError(f"the error of {pattern}: {error}") from None
        if not (size or names.keys() & {*self._amounts, *self._errors}):
            raise InputError(
                "0 removes a material or a build error, but the errors are "
                f"{listed(dict.fromkeys(self._usual.values()))}, not {pattern}"
            )
        self._errors |= {path: (name, size) for path, name in names.items()}

    def errors(self) -> Iterator[BuildRange]:
        for (name, size), paths in self._grouped(self._errors.items()):
            extents, is_cut = {}, False
            for path in paths:
                value, step = self._value(path), size / stretch_at(self._board, path)
                extents[path] = _within_limits(path, value - step, value, value + step)
                is_cut |= extents[path].low == 0 > value - step
            self.notes += [f"{name} is lowered no further than 0."] * is_cut
            yield BuildRange(name, extents, size)

    def materials(self) -> Iterator[BuildRange]:
        """Parts of one kind that have the same value are taken to be of one material."""
        sources = {heir: source for source, heirs in self._heirs.items() for heir in heirs}
        kinds = (
            (path, (sources.get(path, path).split(".")[0], _key(path), self._value(path), amount))
            for path, amount in self._amounts.items()
            if path not in self._errors
        )
        for (_, _, value, by), (first, *others) in self._grouped(kinds):
            low, high = _usual_reach(first, value) if by is None else (value - by, value + by)
            if first == "edges.rim" and (room := max(self._least_depth(), value)) < high:
                self.notes.append(f"{first} is raised no further than a pocket's depth, {room:g}.")
                high = room
            name = f"{first} and {len(others)} more" if others else first
            extent = _within_limits(first, low, value, high)
            yield BuildRange(name, dict.fromkeys((first, *others), extent))

    def _named(self, pattern: str) -> dict[str, str]:
        """Each path that the pattern stands for, with the name that its error gets."""
        key = pattern.strip().casefold()
        usual = {
            path: name
            for path, name in self._usual.items()
            if key in (name, name.partition("*.")[2])  # `lift.rise` is that of all plungers.
            or (key == "slopes.*.tilt" and name.startswith("slopes."))
        }
        matches = self._paths.each(pattern)
        return usual or {path: key for match in matches for path in self._heirs.get(match, [match])}

    def _grouped(self, kinds: Iterable[tuple[str, _Kind]]) -> Iterator[tuple[_Kind, list[str]]]:
        """The paths of each kind. A value stands for all its heirs, so a goal can still set it."""
        groups = defaultdict(list)
        for path, kind in kinds:
            groups[kind].append(path)
        for kind, paths in groups.items():
            for source, heirs in self._heirs.items():
                if set(heirs) <= set(paths):
                    paths = [source, *(path for path in paths if path not in heirs)]
            yield kind, paths

    def _least_depth(self) -> float:
        """Of any pocket in any build."""
        paths = (dotted((*pocket.path, "depth")) for pocket in primitives(self._board, Pocket))
        return float(min(self._value(path) - self._errors[path][1] for path in paths))


def _usual_errors(board: Board) -> Iterator[tuple[str, tuple[str, float]]]:
    """Each path, with its error's name and size. Starts that lift go with the ramps."""
    for key, size in _POCKET_ERRORS.items():
        pockets = [p for p in primitives(board, Pocket) if p.lift or not key.startswith("lift.")]
        name = f"{'ramps' if any(pocket.is_ramp for pocket in pockets) else 'earth'}.*.{key}"
        yield from ((f"{dotted(pocket.path)}.{key}", (name, size)) for pocket in pockets)
    panels = (dotted((*path, "tilt")) for path, _, _ in parts_in(board) if path[0] == "slopes")
    for path, size in (_ERRORS | dict.fromkeys(panels, _ERRORS["tilt"])).items():
        yield path, (path, size)


def _material_paths(board: Board) -> Iterator[str]:
    """An obstacle without a value of its own follows the board's `wall`."""
    pockets = primitives(board, Pocket)
    yield from (*_MATERIALS, *["edges.rim"] * bool(pockets))
    yield from (f"{dotted(pocket.path)}.lift.play" for pocket in pockets if pocket.lift)
    for path, _, part in parts_in(board._file):
        for key in ("bounce", "friction", "hinge_friction") if isinstance(part, Obstacle) else ():
            if getattr(part, key, None) is not None:
                yield dotted((*path, key))


def _heirs(board: Board) -> dict[str, list[str]]:
    """For the values that pockets and plungers inherit, the paths at which they do."""
    typed, heirs = {path: part for path, _, part in parts_in(board._file)}, defaultdict(list)
    for pocket in primitives(board, Pocket):
        part, path = typed[pocket.path], dotted(pocket.path)
        if "depth" not in part.model_fields_set:
            heirs["defaults.ramp_depth"].append(f"{path}.depth")
        for key in ("rise", "slope", "play") if pocket.lift else ():
            if key not in vars(part)["lift"].model_fields_set:
                heirs[f"lift.{key}"].append(f"{path}.lift.{key}")
    return dict(heirs)


def _usual_reach(path: str, value: float) -> tuple[float, float]:
    if path.startswith("edges."):
        return (0.0, _SANDED) if value <= _SANDED else (_SANDED, value)
    below, above = _REACH.get(path) or _REACH.get(_key(path), (value / 2, value / 2))
    return value - below, value + above


def _within_limits(path: str, low: float, drawn: float, high: float) -> Extent:
    # Only the board's own tilt cannot be negative.
    if highest := _LIMITS.get(_key(path), math.inf if path == "tilt" else None):
        low, high = max(low, 0.0), min(high, highest)
    low, high = (end if end == drawn else round(end, 9) for end in (low, high))
    return Extent(low, drawn, high)


def _key(path: str) -> str:
    return path.rpartition(".")[2]
