"""Bar charts of shares with their intervals."""

from collections.abc import Callable, Mapping, Sequence

import numpy as np
from matplotlib.axes import Axes
from matplotlib.patheffects import withStroke
from matplotlib.ticker import FuncFormatter, MaxNLocator

from murmel_sim.common.drawing import theme
from murmel_sim.common.drawing.canvas import text_style
from murmel_sim.common.stats.intervals import Share, percent

MOST_BARS_LABELLED = 12
PERCENT = FuncFormatter(lambda value, _: f"{100 * value:.3g}%")


def draw_bars(ax: Axes, bars: list[tuple[str, Share]], color: str | Sequence[str]) -> None:
    labels, shares = zip(*bars, strict=True)
    values, lows, highs = np.array([(s.value, s.low, s.high) for s in shares]).T
    places = np.arange(len(shares))
    ax.bar(places, values, 0.68, color=color, zorder=2)
    whiskers = np.maximum([values - lows, highs - values], 0)
    # Outlined, to be seen on a light bar too.
    outline = [withStroke(linewidth=2.2, foreground=theme.PANEL)]
    ax.errorbar(
        places,
        values,
        whiskers,
        fmt="none",
        ecolor=theme.TEXT,
        capsize=3,
        lw=1,
        zorder=3,
        path_effects=outline,
    )
    if len(shares) <= MOST_BARS_LABELLED:
        for place, value, high in zip(places, values, highs, strict=True):
            ax.annotate(
                f"{percent(value)}%",
                (place, high),
                (0, 4),
                textcoords="offset points",
                ha="center",
                size=8.5,
                bbox={"fc": theme.PANEL, "ec": "none", "pad": 0.5},
                color=theme.TEXT,
                **text_style(),
            )
    every = -(-len(shares) // MOST_BARS_LABELLED)
    ax.set_xticks(places[::every], labels[::every], **text_style())
    spare = max(4 - len(shares), 0) / 2
    ax.set_xlim(-0.6 - spare, len(shares) - 0.4 + spare)
    ax.set_ylim(0, 1.15 * highs.max())
    style_chart(ax)


def style_chart(ax: Axes) -> None:
    ax.yaxis.set_major_locator(MaxNLocator(4, steps=[1, 2, 2.5, 5, 10]))
    ax.yaxis.set_major_formatter(PERCENT)
    ax.set_facecolor("none")
    ax.grid(visible=False)
    ax.grid(axis="y", color=theme.FLOOR, zorder=0)
    ax.tick_params(colors=theme.MUTED, labelsize=9, length=0)
    ax.spines[:].set_visible(False)


def grouped(
    counts: Mapping[int, Share], at_least: Callable[[int], Share] | None = None
) -> dict[str, Share]:
    """The high numbers share a bar. ``at_least`` gives it, where cases are not independent."""
    last = MOST_BARS_LABELLED - 3
    groups = {str(number): share for number, share in counts.items() if number < last}
    if rest := sum(share.count for number, share in counts.items() if number >= last):
        total = next(iter(counts.values())).total
        groups[f"{last}+"] = at_least(last) if at_least else Share(rest, total)
    return groups
