"""Tables for people, in the terminal and in reports."""

from collections.abc import Iterable, Sequence
from dataclasses import dataclass

from murmel_sim.common.stats.intervals import Share, interval_text, percent


@dataclass(frozen=True)
class Table:
    """Rows of a label and figures. The first of ``headings`` is the table's title."""

    headings: tuple[str, ...]
    rows: Sequence[tuple[str, ...]]
    bars: Sequence[float] = ()  # a length for each row; 1 is the longest


def share_table(title: str, shares: Iterable[tuple[str, Share]]) -> Table:
    rows = [
        (
            name,
            f"{round(s.count, 1):,} of {s.total:,}",
            f"{percent(s.value)}%",
            f"{interval_text(s)}%",
        )
        for name, s in shares
    ]
    return Table((title, "count", "share", "95% interval"), rows)
