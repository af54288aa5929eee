"""Levers as pictures and scenes show them."""

import math

import numpy as np
from numpy.typing import ArrayLike

from murmel_sim.board.layout import Layout, primitives
from murmel_sim.board.primitives import Rotor
from murmel_sim.board.turning import stops_of
from murmel_sim.common.drawing.canvas import Canvas
from murmel_sim.common.drawing.swivel import Swivel
from murmel_sim.render import palette


def swivel_of(rotor: Rotor, times: ArrayLike = (0.0,), angles: ArrayLike | None = None) -> Swivel:
    """Without ``angles``, it stands at its own."""
    track = np.array([rotor.angle] if angles is None else angles, float)
    look = (rotor.at, rotor.arms, rotor.thickness, palette.LEVER)
    return Swivel(*look, np.array(times, float), track)


def draw_levers(canvas: Canvas, board: Layout) -> None:
    for rotor in primitives(board, Rotor):
        swivel_of(rotor).draw(canvas)


def draw_swings(canvas: Canvas, board: Layout) -> None:
    """A faint arc along which the end of each arm can travel."""
    for rotor in primitives(board, Rotor):
        stops, longest = stops_of(board, rotor), max(rotor.arms, key=lambda arm: math.hypot(*arm))
        low, high = stops or (0, 360)
        turns = np.exp(1j * np.radians(np.linspace(low, high, 120)))
        for arm in rotor.arms if stops else [longest]:
            ends = complex(*rotor.at) + complex(*arm) * turns
            canvas.line(np.c_[ends.real, ends.imag], palette.LEVER, 0.5, alpha=0.35, zorder=3.8)
