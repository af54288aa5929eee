"""The file that data came from: whether we can read its kind, and where its faults are."""

from collections.abc import Iterable, Iterator, Mapping
from dataclasses import dataclass, replace
from typing import Any

from murmel_sim.common.files.fields import Fault, parse_number
from murmel_sim.common.files.problems import KeyPath, Problem, too_new
from murmel_sim.common.files.text_files import TextFile
from murmel_sim.common.files.yaml_document import Document, dotted


@dataclass(frozen=True)
class Origin:
    """The file that data was read from, if any, and the paths that were ``changed`` since."""

    source: str = ""
    document: Document | None = None
    file: TextFile | None = None
    changed: frozenset[KeyPath] = frozenset()

    def after(self, changes: Iterable[KeyPath]) -> "Origin":
        return replace(self, changed=self.changed.union(changes))

    def located(self, faults: Iterable[Fault]) -> list[Problem]:
        """The faults with their lines and columns."""
        return list(map(self._located, faults))

    def _located(self, fault: Fault) -> Problem:
        if any(fault.path[: len(path)] == path for path in self.changed):
            source = f"{self.source} (value as set)".strip()
            return Problem(fault.message, dotted(fault.path), source)
        position = self.document.position(fault.path, fault.in_key) if self.document else ()
        return Problem(fault.message, dotted(fault.path), self.source, *position)


def newer_format(top: Mapping[str, Any], newest_format: int) -> Iterator[Fault]:
    """Yield a fault if ``top``, a file's data with folded keys, states too new a format."""
    try:
        version = parse_number(top.get("format", newest_format))
    except ValueError:
        return
    if version > newest_format:
        yield Fault(("format",), too_new(f"{version:g}", newest_format))


def in_file_order(problems: Iterable[Problem]) -> tuple[Problem, ...]:
    return tuple(sorted(dict.fromkeys(problems), key=lambda p: (p.line or 0, p.column or 0)))
