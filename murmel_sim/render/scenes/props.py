"""A user's own shapes, as pictures and scenes show them."""

from collections.abc import Iterable, Iterator

import numpy as np
from numpy.typing import NDArray

from murmel_sim.common.drawing.keyframes import keyframes
from murmel_sim.common.drawing.prop import Prop
from murmel_sim.physics.record.own_shapes import OwnShape
from murmel_sim.render import palette

_TOLERANCE = 0.02  # mm
_ABOVE_THE_WALLS = (1.05, 1.12)


def props_of(shapes: Iterable[OwnShape], times: NDArray[np.float64]) -> Iterator[Prop]:
    """One for each stretch of time in which a shape is in the Space."""
    for shape in shapes:
        reach = np.hypot(*shape.outline.T).max()
        is_there = np.r_[False, ~np.isnan(shape.poses[:, 0]), False]
        for first, end in np.flatnonzero(np.diff(is_there)).reshape(-1, 2):
            moments, poses = times[first:end], shape.poses[first:end]
            kept = keyframes(moments, poses * (1, 1, np.radians(reach)), _TOLERANCE)
            yield Prop(
                shape.outline,
                palette.OWN_SHAPE,
                moments[kept],
                poses[kept],
                appears=float(moments[0]) if first else -1.0,
                vanishes=float(times[end]) if end < len(times) else None,
                heights=_ABOVE_THE_WALLS if shape.is_rod else Prop.heights,
            )
