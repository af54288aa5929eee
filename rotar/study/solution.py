"""What one piece, alone on the track, can expect on its way from A to any F."""

from collections.abc import Iterable, Sequence
from dataclasses import dataclass
from itertools import accumulate
from types import MappingProxyType
from typing import TYPE_CHECKING, Any

import numpy as np

from murmel_sim.common.drawing.showing import ShownAsReport
from murmel_sim.common.files.columns import TabularByRows
from murmel_sim.common.files.problems import InputError, unknown
from murmel_sim.common.files.wording import listed, sentence
from rotar.board.board import Board, track_of
from rotar.board.chain import best_shortcuts, chain_of

if TYPE_CHECKING:
    from matplotlib.axes import Axes

POLICIES = ("never", "always", "best")


@dataclass(frozen=True, eq=False, repr=False)
class Solution(ShownAsReport, TabularByRows):
    """The result of `solve`, for a piece that starts in sector 0.

    A policy says where the piece takes a 3 from C onto the clover. The expectations are given for
    each policy; ``best_shortcuts`` are the sectors in which the best one does. All that follows
    ``policy`` is for that one.
    """

    board: Board
    expected_rolls: dict[str, float]
    expected_turns: dict[str, float]
    best_shortcuts: tuple[int, ...]
    policy: str
    rolls_to_home: dict[int, float]
    turns_to_home: dict[int, float]
    visits: dict[str, float]
    circle_rolls: tuple[float, ...]
    circle_turns: tuple[float, ...]

    @property
    def findings(self) -> list[str]:
        """What matters, in plain sentences."""
        rolls, turns = self.expected_rolls[self.policy], self.expected_turns[self.policy]
        half, most = (quantile(self.turns_to_home, share) for share in (0.5, 0.9))
        saved = self.expected_rolls["never"] - self.expected_rolls["best"]
        if sectors := self.best_shortcuts:
            where = f"sector{'s' * (len(sectors) > 1)} {listed(map(str, sectors))}"
            advice = (
                f"a 3 on C is best taken onto the clover in {where}; that saves {saved:.2f} rolls"
            )
        else:
            advice = "a 3 on C is never worth taking onto the clover"
        findings = (
            f"a lone piece expects {rolls:.1f} rolls in {turns:.1f} turns; half are home by turn "
            f"{half}, and nine in ten by turn {most}",
            advice,
            f"{sum(self.circle_rolls) / rolls:.0%} of its rolls are made inside barrier circles",
        )
        return list(map(sentence, findings))

    _decimals = MappingProxyType({"visits": 9})

    def _header_and_rows(self) -> Iterable[Sequence[Any]]:
        return [("field", "visits"), *self.visits.items()]

    def plot(self, ax: "Axes | None" = None) -> "Axes":
        """Draw the visits on the board, and charts; on given Axes, only the board."""
        from rotar.render.reports import plot_solution

        return plot_solution(self, ax)

    def _page(self) -> str:
        from rotar.render.reports import solution_report

        return solution_report(self).page()

    def __repr__(self) -> str:
        return f"<Solution of {self.board.name!r}: {self.expected_rolls['best']:.2f} rolls at best>"


def solve(board: Board, *, policy: str = "best") -> Solution:
    """Solve one piece's Markov chain. Unplayable rolls count, and so does the finishing turn.

    >>> from rotar import load_board
    >>> round(solve(load_board()).expected_rolls["never"], 6)
    19.810583
    """
    track, policy = track_of(board), str(policy).strip().casefold()
    if policy not in POLICIES:
        raise InputError(unknown("policy", policy, POLICIES))
    shortcuts = {
        "never": (),
        "always": range(board.sectors),
        "best": (best := best_shortcuts(track)),
    }
    chains = {name: chain_of(track, sectors) for name, sectors in shortcuts.items()}
    turns = {name: list(chain.turns()) for name, chain in chains.items()}

    chain = chains[policy]
    rolls_from, turns_from = chain.rolls_from, sum(where for where, _ in turns[policy])
    arrivals = [*(rolls_from * (1 - chain.stays))[1:], *rolls_from @ chain.home]
    circles = [[field in sector.barrier for field in chain.fields] for sector in track.sectors]
    return Solution(
        board=board,
        expected_rolls={name: float(chain.rolls_left[0]) for name, chain in chains.items()},
        expected_turns={name: float(sum(w.sum() for w, _ in each)) for name, each in turns.items()},
        best_shortcuts=best,
        policy=policy,
        rolls_to_home=dict(enumerate(chain.finishing_rolls(), 1)),
        turns_to_home={number: chance for number, (_, chance) in enumerate(turns[policy], 1)},
        visits={
            f: max(float(n), 0.0)
            for f, n in zip((*track.fields, *track.goal), arrivals, strict=True)
        },
        circle_rolls=tuple(float(np.dot(rolls_from, circle)) for circle in circles),
        circle_turns=tuple(float(np.dot(turns_from, circle)) for circle in circles),
    )


def quantile(chances: dict[int, float], share: float) -> int:
    """The first number by which that share is reached."""
    return next(
        n for n, total in zip(chances, accumulate(chances.values()), strict=True) if total >= share
    )
