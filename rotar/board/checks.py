"""Find every fault of a Rotar board in one run.

On a layout that passes, repeated 1s bring every piece home.
"""

from collections.abc import Iterator, Mapping
from dataclasses import replace
from typing import Any

from pydantic import ValidationError

from murmel_sim.common.files.board_base import wrong_kind
from murmel_sim.common.files.fields import Fault, FileModel, describe, faults_of
from murmel_sim.common.files.problems import nearest
from murmel_sim.common.files.wording import counted, listed
from murmel_sim.common.files.yaml_document import fold
from rotar.board.schema import FACES, ROTAR, SHORTCUT_ROLL, Blue, BoardFile, Brown, Rules

_STEPS_FROM_A_TO_C = 2
_FURTHEST_ENTRY = max(FACES) - _STEPS_FROM_A_TO_C


def read_file(data: Any) -> tuple[BoardFile | None, list[Fault]]:
    """The file, if each of its values is valid. If not, all the faults that can be found."""
    if not isinstance(data, Mapping):
        return None, [Fault((), f"expected a Rotar board, found {describe(data)}")]
    if {"earth", "lanes"} <= {fold(str(key)) for key in data}:  # It need not say what it is.
        return None, list(wrong_kind({"game": "murmel7"}, ROTAR))
    try:
        return BoardFile.model_validate(data), []
    except ValidationError as error:
        faults = list(map(_with_section, faults_of(error)))
        return None, [*faults, *_faults_in_the_rest(data, faults)]


def errors_of(file: BoardFile) -> list[Fault]:
    return [*_goal_faults(file), *_brown_faults(file.brown), *_blue_faults(file.blue)]


def _with_section(fault: Fault) -> Fault:
    """If the fault's key belongs in a section, return a fault that says to indent it."""
    key = fold(str(fault.path[0])) if len(fault.path) == 1 and fault.in_key else ""
    sections: dict[str, type[FileModel]] = {"brown": Brown, "blue": Blue, "rules": Rules}
    if homes := [f"'{name}:'" for name, model in sections.items() if key in model.model_fields]:
        return replace(fault, message=f"this key belongs under {listed(homes, 'or')}; indent it")
    return fault


def _faults_in_the_rest(data: Mapping[str, Any], faults: list[Fault]) -> Iterator[Fault]:
    keys = BoardFile.model_fields
    lost = {nearest(str(fault.path[0]), keys) for fault in faults if fault.path}
    folded = {fold(str(key)): value for key, value in data.items()}
    rest = BoardFile.model_validate(
        {key: folded[key] for key in folded.keys() & keys.keys() - lost}
    )
    if not lost & {"pieces", "goal_fields"}:
        yield from _goal_faults(rest)
    yield from _brown_faults(rest.brown)
    yield from _blue_faults(rest.blue)


def _goal_faults(file: BoardFile) -> Iterator[Fault]:
    if file.goal_fields < file.pieces:
        room = f"{counted(file.goal_fields, 'goal field')} cannot hold {file.pieces} pieces"
        advice = f"set goal_fields to {file.pieces}, or pieces to {file.goal_fields}"
        yield Fault(("pieces",), f"{room}, so a piece could never get home (R1); {advice}")


def _brown_faults(brown: Brown) -> Iterator[Fault]:
    def fault(key: str, message: str) -> Fault:
        return Fault(("brown", key), message)

    last = f"the sector's last field is {brown.fields - 1} steps from E"
    if brown.c < _STEPS_FROM_A_TO_C:
        yield fault("c", "C must be 2 or more steps from E, as B lies between them (R3)")
    elif brown.c >= brown.fields - 1:
        yield fault("c", f"C leaves no room for D after it: {last}")
    elif brown.d <= brown.c:
        yield fault("d", f"D must come after C, which is {brown.c} steps from E (R5, R6)")
    elif brown.d >= brown.fields:
        outcome = "a piece that leaves its last circle there has missed the turn home (R18)"
        yield fault("d", f"D must come before the next E, or {outcome}; {last}")


def _blue_faults(blue: Blue) -> Iterator[Fault]:
    def fault(key: str, message: str) -> Fault:
        return Fault(("blue", key), message)

    taken = {0: "C"}
    for key, name in (("d", "D"), ("clover", "the clover"), ("horseshoe", "the horseshoe")):
        steps = getattr(blue, key)
        if steps >= blue.fields:
            last = f"whose last field is {blue.fields - 1} steps from C"
            yield fault(key, f"{name} is not on the circle, {last}")
        elif key == "d" and steps <= _FURTHEST_ENTRY:
            cause = "as a piece that enters with 3 to 6 ends inside the circle (R3)"
            yield fault(key, f"D must be {_FURTHEST_ENTRY + 1} or more steps from C, {cause}")
        elif key == "clover" and steps != SHORTCUT_ROLL:
            yield fault(key, "the clover must be 3 steps from C, as a 3 leads from C onto it (R8)")
        elif steps in taken:
            yield fault(
                key, f"{name} cannot share a field with {taken[steps]}, {steps} steps from C"
            )
        else:
            taken[steps] = name
