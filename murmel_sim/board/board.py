"""A checked board, and how to get one."""

from collections.abc import Iterable
from dataclasses import replace
from functools import lru_cache
from typing import TYPE_CHECKING, Any, Self

from murmel_sim.board.advice import warnings_for
from murmel_sim.board.layout import Layout, value_paths
from murmel_sim.board.parts.table import KINDS
from murmel_sim.board.parts.wall import short_form
from murmel_sim.board.settings import FORMAT, Settings
from murmel_sim.board.validation import errors_of, read_file
from murmel_sim.common.drawing.showing import ShownAsPicture
from murmel_sim.common.files.arguments import expect
from murmel_sim.common.files.board_base import BoardSource, CheckedBoard, named
from murmel_sim.common.files.fields import Fault
from murmel_sim.common.files.origin import Origin
from murmel_sim.common.files.problems import InputError, Problem
from murmel_sim.common.files.text_files import TextFile
from murmel_sim.common.files.tracks import GameName
from murmel_sim.common.files.value_paths import ValuePaths
from murmel_sim.common.files.write_back import as_typed, written_back
from murmel_sim.common.files.yaml_document import parse_yaml
from murmel_sim.common.files.yaml_style import flow

if TYPE_CHECKING:
    from matplotlib.axes import Axes

MURMEL7 = GameName(
    key="murmel7",
    commands={"murmel7": "murmel", "rotar": "rotar"},
    board_format=FORMAT,
    tracks=("cascade", "counter", "galton", "murmel7", "serpentine", "single-ramp", "test-piece"),
)


class Board(Layout, CheckedBoard[Settings], ShownAsPicture):
    """A board that passed its checks. It never changes: `with_values` makes a new one.

    >>> board = load_board("murmel7").with_values({"ramps.b*.depth": 3})
    >>> board.ramps["b1"].depth, board.value("ramps.a1.at.x")
    (3.0, -96.0)
    """

    _game = MURMEL7
    _read = staticmethod(read_file)
    _misfits: tuple[Problem, ...] = ()

    def value(self, path: str) -> Any:
        """The value at a dotted path, written or inherited, before any stretch."""
        section, *within = self._paths().find(str(path))[0]
        value = super().value(path)
        if section != "walls" or len(within) > 1:
            return value
        walls = tuple(map(short_form, self._file.model_dump(exclude_unset=True).get("walls", ())))
        return walls[int(within[0])] if within else walls

    def plot(self, ax: "Axes | None" = None) -> "Axes":
        """Draw the board."""
        from murmel_sim.render.plots.figures import plot_board

        return plot_board(self, ax)

    def __repr__(self) -> str:
        return f"<Board {self.name!r}: {len(self.ramps)} ramps, {len(self.milky_way)} compartments>"

    @classmethod
    def _from_text(cls, file: TextFile, source: str, stem: str) -> Self:
        """A file that does not say how ramps open is flicked, if that alone makes it valid.

        Ramps were flicked by default in 0.1.0, so its files can have plungers that do not fit.
        """
        try:
            return super()._from_text(file, source, stem)
        except InputError as error:
            if not all(problem.path.endswith("lift.slope") for problem in error.problems):
                raise
            document = parse_yaml(file.text, source)
            typed, _ = read_file(named(document.root.data(), stem))
            if typed is None or "release" in vars(typed)["defaults"].model_fields_set:
                raise
            data, changed, _ = value_paths(typed).changed({"defaults.release": "flick"})
            board = cls._checked(data, Origin(source, document, file).after(changed))
            vars(board)["_misfits"] = error.problems
            return board

    @property
    def warnings(self) -> tuple[Problem, ...]:
        """What is allowed but probably not meant, such as a dead end."""
        remedy = "; until then, ramps are flicked unless they say release: lift"
        misfits = (replace(misfit, message=misfit.message + remedy) for misfit in self._misfits)
        return (*misfits, *super().warnings)

    def _errors(self) -> Iterable[Fault]:
        return errors_of(self)

    def _warnings(self) -> Iterable[Fault]:
        return warnings_for(self)

    def _paths(self) -> ValuePaths:
        return _paths_of(self)

    def _data(self) -> dict[str, Any]:
        """A part has only the keys that it was given, so that it goes on inheriting the others."""
        sections = {kind.section for kind in KINDS}
        parts = self._file.model_dump(mode="json", include=sections, exclude_unset=True)
        if "walls" in parts:
            parts["walls"] = list(map(short_form, parts["walls"]))
        return self._file.model_dump(mode="json", exclude=sections) | parts


_paths_of = lru_cache(maxsize=8)(lambda board: value_paths(board._file))


def load_board(board: BoardSource = "murmel7") -> Board:
    """Read a board file, a bundled track by its name, or a mapping like a file.

    Raises InputError with every fault.
    """
    return Board._load(board)


def expect_board(board: object) -> None:
    expect(board, Board, "a board from load_board()")


def numbers_at(board: Board, pattern: str) -> dict[str, float]:
    """Each path that the pattern matches, and its value. Raises InputError if one is no number."""
    values = board._paths().each(str(pattern))
    for path, value in values.items():
        if not isinstance(value, int | float):
            first = next(iter(value), None) if isinstance(value, dict) else None
            part = 1 if isinstance(value, tuple) and value else first
            hint = f"; name one of its parts, as in {path}.{part}" if part else ""
            raise InputError(f"{path} is not a number{hint}")
    return values


def board_file(board: Board) -> TextFile:
    """The file that the board was read from, with only its changed values rewritten."""
    values, origin = board._file.model_dump(exclude_unset=True), board._origin
    if origin.file is None:
        return TextFile("".join(f"{key}: {flow(v)}\n" for key, v in as_typed(values).items()))
    file = replace(origin.file, text=written_back(origin.file.text, values, origin.changed))
    again = Board._from_text(file, origin.source, board.name)
    if as_typed(again._data()) != as_typed(board._data()):
        raise InputError(Problem("the changes cannot be written back", source=origin.source))
    return file
