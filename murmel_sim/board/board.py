"""A checked board, and how to get one."""

import copy
import os
from collections.abc import Iterable, Mapping
from dataclasses import dataclass, field
from typing import TYPE_CHECKING, Any

from murmel_sim.board.advice import warnings_for
from murmel_sim.board.checks import start_errors
from murmel_sim.board.layout import Layout, layout_fields
from murmel_sim.board.schema import PART_SECTIONS, BoardFile
from murmel_sim.board.validation import validate
from murmel_sim.board.value_paths import ValuePaths
from murmel_sim.common.fields import Fault
from murmel_sim.common.problems import InputError, KeyPath, Problem, printable
from murmel_sim.common.text_files import read_text
from murmel_sim.common.tracks import find_track
from murmel_sim.common.yaml_document import Document, Node, dotted, fold, parse_yaml

if TYPE_CHECKING:
    from matplotlib.axes import Axes


@dataclass(frozen=True)
class _Origin:
    """The file that a board came from, and the values that were changed since."""

    document: Document
    changed: frozenset[KeyPath] = frozenset()

    def located(self, faults: Iterable[Fault]) -> list[Problem]:
        source = self.document.source
        return [
            Problem(fault.message, dotted(fault.path), f"{source} (value as set)")
            if any(fault.path[: len(path)] == path for path in self.changed)
            else Problem(
                fault.message,
                dotted(fault.path),
                source,
                *self.document.position(fault.path, fault.in_key),
            )
            for fault in faults
        ]


@dataclass(frozen=True, eq=False, repr=False)
class Board(Layout):
    """A board that passed its checks. It never changes: `with_values` makes a new one.

    >>> board = load_board("murmel7").with_values({"ramps.b*.depth": 3})
    >>> board.ramps["b1"].depth, board.value("ramps.a1.at.x")
    (3.0, -120.0)
    """

    _file: BoardFile = field(kw_only=True)
    _origin: _Origin = field(kw_only=True)

    @property
    def warnings(self) -> tuple[Problem, ...]:
        """What is allowed but probably not meant, such as a dead end."""
        return _in_file_order(self._origin.located(warnings_for(self)))

    def value(self, path: str) -> Any:
        """The value at a dotted path, written or inherited, before any stretch."""
        return ValuePaths(self._file).get(path)

    def with_values(self, values: Mapping[str, object]) -> "Board":
        """A copy with the values at these dotted paths or patterns changed, checked again."""
        paths = ValuePaths(self._file)
        changes: dict[KeyPath, Any] = {}
        problems: list[Problem] = []
        for pattern, value in values.items():
            try:
                for path in paths.find(str(pattern)):
                    changes.pop(path, None)  # The later change is made last.
                    changes[path] = copy.deepcopy(value)
            except InputError as error:
                problems += error.problems
        origin = _Origin(self._origin.document, self._origin.changed.union(changes))
        return _checked(paths.changed(changes), origin, problems)

    def plot(self, ax: "Axes | None" = None) -> "Axes":
        """Draw the board."""
        from murmel_sim.render.figures import plot_board

        return plot_board(self, ax)

    def _repr_png_(self) -> bytes:
        from murmel_sim.render.figures import board_png

        return board_png(self)

    def __repr__(self) -> str:
        return f"<Board {self.name!r}: {len(self.ramps)} ramps, {len(self.milky_way)} compartments>"


def load_board(board: str | os.PathLike[str] = "murmel7") -> Board:
    """Read a board file, or a bundled track by its name. Raises InputError with every fault."""
    path, source = find_track(board)
    document = parse_yaml(read_text(path, source), source)
    data = document.root.data()
    if isinstance(data, dict) and "name" not in map(fold, data):
        data["name"] = printable(path.stem)[:100].strip() or "Board"
    return _checked(data, _Origin(document), document.problems)


def board_data(board: Board) -> dict[str, Any]:
    """The board's file as JSON-ready data, with all its settings written out."""
    parts = set(PART_SECTIONS)
    return board._file.model_dump(mode="json", exclude=parts) | board._file.model_dump(
        mode="json", include=parts, exclude_unset=True
    )


def board_from_data(data: object, source: str) -> Board:
    return _checked(data, _Origin(Document(source, Node(None, (1, 1)), ())), ())


def _checked(data: Any, origin: _Origin, earlier: Iterable[Problem]) -> Board:
    verdict = validate(data)
    problems = [*earlier, *origin.located(verdict.errors)]
    if verdict.file is not None:
        board = Board(**layout_fields(verdict.file), _file=verdict.file, _origin=origin)
        problems += origin.located(start_errors(board))
        if not problems:
            return board
    raise InputError(*_in_file_order(problems))


def _in_file_order(problems: Iterable[Problem]) -> tuple[Problem, ...]:
    return tuple(sorted(dict.fromkeys(problems), key=lambda p: (p.line or 0, p.column or 0)))
