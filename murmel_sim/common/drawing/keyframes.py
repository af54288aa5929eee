"""Thin out the frames of a movement."""

import numpy as np
from numpy.typing import NDArray


def keyframes(
    times: NDArray[np.float64], values: NDArray[np.float64], tolerance: float
) -> list[int]:
    """The frames between which straight lines stay within the tolerance of the rows of ``values``.

    This is Douglas and Peucker's method, by the distance at equal times.
    """
    kept, spans = {0, len(times) - 1}, [(0, len(times) - 1)]
    while spans:
        first, last = spans.pop()
        if last - first < 2:
            continue
        share = (times[first:last] - times[first]) / (times[last] - times[first])
        straight = values[first] + share[:, None] * (values[last] - values[first])
        errors = np.linalg.norm(values[first:last] - straight, axis=1)
        if errors.max() > tolerance:
            worst = first + int(errors.argmax())
            kept.add(worst)
            spans += [(first, worst), (worst, last)]
    return sorted(kept)
