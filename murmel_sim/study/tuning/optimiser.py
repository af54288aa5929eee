"""The evolution strategies that propose boards.

Asked with the same seeds and told the same losses, each proposes the same points. cmaes is imported
only for a search, as it takes a second to bring in SciPy's statistics.
"""

import math
from collections.abc import Callable, Sequence
from dataclasses import replace
from random import Random

import numpy as np
from numpy.typing import NDArray

from murmel_sim.study.tuning.choices import Slot
from murmel_sim.study.tuning.knobs import Knobs, SearchPoint

POPULATION = 12
_FIRST_SPREAD = 0.22  # of each range
_LOYALTY = 0.4  # At first, a slot keeps the designer's value so often, and else takes any.


def optimiser_for(knobs: Knobs, alone_for: int) -> "NumberOptimiser | MixedOptimiser":
    """For the first generations, ``alone_for``, a few numbers are each tried alone."""
    if knobs.slots:
        return MixedOptimiser(knobs)
    if alone_for and 1 < len(knobs.home) <= POPULATION // 2:
        return OneValueFirst(knobs.home, alone_for)
    return NumberOptimiser(knobs.home)


class NumberOptimiser:
    """CMA-ES. It draws again where CatCMA clips to a range, and so closes in sooner on numbers."""

    def __init__(self, shares: Sequence[float]) -> None:
        from cmaes import CMA

        self._size = len(shares)
        # CMA-ES needs two dimensions; a spare one changes nothing.
        home = np.array([*shares, 0.5][: max(self._size, 2)])
        bounds = np.array([[0.0, 1.0]] * len(home))
        self._strategy = CMA(home, _FIRST_SPREAD, bounds, population_size=POPULATION)
        self._asked: list[NDArray[np.float64]] = []

    def ask(self, seed: int, improved: Callable[[SearchPoint], SearchPoint]) -> list[SearchPoint]:
        self._strategy.reseed_rng(seed)
        self._asked = [self._strategy.ask() for _ in range(POPULATION)]
        return list(map(self._point, self._asked))

    def tell(self, losses: Sequence[float]) -> None:
        self._strategy.tell(list(zip(self._asked, losses, strict=True)))

    def centre(self, best: SearchPoint) -> SearchPoint:
        return self._point(self._strategy.mean)

    def _point(self, shares: NDArray[np.float64]) -> SearchPoint:
        return SearchPoint(tuple(shares[: self._size].tolist()), ())


class OneValueFirst(NumberOptimiser):
    """It finds the value that helps most, and its best setting. CMA-ES goes on from there.

    Often one value is wrong and the others are right, and moving all at once would lose those.
    """

    def __init__(self, shares: Sequence[float], generations: int) -> None:
        super().__init__(shares)
        self._home, self._left = np.array(shares), generations
        self._axes = list(range(len(shares)))
        self._losses = np.zeros(POPULATION)

    def ask(self, seed: int, improved: Callable[[SearchPoint], SearchPoint]) -> list[SearchPoint]:
        if not self._left:
            return super().ask(seed, improved)
        self._asked = [self._home.copy() for _ in range(POPULATION)]
        for k, shares in enumerate(self._asked):
            level, axis = divmod(k, len(self._axes))
            shares[self._axes[axis]] = (level + 0.5) / math.ceil(POPULATION / len(self._axes))
        return list(map(self._point, self._asked))

    def tell(self, losses: Sequence[float]) -> None:
        if not self._left:
            return super().tell(losses)
        self._left -= 1
        if len(self._axes) > 1:
            best = int(np.argmin(losses))
            self._axes, centre = [best % len(self._axes)], self._asked[best]
        else:
            self._losses += losses
            among_neighbours = np.convolve(np.pad(self._losses, 1, "edge"), (1, 2, 1), "valid")
            centre = self._asked[among_neighbours.argmin()]
        super().__init__(centre.tolist())
        return None


class MixedOptimiser:
    """CatCMA with margin (Hamano and others, 2025), for choices with or without numbers."""

    def __init__(self, knobs: Knobs) -> None:
        from cmaes import CatCMAwM

        self._knobs, size, slots = knobs, len(knobs.ranges), knobs.slots
        self._shares, self._votes = knobs.home, _first_chances(slots)
        self._asked: list[CatCMAwM.Solution] = []
        self._strategy = CatCMAwM(
            x_space=[[0.0, 1.0]] * size or None,
            c_space=[len(slot.options) for slot in slots],
            population_size=POPULATION,
            mean=np.array(knobs.home),
            sigma=_FIRST_SPREAD,
            cov=np.identity(size),
            cat_param=_first_chances(slots),
        )

    def ask(self, seed: int, improved: Callable[[SearchPoint], SearchPoint]) -> list[SearchPoint]:
        """Return a generation. ``improved`` may change each point's picks before it is tried."""
        self._strategy.reseed_rng(seed)
        self._asked, points, rng = [], [], Random(seed)
        for _ in range(POPULATION):
            solution = self._strategy.ask()
            shares = () if solution.x is None else tuple(solution.x.tolist())
            picks = self._knobs.allowed(solution.c.argmax(axis=1).tolist(), rng)
            points.append(point := improved(SearchPoint(shares, picks)))
            # It must learn from the board that is tried, and not from the one that it drew.
            one_hot = np.identity(solution.c.shape[1], bool)[list(point.picks)]
            self._asked.append(replace(solution, c=one_hot))
        return points

    def tell(self, losses: Sequence[float]) -> None:
        self._strategy.tell(list(zip(self._asked, losses, strict=True)))
        # The library keeps its centre to itself, so it is found again by Hansen's recombination.
        better = [self._asked[number] for number in np.argsort(losses)[: POPULATION // 2]]
        weights = np.log((POPULATION + 1) / 2 / np.arange(1, len(better) + 1))
        if self._shares:
            shares = np.average(np.array([s.x for s in better]), axis=0, weights=weights)
            self._shares = tuple(shares.tolist())
        votes = np.average(np.array([s.c for s in better]), axis=0, weights=weights)
        self._votes = (self._votes + votes) / 2

    def centre(self, best: SearchPoint) -> SearchPoint:
        """Return the point that the search has come to. Shuffles are those of ``best``.

        Each slot's favourite would not make a good shuffle, whose colours must suit each other.
        """
        favourites = [int(votes.argmax()) for votes in self._votes]
        are_shuffled = [len(c.slots) > 1 for c in self._knobs.choices for _ in c.slots]
        picks = np.where(are_shuffled, best.picks, favourites).astype(int)
        return SearchPoint(self._shares, tuple(picks.tolist()))


def _first_chances(slots: Sequence[Slot]) -> NDArray[np.float64]:
    chances = np.zeros((len(slots), max(len(slot.options) for slot in slots)))
    for row, slot in zip(chances, slots, strict=True):
        even = (1 - _LOYALTY) / len(slot.options)
        row[: len(slot.options)] = [even + _LOYALTY * (v == slot.before) for v in slot.options]
    return np.asarray(chances / chances.sum(axis=1, keepdims=True))
