"""A board's text while it is edited. It need not be a valid board, so no edit is lost."""

from collections.abc import Mapping
from contextlib import suppress
from dataclasses import dataclass
from functools import lru_cache

from pydantic import ValidationError

from murmel_sim.board.board import Board
from murmel_sim.board.layout import value_paths
from murmel_sim.board.parts.part import Part
from murmel_sim.board.parts.table import KINDS, lacking
from murmel_sim.board.schema import BoardFile
from murmel_sim.board.settings import Settings
from murmel_sim.common.files.board_base import named
from murmel_sim.common.files.fields import faults_of
from murmel_sim.common.files.problems import InputError, Problem
from murmel_sim.common.files.text_files import TextFile
from murmel_sim.common.files.wording import sentence
from murmel_sim.common.files.write_back import written_back
from murmel_sim.common.files.yaml_document import Document, dotted, fold, parse_yaml
from murmel_sim.common.files.yaml_edit import edited
from murmel_sim.studio.actions import PartAction
from murmel_sim.studio.sketch import Sketch

_REQUIRED = tuple(kind for kind in KINDS if kind.is_required)
_UNREADABLE = "The YAML has errors. Put them right, or undo."


@dataclass(frozen=True, eq=False)
class Draft:
    """A text, with ``file`` and ``document`` if each value is valid, and ``board`` if all fit.

    ``needs`` has the kinds of part that it still lacks. They are not among its ``errors``.
    """

    text: str
    stem: str
    errors: tuple[Problem, ...] = ()
    document: Document | None = None
    file: Settings | None = None
    board: Board | None = None
    needs: tuple[type[Part], ...] = ()

    def checked(self) -> Board:
        if self.board is None:
            fault = "has errors. Put them right" if self.errors else "is unfinished. Draw it"
            raise InputError(f"The board {fault} under Design.")
        return self.board

    def with_text(self, text: str) -> "Draft":
        return draft_of(text, self.stem)

    def with_values(self, values: Mapping[str, object]) -> "Draft":
        """Return it with these values changed, even if parts then get in each other's way."""
        if self.file is None:
            raise InputError(_UNREADABLE)
        data, changed, problems = value_paths(self.file).changed(values)
        if problems:
            raise InputError(*problems)
        try:
            whole = BoardFile.model_validate(data).model_dump(exclude_unset=True)
            return self.with_text(written_back(self.text, whole, changed))
        except ValidationError as error:
            faults = faults_of(error)
            raise InputError(*(Problem(f.message, dotted(f.path)) for f in faults)) from None
        except ValueError as error:
            raise InputError(f"{error}; change the YAML instead") from None

    def sketch(self) -> Sketch:
        if self.file is None or self.document is None:
            raise InputError(_UNREADABLE)
        return Sketch(self.file, self.document)

    def text_after(self, action: PartAction) -> tuple[str, list[str]]:
        """Return the text after an action, and the paths of what that has made."""
        sketch = self.sketch()
        try:
            made = action.apply(sketch)
            return edited(self.text, sketch.data()), made
        except InputError:
            raise
        except ValueError as error:
            raise InputError(sentence(str(error))) from None


@lru_cache(maxsize=32)
def draft_of(text: str, stem: str) -> Draft:
    """Read the text as far as it is valid. ``stem`` names a board that has no name."""
    if not text.strip():
        return Draft(text, stem, needs=_REQUIRED)
    try:
        board = Board._from_text(TextFile(text), "", stem)
        return Draft(text, stem, (), board._origin.document, board._file, board)
    except InputError as error:
        errors = error.problems
    # A fault without a path is one of the whole file, such as a limit that it is over.
    with suppress(InputError, ValidationError):
        document = parse_yaml(text, "")
        if not document.problems and all(problem.path for problem in errors):
            data = named(document.root.data(), stem)
            absent = (kind.section for kind in _REQUIRED if kind.section not in map(fold, data))
            file = BoardFile.model_validate(data | dict.fromkeys(absent))
            needs = tuple(lacking(file))
            others = (error for error in errors if error.path not in {k.section for k in needs})
            return Draft(text, stem, tuple(others), document, file, needs=needs)
    return Draft(text, stem, errors)
