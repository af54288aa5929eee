"""How a game of Murmel7 stands: the marbles, the dice and the scores, without any rules."""

from collections.abc import Mapping, Sequence
from dataclasses import dataclass, field
from functools import cached_property, lru_cache
from types import MappingProxyType
from typing import NamedTuple

from murmel_sim.board.board import Board
from murmel_sim.game.actions import Open, Start


@dataclass(frozen=True)
class Marble:
    """``state`` is base, seated, waiting or scored. Only seated and waiting ones have a place."""

    number: int
    seat: int
    color: str
    special: bool
    name: str
    state: str = "base"
    place: str | None = None
    x: float = 0.0
    y: float = 0.0
    z: float = 0.0

    def worth(self, points: int) -> int:
        """What it scores in a compartment of so many points (M17)."""
        return 2 * points if self.special else points


class Ramps(NamedTuple):
    """Each ramp's colour, and the ramps whose planet has another."""

    colors: Mapping[str, str]
    mismatched: frozenset[str]


@dataclass(frozen=True)
class Situation:
    board: Board = field(compare=False)
    colors: tuple[str, ...]
    marbles: tuple[Marble, ...] = field(repr=False)
    scores: tuple[int, ...]
    exchanged: tuple[bool, ...]
    seat: int = 0
    turn: int = 1
    phase: str = "roll"
    rolled: tuple[str, ...] = ()
    dice: tuple[str, ...] = ()  # kept, and not yet spent
    flying: Start | None = None
    winners: tuple[int, ...] = ()
    _exchanges: tuple[tuple[str, str], ...] = field(default=(), repr=False)
    _turn_of_last_point: int = field(default=0, repr=False)
    # These last for a turn. The sets hold marbles' numbers.
    _free_launch: bool = field(default=False, repr=False)
    _released: frozenset[int] = field(default=frozenset(), repr=False)  # M10
    _moved: frozenset[int] = field(default=frozenset(), repr=False)
    _interrupted: frozenset[int] = field(default=frozenset(), repr=False)  # M16
    # A marble that falls back into its ramp would otherwise start free for ever.
    _free_starts: frozenset[tuple[int, str]] = field(default=frozenset(), repr=False)
    _angles: tuple[tuple[str, float], ...] = field(default=(), repr=False)  # of the levers

    @property
    def color(self) -> str:
        """Of the player on turn."""
        return self.colors[self.seat]

    @property
    def is_chance(self) -> bool:
        return self.phase in ("roll", "flight")

    @property
    def on_board(self) -> list[Marble]:
        return list(self._lying)

    @property
    def ramp_colors(self) -> Mapping[str, str]:
        """Each ramp's colour, after the exchanges so far."""
        return MappingProxyType(self._ramps.colors)

    @property
    def mismatched(self) -> frozenset[str]:
        """The ramps whose planet has another colour, so that nothing starts there."""
        return self._ramps.mismatched

    @property
    def levers(self) -> Mapping[str, float]:
        """Each lever's angle in degrees, as the last flight left it."""
        return {name: lever.angle for name, lever in self.board.levers.items()} | dict(self._angles)

    def marble_of(self, start: Start) -> Marble:
        """The marble that this start sends off."""
        if isinstance(start, Open):
            return self.marbles[start.marble]
        return self._next_up[self.seat][start.special]

    # These three are asked for at every step. Each position hands them on to the next.

    @cached_property
    def _lying(self) -> Sequence[Marble]:
        return [marble for marble in self.marbles if marble.place]

    @cached_property
    def _next_up(self) -> Sequence[Mapping[bool, Marble]]:
        return [next_up(self.marbles, seat) for seat in range(len(self.colors))]

    @cached_property
    def _ramps(self) -> Ramps:
        return ramps_after(self.board, self._exchanges)


def next_up(marbles: Sequence[Marble], seat: int) -> dict[bool, Marble]:
    """Return the first marble of each kind in the player's base, by whether it is special."""
    return {m.special: m for m in reversed(marbles) if m.seat == seat and m.state == "base"}


@lru_cache(maxsize=256)
def ramps_after(board: Board, exchanges: tuple[tuple[str, str], ...]) -> Ramps:
    colors = {name: ramp.color for name, ramp in board.ramps.items()}
    for a, b in exchanges:
        colors[a], colors[b] = colors[b], colors[a]
    mismatched = (p.ramp for p in board.planets.values() if p.color != colors[p.ramp])
    return Ramps(colors, frozenset(mismatched))
