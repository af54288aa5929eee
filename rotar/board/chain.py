"""One piece alone on the track, from A to any F, as a Markov chain."""

from collections.abc import Collection, Iterator
from dataclasses import dataclass
from functools import lru_cache

import numpy as np
from numpy.typing import NDArray

from rotar.board.schema import FACES, SHORTCUT_ROLL
from rotar.board.track import START, Track

Vector = NDArray[np.float64]

_NEGLIGIBLE = 1e-14
_MOST_EXTRA_ROLLS = 2


@dataclass(frozen=True)
class Chain:
    """A roll's chances from each of ``fields``: A and the shared ones, starting in sector 0.

    ``moves[extra]`` holds the chances of a roll that earns so many more; ``stays`` those of one
    that cannot be played, which are in ``moves`` too; ``home`` those of reaching each F.
    """

    fields: tuple[str, ...]
    moves: Vector
    stays: Vector
    home: Vector

    @property
    def rolls_left(self) -> Vector:
        """The expected number of rolls to get home, from each field."""
        return self._solved(self.moves.sum(axis=0), np.ones(len(self.fields)))

    @property
    def rolls_from(self) -> Vector:
        """How many of a journey's rolls are expected to be made on each field."""
        return self._solved(self.moves.sum(axis=0).T, self._on_start)

    def finishing_rolls(self) -> Iterator[float]:
        """The chance of getting home with the first roll, the second, and so on."""
        where, moves, home = self._on_start, self.moves.sum(axis=0), self.home.sum(axis=1)
        while where.sum() > _NEGLIGIBLE:
            yield float(where @ home)
            where = where @ moves

    def turns(self) -> Iterator[tuple[Vector, float]]:
        """For each turn, the chance of beginning it on each field, and of getting home in it."""
        where, home = self._on_start, self.home.sum(axis=1)
        while (left := where.sum()) > _NEGLIGIBLE:
            # Row k holds the chances with k + 1 rolls to go.
            rolling, ended, finished = where[None], np.zeros_like(where), 0.0
            while rolling.sum() > _NEGLIGIBLE * left:
                finished += float(rolling.sum(axis=0) @ home)
                after = np.zeros((len(rolling) + _MOST_EXTRA_ROLLS, len(where)))
                for extra, moves in enumerate(self.moves):
                    after[extra : extra + len(rolling)] += rolling @ moves
                ended += after[0]
                rolling = after[1:] if after[-1].any() else after[1:-1]
            yield where, finished
            where = ended

    @property
    def _on_start(self) -> Vector:
        return np.array([float(field == START) for field in self.fields])

    def _solved(self, moves: Vector, gains: Vector) -> Vector:
        return np.linalg.solve(np.identity(len(gains)) - moves, gains).astype(np.float64)


def chain_of(track: Track, shortcuts: Collection[int]) -> Chain:
    """Build the chain of a piece that takes R8's option in the sectors of ``shortcuts``."""
    fields = (START, *track.fields)
    index, count = {field: k for k, field in enumerate(fields)}, len(fields)
    moves, stays = np.zeros((_MOST_EXTRA_ROLLS + 1, count, count)), np.zeros(count)
    home, chance = np.zeros((count, len(track.goal))), 1 / len(FACES)
    for face, routes in next(iter(track.routes.values())).items():
        for row, field in enumerate(fields):
            ends = [route.move.end for route in routes[field]]
            end = ends[len(ends) > 1 and int(field[0]) in shortcuts] if ends else None
            if end in track.goal:
                home[row, track.goal.index(end)] += chance
            else:
                moves[track.extra_rolls(face, end), row, index[end or field]] += chance
                stays[row] += chance * (end is None)
    return Chain(fields, moves, stays, home)


def best_shortcuts(track: Track) -> tuple[int, ...]:
    """The sectors in which R8's option saves rolls, by policy iteration."""
    shortcuts: tuple[int, ...] = ()
    routes = next(iter(track.routes.values()))[SHORTCUT_ROLL]
    while True:
        chain = chain_of(track, shortcuts)
        left = dict(zip(chain.fields, chain.rolls_left.round(9), strict=True))
        better = []
        for sector in range(len(track.sectors)):
            brown, blue = (left.get(route.move.end, 0.0) for route in routes[f"{sector}C"])
            if blue < brown or (blue == brown and sector in shortcuts):
                better.append(sector)
        if tuple(better) == shortcuts:
            return shortcuts
        shortcuts = tuple(better)


@lru_cache(maxsize=32)
def rolls_to_go(track: Track) -> dict[str, dict[str, float]]:
    """For each colour and field, the rolls that a lone piece expects with the best policy."""
    chain, count = chain_of(track, best_shortcuts(track)), len(track.sectors)
    # Rounded, so that another linear algebra library breaks ties in the same way.
    start, *shared = chain.rolls_left.round(9).tolist()
    return {
        color: {START: start, **dict.fromkeys(track.goal, 0.0)}
        | {
            f"{(int(field[0]) + home) % count}{field[1:]}": left
            for field, left in zip(track.fields, shared, strict=True)
        }
        for color, home in track.homes.items()
    }
