"""Find every fault of a board in one run."""

from collections.abc import Iterator, Mapping, Sequence
from dataclasses import dataclass
from typing import Any

from pydantic import ValidationError

from murmel_sim.board import checks
from murmel_sim.board.layout import Layout, layout_fields, name_key
from murmel_sim.board.schema import FORMAT, PART_SECTIONS, PLACE_SECTIONS, BoardFile
from murmel_sim.common.board_source import wrong_kind
from murmel_sim.common.fields import Fault, describe, faults_of
from murmel_sim.common.problems import nearest
from murmel_sim.common.yaml_document import fold

MAX_PARTS = 2000

_REQUIRED = {"earth": "start", "milky_way": "compartment", "lanes": "lane"}
_SIZING_SETTINGS = {"marble", "defaults", "stretch"}


@dataclass(frozen=True)
class Verdict:
    """``file`` is None unless there are no errors."""

    file: BoardFile | None
    errors: list[Fault]


def validate(data: Any) -> Verdict:
    if refusal := next(_refusals(data), None):
        return Verdict(None, [refusal])
    try:
        file = BoardFile.model_validate(data)
    except ValidationError as error:
        faults = faults_of(error)
        return Verdict(None, faults + _errors_in_the_rest(data, error))
    layout = Layout(**layout_fields(file))
    errors = [
        *(
            Fault((section,), f"needs at least one {part}")
            for section, part in _REQUIRED.items()
            if not getattr(file, section)
        ),
        *checks.name_errors(layout, set()),
        *checks.size_errors(layout, file),
        *checks.rule_errors(layout),
    ]
    return Verdict(None if errors else file, errors)


def _refusals(data: Any) -> Iterator[Fault]:
    """Reasons not to read on: any further message would be noise."""
    if not isinstance(data, Mapping):
        yield Fault((), f"expected a board with earth, milky_way and lanes, found {describe(data)}")
        return
    top = {fold(key): value for key, value in data.items()}
    yield from wrong_kind(data, "murmel7", FORMAT)
    if (parts := sum(_count_parts(top.get(section)) for section in PART_SECTIONS)) > MAX_PARTS:
        yield Fault((), f"the board has {parts:,} parts, more than the limit of {MAX_PARTS:,}")


def _count_parts(section: Any) -> int:
    """Lanes and walls count once for each straight piece."""
    if isinstance(section, Mapping):
        return len(section)
    total = 0
    for line in section if isinstance(section, list | tuple) else ():
        values = line.values() if isinstance(line, Mapping) else [line]
        total += max([1, *(len(v) - 1 for v in values if isinstance(v, list | tuple))])
    return total


def _errors_in_the_rest(data: Mapping[str, Any], error: ValidationError) -> list[Fault]:
    """Leave out the parts and settings that the schema refused, and check the others."""
    paths: list[tuple[Any, ...]] = [
        (fold(str(e["loc"][0])), *e["loc"][1:2]) for e in error.errors()
    ]
    lost = {
        nearest(key, BoardFile.model_fields) or key
        for key, *part in paths
        if not part or key not in PART_SECTIONS
    }
    if lost.intersection(PLACE_SECTIONS):
        return []  # Every mention of those places would be reported as unknown.

    rest: dict[str, Any] = {"lanes": []}
    lane_numbers: Sequence[int] = ()
    unreadable: set[str] = set()
    for key, value in ((fold(key), value) for key, value in data.items()):
        broken = {path[1] for path in paths if path[0] == key and len(path) > 1}
        if key in lost or key not in BoardFile.model_fields or (key == "walls" and broken):
            continue
        if key == "lanes" and isinstance(value, list | tuple):
            lane_numbers = [index for index in range(len(value)) if index not in broken]
            value = [value[index] for index in lane_numbers]
        elif broken:
            unreadable |= {name_key(str(name)) for name in broken}
            value = {name: part for name, part in value.items() if name not in broken}
        rest[key] = value
    try:
        file = BoardFile.model_validate(rest)
    except ValidationError:
        return []  # Pydantic could not name a faulty key exactly, so it is still there.

    layout = Layout(**layout_fields(file))
    faults = list(checks.name_errors(layout, unreadable))
    if not lost & _SIZING_SETTINGS:
        faults += checks.size_errors(layout, file)
    return [
        Fault(("lanes", lane_numbers[int(f.path[1])], *f.path[2:]), f.message, f.in_key)
        if f.path[0] == "lanes"
        else f
        for f in faults
    ]
