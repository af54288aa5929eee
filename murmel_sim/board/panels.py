"""The flat panels of a folded board, as pictures and templates list them."""

import math
from typing import NamedTuple

from murmel_sim.board.layout import Layout, primitives
from murmel_sim.board.primitives import Fold


class Panel(NamedTuple):
    """It is flat from y = ``top`` to ``bottom``. Two bends that touch leave it no length."""

    top: float
    bottom: float
    tilt: float


def folds_between(layout: Layout, top: float = -math.inf, bottom: float = math.inf) -> list[Fold]:
    """Those that change the tilt somewhere between these two y."""
    folds = primitives(layout, Fold)
    return [fold for fold in folds if fold.turn and top < fold.ends[1] and fold.ends[0] < bottom]


def panels_between(layout: Layout, top: float, bottom: float) -> list[Panel]:
    panels, begin, tilt = [], -math.inf, layout.tilt
    for fold in folds_between(layout):
        panels.append(Panel(begin, max(begin, fold.ends[0]), tilt))
        begin, tilt = fold.ends[1], round(tilt + fold.turn, 9) + 0.0
    return [
        Panel(max(panel.top, top), min(panel.bottom, bottom), panel.tilt)
        for panel in (*panels, Panel(begin, math.inf, tilt))
        if top < panel.bottom and panel.top < bottom
    ]
