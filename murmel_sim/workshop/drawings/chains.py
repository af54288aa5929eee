"""Join lines that were drawn in loose pieces."""

from collections import defaultdict
from collections.abc import Iterator, Sequence
from itertools import pairwise

import numpy as np
from numpy.typing import NDArray

from murmel_sim.workshop.drawings.shapes import Curve

TOUCHING = 0.02  # mm


def is_closed(curve: Curve) -> bool:
    return abs(curve.ends[0] - curve.ends[1]) < TOUCHING


def in_sequence(curves: Sequence[Curve]) -> list[Curve]:
    """Join each to the one before it in the file, where that ends at its start.

    So a circle that was exported as four arcs closes, even if a lane ends on one of its seams.
    """
    chains: list[list[Curve]] = []
    for curve in curves:
        chain = chains[-1] if chains else [curve]
        first, last = chain[0].ends[0], chain[-1].ends[1]
        goes_on = abs(last - curve.ends[0]) < TOUCHING <= abs(last - first)
        is_alike = curve.look == chain[0].look and not curve.look.taper
        if chains and goes_on and is_alike and not is_closed(curve):
            chain.append(curve)
        else:
            chains.append([curve])
    return list(map(joined, chains))


def chained(curves: Sequence[Curve], gap: float) -> list[Curve]:
    """Join open curves of one width and layer, wherever just two of their ends meet."""
    joints = clusters([end for curve in curves for end in curve.ends], gap)
    at_joint = defaultdict(list)
    for end, joint in enumerate(joints):  # Curve k has the ends 2k and 2k + 1.
        at_joint[joint].append(end)

    def kind(end: int) -> object:
        look = curves[end // 2].look
        return end if look.taper else (look.layers, round(look.width, 1))

    pairs = [
        ends for ends in at_joint.values() if len(ends) == 2 and kind(ends[0]) == kind(ends[1])
    ]
    partner = {a: b for pair in pairs for a, b in (pair, pair[::-1])}
    unused = set(range(len(curves)))

    def onwards(end: int | None) -> Iterator[Curve]:
        while end is not None and end // 2 in unused:
            unused.remove(end // 2)
            yield curves[end // 2][:: -1 if end % 2 else 1]
            end = partner.get(end ^ 1)

    loose_first = sorted(range(len(joints)), key=partner.__contains__)
    return [joined(chain) for end in loose_first if (chain := list(onwards(end)))]


def clusters(points: Sequence[complex], gap: float) -> NDArray[np.intp]:
    """Return for each point the index of the first one that is within the gap of it, or its own."""
    from scipy.spatial import KDTree

    array = np.array(points, complex)
    xy, first = np.c_[array.real, array.imag], np.full(len(points), -1)
    tree = KDTree(xy)
    for k in range(len(points)):
        if first[k] < 0:
            near = np.array(tree.query_ball_point(xy[k], gap))
            first[near[first[near] < 0]] = k
    return first


def joined(chain: list[Curve]) -> Curve:
    """Where two do not quite meet, the second is moved."""
    chain = [chain[0], *(after.starting_at(before.ends[1]) for before, after in pairwise(chain))]
    points = np.concatenate([chain[0].points[:1], *(curve.points[1:] for curve in chain)])
    knots = np.concatenate([[True], *(curve.knots[1:] for curve in chain)])
    return Curve(points, knots, chain[0].look)
