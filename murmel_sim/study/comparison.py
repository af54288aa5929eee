"""How the stops of two samples differ."""

from collections.abc import Iterable, Sequence
from dataclasses import dataclass
from functools import cached_property
from typing import TYPE_CHECKING, Any, Generic, Protocol, TypeVar

import numpy as np
from numpy.typing import NDArray

from murmel_sim.board.board import Board
from murmel_sim.common.drawing.showing import ShownAsPicture
from murmel_sim.common.files.columns import TabularByRows
from murmel_sim.common.stats.differences import Difference, difference_of
from murmel_sim.common.stats.intervals import Share

if TYPE_CHECKING:
    from matplotlib.axes import Axes


class _Sampled(Protocol):
    @property
    def board(self) -> Board: ...

    @property
    def shares(self) -> dict[str, Share]: ...

    def _by_sample(self, place: str) -> tuple[NDArray[np.int64], NDArray[np.int64]]: ...


_Stops = TypeVar("_Stops", bound=_Sampled)


@dataclass(frozen=True, eq=False, repr=False)
class Comparison(ShownAsPicture, TabularByRows, Generic[_Stops]):
    """The result of `Stops.against`: what each place gains in ``stops``, against ``other``."""

    stops: _Stops
    other: _Stops

    @cached_property
    def changes(self) -> dict[str, Difference]:
        """For each place of both boards. The intervals hold for all of these places at once."""
        ours, theirs = self.stops.shares, self.other.shares
        shared = [place for place in ours if place in theirs]
        looks = sum(bool(ours[place].count or theirs[place].count) for place in shared)
        return {
            place: difference_of(self.stops._by_sample(place), self.other._by_sample(place), looks)
            for place in shared
        }

    @property
    def added(self) -> dict[str, Share]:
        """The places that only the first board has, with their shares."""
        return {name: s for name, s in self.stops.shares.items() if name not in self.changes}

    @property
    def removed(self) -> dict[str, Share]:
        """Those that only the other has."""
        return {name: s for name, s in self.other.shares.items() if name not in self.changes}

    def plot(self, ax: "Axes | None" = None) -> "Axes":
        """Draw each place's gain or loss on the first board, with the largest beside it."""
        from murmel_sim.render.plots.comparison import plot_comparison

        return plot_comparison(self, ax)  # type: ignore[arg-type]

    def _header_and_rows(self) -> Iterable[Sequence[Any]]:
        yield ("place", "share", "other_share", "change", "low", "high", "beyond_chance")
        both = (self.stops.shares, self.other.shares)
        for place in both[0] | both[1]:
            gap = self.changes.get(place, Difference(np.nan, np.nan, np.nan))
            shares = (shares[place].value if place in shares else np.nan for shares in both)
            figures = (round(x, 8) for x in (*shares, gap.change, gap.low, gap.high))
            yield (place, *figures, int(gap.beyond_chance))

    def __repr__(self) -> str:
        changed = sum(gap.beyond_chance for gap in self.changes.values())
        return f"<Comparison: {changed} of {len(self.changes)} places changed beyond chance>"
