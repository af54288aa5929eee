"""What counts and traces share: a heading, and the board's values in columns and titles."""

import math
import re
from collections import defaultdict
from collections.abc import Iterable
from functools import cache

from murmel_sim.board.board import Board, numbers_at
from murmel_sim.common.files.fields import parse_number
from murmel_sim.common.files.problems import InputError, quote
from murmel_sim.study.calibration.rows import NUMBER, UNIT, UNITS, Row

_WORDS_FOR = {  # A number beside one of these is never passed over in silence.
    "tilt": r"tilt|\bangle|slope|inclin|neigung|steigung|winkel|gefälle|[°º](?!c)|\bdeg|\bgrad\b",
    "hand.speed": r"speed|velocity|geschwindigkeit|tempo\b|m/s",
}
_STATEMENT = re.compile(  # as in "side tilt (°): 2" or "a tilt of 2 deg"
    rf"""\b (?: (?P<word_before>[a-z]+) [ -] )?  (?P<name>[a-z][\w.*]*)
    (?: [ ]? [(\[] (?P<unit_before>[^)\]]*) [)\]] )?
    (?: [ :=] | of | at )+
    (?P<number>(?>{NUMBER}))
    (?: [ ]? \(? (?!(?:from|at|on|with|and|or|to|start)\b) (?P<unit>[a-z°º%/]+) \)? )?+
    (?! [ ]?[¼-¾] | \W* (?:and|or|to)? \W* \d[\d.,]*+ (?![ ]?\w) )  # not "2½", nor "1 or 2"
    """,
    re.VERBOSE,
)
_SIDEWAYS = re.compile(r"sidew|lateral|cross|seitlich|quer|left|right")
_LONE_UNIT = re.compile(rf"(?:^#?|\bin |\bunits?\W+|\beinheit\W+)[(\[]?({UNIT})[)\]]?\.?$")
_PERCENT = ("%", "percent", "prozent")
_ANGLES = ("tilt", "slope")  # as their paths end
_MOST_VALUES = 50


class Sheet:
    """``given`` are the paths that the goal or a column sets. ``notes`` say what was assumed."""

    def __init__(self, board: Board, given: Iterable[str]) -> None:
        self.board = board
        self.given = set(given)
        self.notes: list[str] = []
        self._check = cache(lambda path, typed: board.with_values({path: typed}))
        self.path_named = cache(self._find_path)

    def take_heading(self, head: Row) -> None:
        """Give each column its name and unit, and its path if it holds a value of the board."""
        self.head = head
        self.names = defaultdict(str, {column: head.heading(column)[0] for column in head.cells})
        self.units = {column: head.heading(column)[1] for column in head.cells}
        paths = {column: self.path_named(name) for column, name in self.names.items()}
        self.paths = {column: path for column, path in paths.items() if path}
        self.given.update(self.paths.values())

    def values_of(self, row: Row) -> dict[str, float]:
        """Return the values in the columns that are headed by a value path."""
        values = {}
        for column, path in self.paths.items():
            amount = re.fullmatch(rf"({NUMBER})\.? ?(\D*)", row.key(column))
            number, unit = amount.groups() if amount else (row.cells.get(column), "")
            values[path] = self._value(path, number, unit or self.units[column], row, column)
        return values

    def values_in(self, row: Row, text: str) -> tuple[dict[str, float], str]:
        """Return the values that a title's text gives, as ``tilt 2`` does, and the rest of it."""
        values: dict[str, float] = {}
        rest = re.sub(r"earth \d+|\d+ marbles", "", text)
        for said in _STATEMENT.finditer(rest):
            path = self.path_named(f"{said['word_before']} {said['name']}")
            if not (path or _SIDEWAYS.match(said["word_before"] or "")):
                path = self.path_named(said["name"])
            if path:
                unit = said["unit"] or said["unit_before"] or ""
                value = self._value(path, said["number"], unit, row)
                if values.setdefault(path, value) == value:
                    rest = rest.replace(said[0], "", 1)
        return values, rest

    def title_values(self, row: Row, text: str) -> tuple[dict[str, float], str]:
        """Do as ``values_in``, but refuse a title that seems to give a value which is not read."""
        values, rest = self.values_in(row, text)
        named = {self.path_named(row.heading(column)[0]) for column in row.cells}
        has_bare_path = bool(named - {None, *values, *self.given}) and not values
        if has_bare_path or (re.search(r"\b\d", rest) and spoken_of(rest) - self.given):
            raise row.fault(f"cannot tell what {quote(text)} sets; write it as in 'tilt 2'")
        return values, rest

    def refuse_lone_units(self, rows: Iterable[Row]) -> None:
        """A unit in a row, column or title of its own may be meant for a column of values."""
        unitless = [path for column, path in self.paths.items() if not self.units[column]]
        meant = set[str]()
        for path in unitless:
            meant |= (
                {*_PERCENT, "rad"} if path.endswith(_ANGLES) else {*UNITS["mm"], *UNITS["mm/s"]}
            )
        for row in rows if meant else ():
            for column, unit in lone_units(row).items():
                if unit in meant and row.cells != self.head.cells:
                    raise row.fault("put this unit into its heading, as in 'tilt (%)'", column)

    def _value(
        self, path: str, typed: str | None, unit: str, row: Row, column: int | None = None
    ) -> float:
        """Return it in the board's own unit."""
        try:
            number, unit = parse_number(typed), unit.strip("-")
            if unit in _PERCENT and path.endswith(_ANGLES):
                number, unit = math.atan(number / 100), "rad"  # from the rise over the run
            for own_unit, sizes in UNITS.items():
                if unit in sizes:
                    number, unit = round(number * sizes[unit], 6), own_unit
            if path == "tilt" and 0 < number < 0.2:  # A workbook holds 3.5% as 0.035.
                raise ValueError(f"a tilt of {number:g}° is too flat; give it in degrees")
            self._check(path, f"{number} {unit}")  # The board knows each value's unit and limits.
        except ValueError as error:
            raise row.fault(str(error).rpartition(f"{path}: ")[2], column) from None
        if self._check.cache_info().currsize > _MOST_VALUES:
            raise row.fault(f"there are more values than the limit of {_MOST_VALUES}", column)
        return number

    def _find_path(self, name: str) -> str | None:
        """Return the value path that a name such as ``side tilt`` or ``hand speed`` spells."""
        if not name[:1].isalpha():
            return None
        for path in {re.sub("[ -]", "_", name), name.replace(" ", ".")}:
            try:
                return path if numbers_at(self.board, path) else None
            except InputError:
                continue
        return None


def spoken_of(text: str) -> set[str]:
    """Return the paths that a text may mean by words such as ``angle`` or ``m/s``."""
    return {path for path, words in _WORDS_FOR.items() if re.search(words, text)}


def lone_units(row: Row) -> dict[int, str]:
    """Return the units that stand without a number, as in ``[cm]`` or ``Lengths in cm``."""
    matches = {column: _LONE_UNIT.search(row.key(column)) for column in row.cells}
    return {column: match[1] for column, match in matches.items() if match}
