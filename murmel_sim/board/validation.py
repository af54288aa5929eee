"""Find every fault of a board in one run."""

from collections.abc import Iterator, Mapping, Sequence
from dataclasses import replace
from typing import Any

from pydantic import ValidationError

from murmel_sim.board import checks
from murmel_sim.board.layout import Layout
from murmel_sim.board.names import name_key
from murmel_sim.board.parts.line import Line
from murmel_sim.board.parts.part import Place
from murmel_sim.board.parts.table import KINDS, lacking
from murmel_sim.board.schema import BoardFile
from murmel_sim.board.settings import Settings
from murmel_sim.common.files.fields import Fault, describe, faults_of
from murmel_sim.common.files.problems import nearest
from murmel_sim.common.files.yaml_document import fold

MAX_PARTS = 2000

_SECTIONS = {kind.section: kind for kind in KINDS}
_SIZING_SETTINGS = {"marble", "defaults", "stretch", "edges", "lift"}


def read_file(data: Any) -> tuple[Settings | None, list[Fault]]:
    """The file, if each of its values is valid. If not, all the faults that can be found."""
    if refusal := next(refusals(data), None):
        return None, [refusal]
    try:
        return BoardFile.model_validate(data), []
    except ValidationError as error:
        return None, faults_of(error) + _errors_in_the_rest(data, error)


def errors_of(layout: Layout) -> list[Fault]:
    return [
        *(Fault((kind.section,), f"needs at least one {kind.noun}") for kind in lacking(layout)),
        *checks.name_errors(layout),
        *checks.size_errors(layout),
        *checks.rule_errors(layout),
    ] or list(checks.room_errors(layout))


def refusals(data: Any) -> Iterator[Fault]:
    """Reasons not to read on: any further message would be noise."""
    if not isinstance(data, Mapping):
        yield Fault((), f"expected a board with earth, milky_way and lanes, found {describe(data)}")
        return
    top = {fold(str(key)): value for key, value in data.items()}
    if "goals" in top and "lanes" not in top:
        yield Fault((), "this is a goals file, not a board; the board comes first")
    parts = sum(_count_parts(top.get(kind.section), issubclass(kind, Line)) for kind in KINDS)
    if parts > MAX_PARTS:
        yield Fault((), f"the board has {parts:,} parts, more than the limit of {MAX_PARTS:,}")


def _count_parts(section: Any, is_of_lines: bool) -> int:
    """Lanes, walls and fields count once for each straight piece."""
    if isinstance(section, Mapping) and not is_of_lines:
        return len(section)
    section, total = list(section.values()) if isinstance(section, Mapping) else section, 0
    for line in section if isinstance(section, list | tuple) else ():
        values = line.values() if isinstance(line, Mapping) else [line]
        total += max([1, *(len(v) - 1 for v in values if isinstance(v, list | tuple))])
    return total


def _errors_in_the_rest(data: Mapping[str, Any], error: ValidationError) -> list[Fault]:
    """Leave out the parts and settings that the schema refused, and check the others."""
    if not all(detail["loc"] for detail in error.errors()):
        return []  # The file as a whole was refused.
    paths: list[tuple[Any, ...]] = [
        (fold(str(e["loc"][0])), *e["loc"][1:2]) for e in error.errors()
    ]
    lost = {
        nearest(key, BoardFile.model_fields) or key
        for key, *part in paths
        if not part or key not in _SECTIONS
    }
    if any(issubclass(kind, Place) and kind.section in lost for kind in KINDS):
        return []  # Every mention of those places would be reported as unknown.

    rest: dict[str, Any] = {kind.section: [] for kind in KINDS if kind.is_listed}
    numbers: dict[object, Sequence[int]] = {}  # for each list, those of its items that are left
    unreadable: set[str] = set()
    for key, value in ((fold(str(key)), value) for key, value in data.items()):
        broken = {path[1] for path in paths if path[0] == key and len(path) > 1}
        if key in lost or key not in BoardFile.model_fields:
            continue
        if broken and isinstance(value, list | tuple):
            numbers[key] = [index for index in range(len(value)) if index not in broken]
            value = [value[index] for index in numbers[key]]
        elif broken:
            unreadable |= {name_key(str(name)) for name in broken}
            value = {name: part for name, part in value.items() if name not in broken}
        rest[key] = value
    if "tilt" in lost or "slopes" in numbers:
        rest["slopes"] = []  # Each fold depends on the tilt above it.
    try:
        layout = Layout(BoardFile.model_validate(rest))
    except ValidationError:
        return []  # Pydantic could not name a faulty key exactly, so it is still there.

    faults = list(checks.name_errors(layout, unreadable))
    if not lost & _SIZING_SETTINGS:
        faults += checks.size_errors(layout)
    return [
        replace(f, path=(f.path[0], numbers[f.path[0]][int(f.path[1])], *f.path[2:]))
        if f.path[0] in numbers
        else f
        for f in faults
    ]
