"""Values that tuning picks from a list, or that change places."""

from collections import Counter
from collections.abc import Mapping, Sequence
from dataclasses import dataclass
from random import Random
from typing import Any

from murmel_sim.board.board import Board
from murmel_sim.common.files.problems import InputError, KeyPath, first_line, quote
from murmel_sim.common.files.write_back import as_typed
from murmel_sim.common.files.yaml_document import dotted
from murmel_sim.common.files.yaml_style import flow
from murmel_sim.common.tabletop.players import PLAYER_COLORS
from murmel_sim.game.like_boards import changes_flights
from murmel_sim.study.tuning.schema import Varied
from murmel_sim.study.value_ranges import mirrored


@dataclass(frozen=True)
class Slot:
    """A path or a pattern that gets one of the ``options``, as the ``planets`` of its ramps do."""

    path: str
    options: tuple[Any, ...]
    before: Any
    mirror: str | None
    planets: tuple[str, ...]
    place: str  # the first part in the path

    @property
    def is_color(self) -> bool:
        return any(option in PLAYER_COLORS for option in self.options)

    def changes(self, value: Any) -> dict[str, Any]:
        return dict.fromkeys((self.path, *self.planets), value) | mirrored(self.mirror, value)


@dataclass(frozen=True)
class Choice:
    """One slot, or those of a shuffle. A shuffle keeps the number of slots that have each value."""

    slots: tuple[Slot, ...]
    changes_flights: bool

    def allowed(self, picks: Sequence[int], rng: Random) -> list[int]:
        """Return the picks, with as few changed as it takes to make them a shuffle."""
        if len(self.slots) == 1:
            return list(picks)
        left = Counter(slot.options.index(slot.before) for slot in self.slots)
        kept: dict[int, int] = {}
        for number, pick in rng.sample(list(enumerate(picks)), len(picks)):
            if left[pick]:
                kept[number] = pick
                left[pick] -= 1
        spare = iter(rng.sample(list(left.elements()), left.total()))
        return [kept[number] if number in kept else next(spare) for number in range(len(picks))]


def choice_of(board: Board, pattern: str, varied: Varied) -> Choice:
    values = board._paths().each(pattern)
    slots = _shuffled(board, pattern, values) if varied.shuffle else [_one(board, pattern, varied)]
    return Choice(tuple(slots), any(map(changes_flights, values)))


def value_text(value: Any) -> str:
    return f"{value:g}" if isinstance(value, float) else flow(as_typed(value))


def _shuffled(board: Board, pattern: str, values: Mapping[str, Any]) -> list[Slot]:
    # The rules give black and gold their places, and a start without a colour is everyone's.
    moving = {p: v for p, v in values.items() if not p.endswith(".color") or v in PLAYER_COLORS}
    if any(isinstance(value, dict | tuple) for value in moving.values()):
        raise InputError(f"only single values can be shuffled, and {quote(pattern)} holds several")
    if len(options := tuple(dict.fromkeys(moving.values()))) < 2:
        kind = "players' colours" if len(moving) < len(values) else "values"
        raise InputError(f"nothing to shuffle: {quote(pattern)} must match two {kind} that differ")
    find = board._paths().find
    return [
        Slot(path, options, value, None, _planets_of(board, found := find(path)), _part_in(found))
        for path, value in moving.items()
    ]


def _one(board: Board, pattern: str, varied: Varied) -> Slot:
    """Each option is tried on the board, which checks it and says how it is spelt."""
    find = board._paths().find
    planets = _planets_of(board, find(pattern) + (find(varied.mirror) if varied.mirror else []))
    options = []
    for typed in varied.one_of or ():
        try:
            changed = board.with_values(dict.fromkeys((pattern, *planets), typed))
        except InputError as error:
            raise InputError(f"one_of has a value that cannot be: {first_line(error)}") from None
        if (option := _first_value(changed, pattern)) in options:
            raise InputError(f"one_of has {value_text(option)} twice")
        options.append(option)
    before = list(board._paths().each(pattern).values())
    common = before[0] if before.count(before[0]) == len(before) else tuple(before)
    return Slot(pattern, tuple(options), common, varied.mirror, planets, _part_in(find(pattern)))


def _part_in(paths: Sequence[KeyPath]) -> str:
    return str(paths[0][:2][-1])


def _first_value(board: Board, pattern: str) -> Any:
    return next(iter(board._paths().each(pattern).values()))


def _planets_of(board: Board, paths: Sequence[KeyPath]) -> tuple[str, ...]:
    """Return the colour's path for each planet that has the colour of a ramp among these."""
    return tuple(
        dotted(("planets", name, "color"))
        for name, planet in board.planets.items()
        if ("ramps", planet.ramp, "color") in paths
        and planet.color == board.ramps[planet.ramp].color
    )
