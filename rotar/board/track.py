"""The track as a graph, and where each roll leads on it if no other piece is in the way."""

from collections.abc import Iterator
from dataclasses import dataclass
from functools import lru_cache
from itertools import pairwise
from typing import NamedTuple

from murmel_sim.common.tabletop.players import PLAYER_COLORS
from rotar.board.schema import FACES, SHORTCUT_ROLL, BoardFile

START = "A"


class Move(NamedTuple):
    """Move the piece on the field ``start``. ``end`` is where it finally stands, after any jump."""

    start: str
    end: str


@dataclass(frozen=True, slots=True)
class Route:
    """A move and the fields that it walks. If a jump follows, ``no_jump`` stops before it."""

    move: Move
    no_jump: Move | None
    steps: tuple[str, ...]


@dataclass(frozen=True)
class Sector:
    """One sector's fields: ``brown`` from E, and ``blue`` from C. Both hold C and D."""

    brown: tuple[str, ...]
    blue: tuple[str, ...]

    @property
    def barrier(self) -> tuple[str, ...]:
        """The fields on which a piece is caught in the circle."""
        return tuple(field for field in self.blue if field not in self.brown)


class Track:
    """All fields, and the ``routes[color][face][field]`` from them; from C, brown is first."""

    def __init__(self, file: BoardFile) -> None:
        self._rules, count = file.rules, file.sectors
        self.sectors = tuple(_sector(number, file) for number in range(count))
        self.fields = tuple(field for s in self.sectors for field in (*s.brown, *s.barrier))
        self.goal = tuple(f"F{number + 1}" for number in range(file.goal_fields))
        self.rings = frozenset(f"{number}{ring}" for number in range(count) for ring in "GR")
        self.barriers = frozenset(field for sector in self.sectors for field in sector.barrier)
        colors = PLAYER_COLORS[:count]
        self.homes = {color: k * count // len(colors) for k, color in enumerate(colors)}

        self._along_brown = _ring([field for sector in self.sectors for field in sector.brown])
        self._along_blue = {a: b for s in self.sectors for a, b in _ring(list(s.blue)).items()}
        self._entrances = {sector.blue[0] for sector in self.sectors}
        self.routes = {color: self._routes_from(home) for color, home in self.homes.items()}

    def extra_rolls(self, face: int, end: str | None) -> int:
        """Return the rolls that a roll earns (R15 to R17). ``end`` is None if it is unplayable."""
        if end in self.rings:
            return 2 if face == 6 and self._rules.stack_extra_rolls else 1
        return 1 if face == 6 and (end or self._rules.reroll_unplayable_six) else 0

    def steps_of(self, color: str, face: int, move: Move) -> tuple[str, ...]:
        """The fields that a move walks. It jumps if it ends elsewhere than on the last."""
        routes = self.routes[color][face][move.start]
        return next(route.steps for route in routes if move in (route.move, route.no_jump))

    def _routes_from(self, home: int) -> dict[int, dict[str, tuple[Route, ...]]]:
        own = {START: f"{home}B"} | dict(pairwise((f"{home}E", *self.goal)))  # R3, R18
        onward = self._along_brown | own
        jumps = {ring: f"{(int(ring[0]) + 1) % len(self.sectors)}{ring[1]}" for ring in self.rings}
        jumps = {first: second for first, second in jumps.items() if second[0] != str(home)}  # R12

        def routes(start: str, face: int) -> Iterator[Route]:
            has_shortcut = start in self._entrances and face == SHORTCUT_ROLL  # R8
            for on_blue in (False, True) if has_shortcut else (start in self.barriers,):
                if steps := self._walk(onward, start, face, on_blue):
                    plain, second = Move(start, steps[-1]), jumps.get(steps[-1])  # R9, R10
                    yield (
                        Route(Move(start, second), plain, steps)
                        if second
                        else Route(plain, None, steps)
                    )

        starts = (START, *self.fields, *self.goal)
        return {face: {start: tuple(routes(start, face)) for start in starts} for face in FACES}

    def _walk(
        self, onward: dict[str, str], field: str, count: int, on_blue: bool
    ) -> tuple[str, ...]:
        """Return the next ``count`` fields, or none if they would overshoot the goal (R19)."""
        steps = []
        for _ in range(count):
            if field == self.goal[-1]:
                return ()
            field = (self._along_blue if on_blue else onward)[field]
            steps.append(field)
            on_blue |= field in self._entrances  # R5 to R7: only passing C changes the track.
        return tuple(steps)


@lru_cache(maxsize=32)
def track_for(file: BoardFile) -> Track:
    return Track(file)


def _sector(number: int, file: BoardFile) -> Sector:
    def run(letter: str, length: int) -> list[str]:
        return [f"{letter}{k + 1}" for k in range(length)]

    brown, blue = file.brown, file.blue
    inner, outer = run("i", brown.d - brown.c - 1), run("m", brown.fields - brown.d - 1)
    along_brown = ["E", *run("e", brown.c - 2), "B", "C", *inner, "D", *outer]
    marked = {0: "C", blue.d: "D", blue.clover: "G", blue.horseshoe: "R"}
    along_blue = [marked.get(steps, f"b{steps}") for steps in range(blue.fields)]
    return Sector(
        *(tuple(f"{number}{name}" for name in names) for names in (along_brown, along_blue))
    )


def _ring(fields: list[str]) -> dict[str, str]:
    return dict(pairwise([*fields, fields[0]]))
