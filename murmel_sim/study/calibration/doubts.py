"""What counts or traces cannot tell about the values that were fitted to them."""

from collections.abc import Iterator, Sequence
from itertools import combinations

import numpy as np
from numpy.typing import NDArray

from murmel_sim.study.value_ranges import ValueRange

RANGE_SPREAD = 12**-0.5  # the standard deviation of "anywhere in the range"
_TANGLED = 0.9  # as a correlation
VAGUE = 0.6  # of the range's own spread


def doubts(
    knobs: Sequence[ValueRange], covariance: NDArray[np.float64], data: str
) -> Iterator[str]:
    """Yield what the ``data``, which are "counts" or "traces", cannot tell."""
    spreads, tangled = np.sqrt(np.diag(covariance)), set()
    correlations = covariance / np.outer(spreads, spreads)
    for a, b in combinations(range(len(knobs)), 2):
        if abs(correlations[a, b]) > _TANGLED:
            tangled |= {a, b}
            yield (
                f"The {data} cannot tell {knobs[a].path} and {knobs[b].path} apart: more of one "
                f"does as {'less' if correlations[a, b] > 0 else 'more'} of the other does. "
                f"Measure one of them, or add {data} from other starts or at other tilts."
            )
    for k, knob in enumerate(knobs):
        if k not in tangled and spreads[k] > VAGUE * RANGE_SPREAD:
            yield f"The {data} say little about {knob.path}: much of its range fits as well."
