"""Beside the board in a film of a game: the dice, the scores and the latest commentary."""

import textwrap
from collections.abc import Sequence
from typing import Any

from matplotlib.axes import Axes
from matplotlib.figure import Figure
from matplotlib.patches import FancyBboxPatch

from murmel_sim.common.drawing import theme
from murmel_sim.common.drawing.canvas import mixed, text_style
from murmel_sim.common.drawing.figures import HEIGHT
from murmel_sim.common.drawing.scene import Caption, Die, Score, Status
from murmel_sim.common.files.wording import shortened

PANEL_WIDTH = 4.2  # inches, as are all lengths here

_MARGIN = 0.28
_INNER = PANEL_WIDTH - 2 * _MARGIN
_DIE, _DIE_GAP = 0.8, 0.2
_ROW, _LINE = 0.46, 0.215
_LETTERS_IN_A_LINE = 42


def panel_axes(figure: Figure) -> Axes:
    share = PANEL_WIDTH / figure.get_figwidth()
    ax = figure.add_axes((1 - share, 0, share, 1), xlim=(0, PANEL_WIDTH), ylim=(HEIGHT, 0))
    ax.set_axis_off()
    return ax


def draw_status(ax: Axes, status: Status, told: Sequence[Caption]) -> None:
    title = textwrap.wrap(status.title, 32)
    size = 17 if len(status.title) < 26 else 13
    _write(ax, _MARGIN, 0.5, "\n".join(title), size, weight="bold")
    scale = min(1, _INNER / (max(len(status.dice), 1) * (_DIE + _DIE_GAP)))
    for index, die in enumerate(status.dice):
        _draw_die(ax, die, _MARGIN + index * scale * (_DIE + _DIE_GAP), 1.0, scale)
    y = 2.5
    for score in status.scores:
        _draw_score(ax, score, y)
        y += _ROW

    # As many of the latest sentences as fit.
    room = HEIGHT - _MARGIN - y
    shown: list[list[str]] = []
    for caption in reversed(told):
        lines = textwrap.wrap(caption.text, _LETTERS_IN_A_LINE, max_lines=12)
        room -= (len(lines) + 0.4) * _LINE
        if room < 0 or len(shown) == 6:
            break
        shown.append(lines)
    for age, lines in reversed(list(enumerate(shown))):
        color = theme.MUTED if age else theme.TEXT
        _write(ax, _MARGIN, y, "\n".join(lines), 11, color, va="top", linespacing=1.35)
        y += (len(lines) + 0.4) * _LINE


def _draw_die(ax: Axes, die: Die, x: float, y: float, scale: float) -> None:
    side, is_out = _DIE * scale, die.use in ("spent", "dropped")
    fill = mixed(die.color, theme.PANEL, 0.65 * is_out)
    _box(ax, (x, y, side, side), fill, theme.TEXT if die.use == "kept" else "none")
    middle = {"ha": "center", "color": theme.SKY}
    _write(ax, x + side / 2, y + 0.36 * side, die.symbol, 20 * scale, **middle)
    _write(ax, x + side / 2, y + 0.76 * side, die.face, 9 * scale, weight="bold", **middle)
    if die.use != "rolled":
        _write(ax, x + side / 2, y + side + 0.15, die.use, 9 * scale, theme.MUTED, ha="center")


def _draw_score(ax: Axes, score: Score, y: float) -> None:
    if score.active:
        _box(ax, (_MARGIN - 0.1, y - 0.2, _INNER + 0.2, 0.4), theme.FLOOR, "none")
    _write(ax, _MARGIN, y, score.symbol, 12, score.color)
    _write(ax, _MARGIN + 0.28, y, shortened(score.name, 19), 11.5)
    _write(ax, PANEL_WIDTH - 0.78, y, score.detail, 9, theme.MUTED, ha="right")
    _write(ax, PANEL_WIDTH - _MARGIN, y, str(score.points), 15, ha="right", weight="bold")


def _box(ax: Axes, box: tuple[float, float, float, float], fill: Any, edge: str) -> None:
    x, y, width, height = box
    style = "round,pad=0,rounding_size=0.09"
    ax.add_artist(FancyBboxPatch((x, y), width, height, style, fc=fill, ec=edge, lw=2))


def _write(
    ax: Axes, x: float, y: float, text: str, size: float, color: str = theme.TEXT, **style: Any
) -> None:
    ax.text(x, y, text, size=size, color=color, **{"va": "center", **text_style(), **style})
