"""Which goals stand in the way of one that was missed, judged by the boards of the search."""

from collections.abc import Collection, Iterator
from dataclasses import dataclass
from statistics import median

import numpy as np
from numpy.typing import NDArray

from murmel_sim.study.tuning.goals import Goal
from murmel_sim.study.tuning.search import Found

_LEADERS = 0.1  # The share of all boards that counts as the best for a goal.
_FEWEST_LEADERS = 3
_MOSTLY = 0.75
_FALSE_ALARMS = 0.01  # for each missed goal
_MOST_RIVALS = 2


@dataclass(frozen=True, eq=False)
class Trade:
    """Two goals, and a row with their figures for each board that was tried."""

    goals: tuple[Goal, Goal]
    figures: NDArray[np.float64]

    @property
    def misses(self) -> NDArray[np.float64]:
        return np.array([list(map(Goal.miss, self.goals, row)) for row in self.figures])

    def leaders(self, column: int) -> NDArray[np.float64]:
        """Return the rows of the boards that do best for one goal; on a tie, for the other."""
        misses = self.misses.clip(0)
        order = np.lexsort((misses[:, 1 - column], misses[:, column]))
        return self.figures[order[: max(round(_LEADERS * len(order)), _FEWEST_LEADERS)]]

    def front(self) -> NDArray[np.float64]:
        """Return the rows that no other beats for both goals (Pareto's front), in their order."""
        misses = self.misses.clip(0)
        order = np.lexsort((misses[:, 1], misses[:, 0]))
        lowest_before = np.minimum.accumulate([np.inf, *misses[order[:-1], 1]])
        return np.asarray(self.figures[order[misses[order, 1] < lowest_before]])

    def __str__(self) -> str:
        first, second = self.goals
        (a, b), (c, d) = (map(_typical, self.goals, self.leaders(k).T) for k in (0, 1))
        return (
            f"{first} conflicts with {second}. The boards that do best for the first have {a} and "
            f"{b}, and those that do best for the second {c} and {d}. Loosen one of the two, "
            "change their weights, or let more values vary."
        )


def trades_in(found: Found, unmet: Collection[Goal]) -> list[Trade]:
    """Return the trades that keep these goals from being met, with each pair of goals once."""
    trades: dict[frozenset[str], Trade] = {}
    for column, goal in enumerate(found.goals):
        for trade in _trades_of(found, column)[:_MOST_RIVALS] if goal in unmet else ():
            trades.setdefault(frozenset(each.label for each in trade.goals), trade)
    return list(trades.values())


def out_of_reach(found: Found, unmet: Collection[Goal]) -> Iterator[str]:
    """Yield a sentence for each of these goals that no candidate met, whatever else it gave up."""
    for goal, column in zip(found.goals, found.figures.T, strict=True):
        figures = column[~np.isnan(column)].tolist() if goal in unmet else []
        if figures and not goal.counts and not any(map(goal.is_met, figures)):
            nearest = _typical(goal, [min(figures, key=goal.miss)])
            yield f"None of {len(figures)} boards tried meets {goal}; the nearest has {nearest}."


def _trades_of(found: Found, column: int) -> list[Trade]:
    """Return those with goals that fare worse as this fares better, and that its leaders miss."""
    from scipy.stats import spearmanr

    rivals = []
    for other, rival in enumerate(found.goals):
        figures = found.figures[:, [column, other]]
        trade = Trade((found.goals[column], rival), figures[~np.isnan(figures).any(axis=1)])
        if len(trade.figures) < 2 * _FEWEST_LEADERS or not np.ptp(trade.figures, axis=0).all():
            continue
        own_misses, rival_misses = trade.misses.T.tolist()
        test = spearmanr(own_misses, rival_misses, alternative="less")
        missing = np.mean([not rival.is_met(figure) for figure in trade.leaders(0)[:, 1]])
        if test.pvalue < _FALSE_ALARMS / len(found.goals) and missing >= _MOSTLY:
            rivals.append((test.statistic, other, trade))
    return [trade for _, _, trade in sorted(rivals)]


def _typical(goal: Goal, figures: Collection[float]) -> str:
    return goal.told(float(f"{median(figures):.3g}"))
