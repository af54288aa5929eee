"""The ways in which a board is built otherwise than it is drawn."""

from collections.abc import Collection, Mapping
from random import Random

from murmel_sim.board.board import Board, numbers_at
from murmel_sim.common.files.fields import parse_number
from murmel_sim.common.files.problems import InputError
from murmel_sim.common.files.wording import listed
from murmel_sim.study.variants import Change, shifted, variable_paths

_ERRORS = {"tilt": 0.3, "side_tilt": 0.3, "marble.diameter": 0.2}
_RAMP_ERRORS = {"ramps.*.depth": 0.1, "ramps.*.at.x": 0.3, "ramps.*.at.y": 0.3}
_PLUNGER_ERRORS = {"ramps.*.lift.rise": 0.2, "ramps.*.lift.slope": 0.5}
# These are often drawn at 0, which is also their limit.
_OFTEN_ZERO = ("lift.rise", "lift.slope", "hand.speed", "edges.rim", "edges.tip", "wall.roughness")
_PANELS = "slopes.*.tilt"


def error_sizes(
    board: Board, given: Mapping[str, float], materials: Collection[str]
) -> dict[str, float]:
    """The usual errors, changed by those given. A 0 may also name paths among ``materials``."""
    panels = list(numbers_at(board, _PANELS)) if board.value("slopes") else []
    sizes = (_RAMP_ERRORS if board.ramps else {}) | _ERRORS | dict.fromkeys(panels, _ERRORS["tilt"])
    if any(ramp.release == "lift" for ramp in board.ramps.values()):
        sizes |= _PLUNGER_ERRORS
    stands_for = {_PANELS: panels} | {p.removeprefix("ramps.*."): [p] for p in _PLUNGER_ERRORS}
    for path, size in given.items():
        is_material = any(each in materials for each in variable_paths(board, path))
        try:
            key, amount = path.strip().casefold(), abs(parse_number(size))
        except ValueError as error:
            raise InputError(f"the error of {path}: {error}") from None
        if not (amount or is_material or key in (*sizes, *stands_for)):
            raise InputError(
                f"0 removes a material or a build error, but the errors are {listed(sizes)}, "
                f"not {path}"
            )
        sizes |= dict.fromkeys(stands_for.get(key, [key]), amount)
    return {path: size for path, size in sizes.items() if size}


def error_ends(board: Board, pattern: str, size: float) -> tuple[Change, Change]:
    """The board with one error alone: too low, and too high."""
    low, high = (
        Change(pattern, error, _possible(shifted(board, pattern, error))) for error in (-size, size)
    )
    return low, high


def error_notes(board: Board, sizes: Mapping[str, float]) -> list[str]:
    return [
        f"{path} is lowered no further than 0."
        for path, size in sizes.items()
        if _possible(lowered := shifted(board, path, -size)) != lowered
    ]


def built(board: Board, sizes: Mapping[str, float], rng: Random) -> dict[str, float]:
    """Draw the values of one built board. Positions err one by one; the rest all alike."""
    values: dict[str, float] = {}
    for pattern, size in sizes.items():
        right, furthest, shared = (
            shifted(board, pattern, 0),
            shifted(board, pattern, size),
            rng.random(),
        )
        for path, value in right.items():
            share = 2 * (rng.random() if path.endswith((".x", ".y")) else shared) - 1
            values[path] = values.get(path, value) + share * (furthest[path] - value)
    return _possible(values)


def _possible(values: Mapping[str, float]) -> dict[str, float]:
    return {
        path: max(value, 0.0) if path.endswith(_OFTEN_ZERO) else value
        for path, value in values.items()
    }
