"""Where marbles stop in games."""

from collections.abc import Sequence
from dataclasses import dataclass, field, replace
from functools import cached_property

import numpy as np
from numpy.typing import NDArray

from murmel_sim.board.board import Board
from murmel_sim.board.names import matching
from murmel_sim.common.files.columns import Columns
from murmel_sim.common.stats.intervals import Share, share_in_groups
from murmel_sim.common.tabletop.tables import games_title
from murmel_sim.study.game_tally import ENDING, Tally, place_numbers
from murmel_sim.study.stops import Stops


@dataclass(frozen=True, eq=False, repr=False)
class GameStops(Stops):
    """The end of the marble that was started, in each flight of some games.

    The flights of a game are not independent, so the intervals take the games as the samples.
    """

    bots: tuple[str, ...] = ()
    _tallies: Sequence[Tally] = field(kw_only=True)

    @property
    def games(self) -> int:
        return len(self._tallies)

    @cached_property
    def launches(self) -> "GameStops":
        """Only the flights from Earth."""
        return self._from(*self.board.earth)

    @cached_property
    def opened(self) -> "GameStops":
        """Only those from ramps."""
        return self._from(*self.board.ramps)

    @cached_property
    def occupied(self) -> dict[str, Share]:
        """For each ramp, the flights in which it held a marble, other than the one started."""
        counts = np.array([tally.occupied for tally in self._tallies]).T.tolist()
        flights = [tally.flights for tally in self._tallies]
        return {
            ramp: share_in_groups(in_games, flights)
            for ramp, in_games in zip(self.board.ramps, counts, strict=True)
        }

    def arrivals_at(self, *compartments: str) -> Share:
        """Of all marbles that reach the Milky Way, pushed ones too, those that end in these."""
        rests, known = np.array([tally.rests for tally in self._tallies]), self.board.milky_way
        here, anywhere = (
            rests[:, [self._names.index(name) for name in names]].sum(axis=1).tolist()
            for names in (matching(compartments, known, "compartment"), known)
        )
        return share_in_groups(here, anywhere)

    def __repr__(self) -> str:
        flights = f"{self.flights:,} flights in {self.games:,} games"
        return f"<Stops of {flights} on {self.board.name!r}, seed {self.seed}>"

    @property
    def _samples(self) -> int:
        return self.games

    @property
    def _games_title(self) -> str:
        return games_title(self.games, self.bots, self.seed)

    def _from(self, *starts: str) -> "GameStops":
        kept = np.isin(self._ends.start, [self._names.index(start) for start in starts])
        return replace(self, starts=starts, _ends=self._ends[kept], _sample=self._sample_of()[kept])

    def _rows(self, first: int, end: int) -> Columns:
        return super()._rows(first, end) | {"game": self._sample_of()[first:end].astype(int)}


def stops_in(board: Board, seed: int, bots: tuple[str, ...], tallies: Sequence[Tally]) -> GameStops:
    ends = np.frombuffer(b"".join(tally.ends for tally in tallies), ENDING).view(np.recarray)
    games: NDArray[np.int32] = np.arange(len(tallies), dtype=np.int32)
    return GameStops(
        board,
        seed,
        starts=(*board.earth, *board.ramps),
        resting=(),
        journey=False,
        bots=bots,
        _ends=ends,
        _names=tuple(place_numbers(board)),
        _sample=games.repeat([tally.flights for tally in tallies]),
        _tallies=tallies,
    )
