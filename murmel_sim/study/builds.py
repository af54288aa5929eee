"""A build is the board with all build errors and all materials drawn at once from their ranges."""

from collections import Counter, defaultdict
from collections.abc import Callable, Collection, Sequence
from dataclasses import dataclass
from functools import partial
from random import Random

import numpy as np

from murmel_sim.board.board import Board
from murmel_sim.common.files.wording import counted
from murmel_sim.study.build_ranges import BuildRange, RangeTable
from murmel_sim.study.variants import Values

BUILDS = 40  # are counted, by default

_FALSE_ALARMS = 0.05  # of runs
_OF_OUTLINE = (".x", ".y", "edges.tip", "marble.diameter")


@dataclass(frozen=True)
class Suspect:
    """A value's mean in the ``builds`` that miss a goal, and in the others; or its error's."""

    name: str
    goal: str
    builds: int
    missing: float
    meeting: float
    is_error: bool
    is_sure: bool  # or else chance explains it

    def __str__(self) -> str:
        what, style = ("its error", "+.2g") if self.is_error else ("it", ".3g")
        return (
            f"A {'higher' if self.missing > self.meeting else 'lower'} {self.name} goes with "
            f'missing "{self.goal}": {what} averages {self.missing:{style}} in '
            f"{counted(self.builds, 'such build')}, and {self.meeting:{style}} in the others."
            + " Among so many values, that may be chance."
            * (not self.is_sure)
        )


@dataclass(frozen=True)
class Builds:
    """All builds of one board. ``notes`` tell of ranges that were cut short."""

    ranges: tuple[BuildRange, ...]
    notes: tuple[str, ...]

    def draw(self, seed: int, number: int) -> dict[str, float]:
        """The values for `with_values`. On any board, a build takes the same shares of ranges."""
        return self._values(lambda cause: Random(f"{seed}/{number}/{cause}").random())

    def spread(self, seed: int, count: int) -> list[dict[str, float]]:
        """So many builds, which between them cover each range evenly (a Latin hypercube)."""

        def share(number: int, cause: str) -> float:
            rng = Random(f"{seed}/{cause}")
            return (rng.sample(range(count), count)[number] + rng.random()) / count

        return [self._values(partial(share, number)) for number in range(count)]

    def with_outline_as_drawn(self) -> "Builds":
        """These share one outline, whose making is most of a build's cost."""
        kept = (r for r in self.ranges if not all(p.endswith(_OF_OUTLINE) for p in r.extents))
        return Builds(tuple(kept), self.notes)

    def suspect(self, seed: int, missed: Sequence[Collection[str]]) -> Suspect | None:
        """The value that most surely goes with missing a goal that other builds meet.

        ``missed`` has the goals that each build misses, from build 0 on.
        """
        from scipy.stats import mannwhitneyu

        counts = Counter(goal for own in missed for goal in own)
        goals = [goal for goal, count in counts.items() if count < len(missed)]
        if not (goals and self.ranges):
            return None
        draws = [self.draw(seed, number) for number in range(len(missed))]
        causes = [(each, *cause) for each in self.ranges for cause in _causes(each).items()]
        values = np.array([[draw[paths[0]] for _, _, paths in causes] for draw in draws])
        misses = np.array([[goal in own for own in missed] for goal in goals])
        chances = np.array([mannwhitneyu(values[row], values[~row]).pvalue for row in misses])
        # Bonferroni's correction, in which the many positions of a range share its part.
        chances *= [len(goals) * len(self.ranges) * len(_causes(each)) for each, _, _ in causes]
        row, column = map(int, np.unravel_index(chances.argmin(), chances.shape))
        each, name, paths = causes[column]
        drawn = values[:, column] - (each.extents[paths[0]].drawn if each.error else 0)
        means = float(drawn[misses[row]].mean()), float(drawn[~misses[row]].mean())
        is_sure = bool(chances.min() < _FALSE_ALARMS)
        return Suspect(name, goals[row], counts[goals[row]], *means, bool(each.error), is_sure)

    def _values(self, share_of: Callable[[str], float]) -> dict[str, float]:
        values = {}
        for each in self.ranges:
            for cause, paths in _causes(each).items():
                share = share_of(cause if each.error else paths[0])
                for path in paths:
                    low, _, high = each.extents[path]
                    values[path] = low + share * (high - low)
        return values


def _causes(of: BuildRange) -> dict[str, list[str]]:
    """The paths that share a random number. A cutter that is set too deep cuts all too deep."""
    causes = defaultdict(list)
    for path in of.extents:
        causes[path if path.endswith((".x", ".y")) else of.name].append(path)
    return causes


def builds_of(
    board: Board, tolerance: Values, errors: Values | None = None, materials: bool = True
) -> Builds:
    """Return the builds, with the amounts of a goals file's ``tolerance`` for the usual ranges.

    ``errors`` win over those, and make a build error even of a material. An amount of 0 leaves
    the value as drawn. This builds no board, and so is quick.
    """
    table = RangeTable(board)
    for pattern, amount in tolerance.items():
        table.give_tolerance(pattern, amount)
    for pattern, amount in (errors or {}).items():
        table.give_error(pattern, amount)
    ranges = (*table.errors(), *(table.materials() if materials else ()))
    uncertain = (each for each in ranges if any(e.low < e.high for e in each.extents.values()))
    return Builds(tuple(uncertain), tuple(table.notes))
