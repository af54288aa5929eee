"""Figures that hold a board: on screen, in a notebook or in a file."""

import io
from collections.abc import Iterator
from contextlib import contextmanager
from contextvars import ContextVar
from pathlib import Path
from typing import IO, Any

import matplotlib
from matplotlib.axes import Axes
from matplotlib.figure import Figure

from murmel_sim.common.drawing import theme
from murmel_sim.common.drawing.canvas import Backdrop, Canvas

HEIGHT = 9.6  # inches

_FILE_DPI = 150
_NOTEBOOK_DPI = 90
# Text stays text in an SVG, and the same picture is the same bytes.
_SAVING_STYLE = {"svg.fonttype": "none", "svg.hashsalt": "murmel", "savefig.bbox": "standard"}
_UNDATED = {"svg": {"Date": None, "Creator": None}, "pdf": {"CreationDate": None}}

_is_off_screen = ContextVar("is_off_screen", default=False)


@contextmanager
def off_screen() -> Iterator[None]:
    """Keep new figures from pyplot, which would pick a screen backend and never free them."""
    token = _is_off_screen.set(True)
    try:
        yield
    finally:
        _is_off_screen.reset(token)


def new_figure(**options: Any) -> Figure:
    if _is_off_screen.get():
        return Figure(**options)
    from matplotlib import pyplot

    return pyplot.figure(**options)


def board_axes(backdrop: Backdrop, beside: float = 0, boards: int = 1) -> Axes:
    """Axes that show exactly the board's view, with ``beside`` inches left free to their right.

    There is room for so many ``boards``, of which this is the first.
    """
    left, top, right, bottom = backdrop.view
    width = HEIGHT * (right - left) / (bottom - top)
    whole = boards * width + beside
    figure = new_figure(figsize=(whole, HEIGHT), facecolor=theme.PANEL, layout="none")
    return figure.add_axes((0, 0, width / whole, 1))


def plot_backdrop(backdrop: Backdrop, ax: Axes | None = None) -> Canvas:
    canvas = Canvas(ax or board_axes(backdrop), backdrop)
    backdrop.draw(canvas)
    return canvas


def figure_of(ax: Axes) -> Figure:
    figure = ax.figure
    assert isinstance(figure, Figure)
    return figure


def write_picture(ax: Axes, target: Path | IO[bytes], kind: str, dpi: float = _FILE_DPI) -> None:
    with matplotlib.rc_context(_SAVING_STYLE):  # type: ignore[arg-type]
        figure_of(ax).savefig(
            target, format=kind, dpi=dpi, facecolor=theme.PANEL, metadata=_UNDATED.get(kind)
        )


def picture_bytes(ax: Axes, kind: str, dpi: float = _NOTEBOOK_DPI) -> bytes:
    buffer = io.BytesIO()
    write_picture(ax, buffer, kind, dpi)
    return buffer.getvalue()
