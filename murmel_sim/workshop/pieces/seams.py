"""Divide a piece to fit a printer's bed, with seams that go round what is delicate, and keys."""

import cmath
import math
from collections.abc import Iterator, Sequence
from dataclasses import replace
from itertools import combinations, pairwise

import numpy as np
import shapely
from shapely import affinity
from shapely.geometry.base import BaseGeometry

from murmel_sim.board.primitives import capsule
from murmel_sim.board.values import XY
from murmel_sim.workshop.pieces.outlines import NOTHING, areas_of
from murmel_sim.workshop.pieces.piece import Cut, Piece
from murmel_sim.workshop.pieces.sizes import FIT

# In mm.
_KNOB, _NECK, _KEY_REACH = 10.0, 6.0, 12.0
_AROUND_A_KEY = 2.0
_LEAST_PLAY = 14.0  # by which a seam may stray to either side
_STEP = 1.0
_KEYS_APART = 100.0
# What a step of a seam costs: on what is delicate, on the floor, and to the side.
_DELICATE, _FLOOR, _ASIDE = 1e4, 1.0, 0.6


def cells_of(
    area: BaseGeometry, bed: XY, delicate: BaseGeometry, floor: BaseGeometry
) -> list[BaseGeometry]:
    """Return parts of the area that fit the bed with their keys, in rows from the top."""
    avoided = [(delicate.buffer(_STEP), _DELICATE), (floor, _FLOOR)]
    turned = [(_transposed(shape), cost) for shape, cost in avoided]
    rows = map(_transposed, _columns(_transposed(area), bed[1], turned))
    return [cell for row in rows for cell in _columns(row, bed[0], avoided)]


def keyed(pieces: Sequence[Piece], low: float, high: float, avoided: BaseGeometry) -> list[Piece]:
    """Join touching pieces by keys that reach from z = low to high. A bend gives the keys."""
    joined = list(pieces)
    for pair in combinations(range(len(pieces)), 2):
        giver, taker = sorted(pair, key=lambda k: not pieces[k].is_bent)
        for key in _keys(pieces[giver].outline, pieces[taker].outline, avoided):
            tab, avoided = key.difference(pieces[giver].outline), avoided | key
            joined[giver] = _with_tab(joined[giver], key, tab, low, high)
            joined[taker] = _with_socket(joined[taker], key.buffer(FIT), high)
    return joined


def _with_tab(piece: Piece, key: BaseGeometry, tab: BaseGeometry, low: float, high: float) -> Piece:
    spare = {"top": piece.z + piece.thickness - high, "bottom": low - piece.z}
    around = tab.buffer(1).difference(piece.outline)
    cuts = (Cut(side, depth, around) for side, depth in spare.items() if depth > 1e-6)
    return replace(piece, outline=piece.outline | key, cuts=(*piece.cuts, *cuts))


def _with_socket(piece: Piece, socket: BaseGeometry, high: float) -> Piece:
    if high > piece.z + piece.thickness - 1e-6:
        return replace(piece, outline=piece.outline.difference(socket))
    return replace(piece, cuts=(*piece.cuts, Cut("bottom", high - piece.z + 2 * FIT, socket)))


def _keys(
    giver: BaseGeometry, taker: BaseGeometry, avoided: BaseGeometry
) -> Iterator[BaseGeometry]:
    """Yield round-headed keys, spread along the seam between the two wherever they have room."""
    seam = shapely.line_merge(giver.boundary & taker.buffer(1e-3))
    if seam.length < _NECK:
        return
    both = (giver | taker).buffer(1e-3).difference(avoided)
    shapely.prepare(both)
    count, taken = 1 + round(seam.length / _KEYS_APART), NOTHING
    spots = np.arange(0, seam.length, 2 * _STEP)
    for wish in (np.arange(count) + 0.5) * seam.length / count:
        for along in sorted(spots, key=lambda spot: abs(spot - wish)):
            key = _key_at(seam, along, taker)
            head = key.difference(giver.buffer(_AROUND_A_KEY)).buffer(_AROUND_A_KEY - 0.1)
            room = key.buffer(_AROUND_A_KEY)
            if both.contains(room) and taker.contains(head) and room.disjoint(taken):
                taken |= room
                yield key
                break


def _key_at(seam: BaseGeometry, along: float, taker: BaseGeometry) -> BaseGeometry:
    before, at, after = (
        complex(*seam.interpolate(max(along + shift, 0)).coords[0]) for shift in (-_NECK, 0, _NECK)
    )
    across = cmath.rect(_KEY_REACH - _KNOB / 2, cmath.phase(after - before) + math.pi / 2)
    across *= 1 if shapely.contains_xy(taker, (at + across).real, (at + across).imag) else -1
    root, head = ((point.real, point.imag) for point in (at - across / 4, at + across))
    return capsule((root, head), _NECK) | capsule((head,), _KNOB)


def _columns(
    area: BaseGeometry, widest: float, avoided: Sequence[tuple[BaseGeometry, float]]
) -> list[BaseGeometry]:
    left, top, right, bottom = area.bounds
    if right - left <= widest - 2 * _KEY_REACH:
        return [area]
    count = math.ceil((right - left) / (widest - 2 * _KEY_REACH - 2 * _LEAST_PLAY))
    width = (right - left) / count
    play = min((widest - 2 * _KEY_REACH - width) / 2, width / 3)
    ys = np.arange(top - _STEP, bottom + 2 * _STEP, _STEP)
    seams = [_seam(left + k * width, play, ys, avoided) for k in range(1, count)]
    edges = [[(x, ys[0]), (x, ys[-1])] for x in (left - 1, right + 1)]
    strips = (shapely.Polygon([*a, *b[::-1]]) for a, b in pairwise([edges[0], *seams, edges[1]]))
    return [part for strip in strips for part in areas_of(strip & area).geoms]


def _seam(
    middle: float, play: float, ys: np.ndarray, avoided: Sequence[tuple[BaseGeometry, float]]
) -> list[XY]:
    """Return the cheapest way down, by dynamic programming, as in seam carving."""
    xs = middle + _STEP * np.arange(-math.floor(play / _STEP), math.floor(play / _STEP) + 1)
    costs = sum(cost * shapely.contains_xy(shape, *np.meshgrid(xs, ys)) for shape, cost in avoided)
    totals, ways = 1e-3 * abs(xs - middle), []
    for row in np.asarray(costs):
        padded = np.pad(totals, 1, constant_values=np.inf)
        options = np.array([padded[1:-1], padded[:-2] + _ASIDE, padded[2:] + _ASIDE])
        ways.append(np.array([0, -1, 1])[options.argmin(axis=0)])
        totals = options.min(axis=0) + row
    columns = [int(totals.argmin())]
    for way in ways[:0:-1]:
        columns.append(columns[-1] + way[columns[-1]])
    line = shapely.LineString(np.c_[xs[columns[::-1]], ys]).simplify(_STEP / 2)
    return [(x, y) for x, y in line.coords]


def _transposed(shape: BaseGeometry) -> BaseGeometry:
    turned = affinity.affine_transform(shape, [0, 1, 1, 0, 0, 0])
    shapely.prepare(turned)
    return turned
