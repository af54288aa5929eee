"""All that a search may change, and the points by which it knows each board."""

from collections.abc import Container, Mapping, Sequence
from dataclasses import dataclass
from itertools import combinations, islice
from random import Random
from typing import Any

from murmel_sim.board.board import Board
from murmel_sim.study.tuning.choices import Choice, Slot, choice_of
from murmel_sim.study.tuning.schema import Varied
from murmel_sim.study.value_ranges import ValueRange, range_of
from murmel_sim.study.variants import check_effect


@dataclass(frozen=True)
class SearchPoint:
    """A share of each range, and for each slot the number of its option."""

    shares: tuple[float, ...]
    picks: tuple[int, ...]


@dataclass(frozen=True)
class Knobs:
    each: tuple[ValueRange | Choice, ...]

    def __bool__(self) -> bool:
        return bool(self.each)

    @property
    def ranges(self) -> list[ValueRange]:
        return [knob for knob in self.each if isinstance(knob, ValueRange)]

    @property
    def choices(self) -> list[Choice]:
        return [knob for knob in self.each if isinstance(knob, Choice)]

    @property
    def slots(self) -> list[Slot]:
        return [slot for choice in self.choices for slot in choice.slots]

    @property
    def home(self) -> tuple[float, ...]:
        """The ranges' shares on the designer's board."""
        return tuple(knob.share_of(knob.before) for knob in self.ranges)

    @property
    def allow_home(self) -> bool:
        """Whether the designer's board is among those that may be chosen."""
        return all(knob.low <= knob.before <= knob.high for knob in self.ranges) and all(
            slot.before in slot.options for slot in self.slots
        )

    def changes(self, point: SearchPoint) -> dict[str, Any]:
        changes: dict[str, Any] = {}
        for knob, share in zip(self.ranges, point.shares, strict=True):
            changes |= knob.changes(knob.value_at(share))
        for slot, pick in zip(self.slots, point.picks, strict=True):
            changes |= slot.changes(slot.options[pick])
        return changes

    def distance_from_home(self, point: SearchPoint) -> float:
        """Return the squared distance, in which all slots together count as one range."""
        pairs = zip(self.slots, point.picks, strict=True)
        moved = sum(slot.options[pick] != slot.before for slot, pick in pairs)
        squares = ((x - home) ** 2 for x, home in zip(point.shares, self.home, strict=True))
        return sum(squares) + moved / max(len(point.picks), 1)

    def allowed(self, picks: Sequence[int], rng: Random) -> tuple[int, ...]:
        """Return picks near these that leave each shuffle a shuffle."""
        rest = iter(picks)
        groups = (c.allowed(list(islice(rest, len(c.slots))), rng) for c in self.choices)
        return tuple(pick for group in groups for pick in group)

    def swaps(self, point: SearchPoint) -> list[SearchPoint]:
        """Return each point in which two colours of a shuffle have changed places."""
        swapped, end = [], 0
        for choice in self.choices:
            numbers, end = range(end, end + len(choice.slots)), end + len(choice.slots)
            for a, b in combinations(numbers, 2) if choice.slots[0].is_color else ():
                if (picks := list(point.picks))[a] != picks[b]:
                    picks[a], picks[b] = picks[b], picks[a]
                    swapped.append(SearchPoint(point.shares, tuple(picks)))
        return swapped

    def without(self, paths: Container[str]) -> "Knobs":
        return Knobs(
            tuple(k for k in self.each if not (isinstance(k, ValueRange) and k.path in paths))
        )

    def before_and_after(self, changes: Mapping[str, Any]) -> dict[str, tuple[Any, Any]]:
        return {
            each.path: (each.before, changes.get(each.path, each.before))
            for knob in self.each
            for each in (knob.slots if isinstance(knob, Choice) else [knob])
        }


def knob_of(board: Board, pattern: str, varied: Varied) -> ValueRange | Choice:
    check_effect(board, pattern, board._paths().each(pattern))
    if varied.between:
        return range_of(board, pattern, varied.between, varied.step, varied.mirror)
    return choice_of(board, pattern, varied)
