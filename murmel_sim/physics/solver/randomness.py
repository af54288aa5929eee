"""Random numbers for the hand, taps and rough walls. Flight K's come from the seed and K alone.

This is SplitMix64. NumPy's generators cannot be seeded per flight inside compiled code, and do
not promise the same numbers in later versions.
"""

import math
from functools import lru_cache

import numpy as np

from murmel_sim.physics.jit.kernel import kernel
from murmel_sim.physics.model.state import Run

_INCREMENT = np.uint64(0x9E3779B97F4A7C15)
_FIRST_MULTIPLIER = np.uint64(0xBF58476D1CE4E5B9)
_SECOND_MULTIPLIER = np.uint64(0x94D049BB133111EB)


@lru_cache(maxsize=16)
def key_of(seed: int) -> np.uint64:
    return np.uint64(np.random.SeedSequence(seed).generate_state(1, np.uint64)[0])


@kernel
def begin_stream(run: Run, flight: int) -> None:
    run.random = _mixed(run.key + _INCREMENT * np.uint64(flight))


@kernel
def uniform(run: Run) -> float:
    """From 0 up to, but not including, 1."""
    run.random += _INCREMENT
    return float(_mixed(run.random) >> np.uint64(11)) / 2.0**53


@kernel
def normal(run: Run) -> float:
    return math.sqrt(-2 * math.log(1 - uniform(run))) * math.cos(2 * math.pi * uniform(run))


@kernel
def _mixed(bits: np.uint64) -> np.uint64:
    bits = (bits ^ (bits >> np.uint64(30))) * _FIRST_MULTIPLIER
    bits = (bits ^ (bits >> np.uint64(27))) * _SECOND_MULTIPLIER
    return bits ^ (bits >> np.uint64(31))
