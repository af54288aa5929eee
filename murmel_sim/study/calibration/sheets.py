"""The one reader of counts and traces: cells, headings, units, and the values that titles give."""

import csv
import math
import re
import zlib
from collections import defaultdict
from collections.abc import Callable, Collection, Iterable, Iterator
from contextlib import suppress
from dataclasses import dataclass
from functools import cache
from pathlib import Path
from xml.etree.ElementTree import ParseError, fromstring
from zipfile import BadZipFile, ZipFile

from python_calamine import CalamineError, load_workbook

from murmel_sim.board.board import Board, numbers_at
from murmel_sim.board.names import name_key
from murmel_sim.common.files.fields import parse_number
from murmel_sim.common.files.problems import InputError, Problem, quote
from murmel_sim.common.files.text_files import read_text

_LENGTHS = {"m": 1000.0, "cm": 10.0, "mm": 1.0, "in": 25.4, "inch": 25.4}
UNITS = {  # by the board's own unit, and how many of that each is
    "mm": _LENGTHS,
    "mm/s": {f"{unit}/s": size for unit, size in _LENGTHS.items()},
    "s": dict.fromkeys(("s", "sec", "sek", "seconds"), 1.0) | {"ms": 0.001, "msec": 0.001},
    "°": dict.fromkeys(("°", "º", "deg", "degree", "degrees"), 1.0) | {"rad": 180 / math.pi},
}
# Words for the board's state. A number beside one is never passed over.
STATE = re.compile(r"tilt|\bangle|slope|inclin|neigung|winkel|gefälle|speed|°|\bdeg|m/s")

_UNIT = "|".join(["%", "px", *(unit for sizes in UNITS.values() for unit in sizes)])
_HEADING = re.compile(rf"#? ?(.*?)(?: ?[(\[] ?(.*?) ?[)\]]|(?: in |[ _/,]+|(?=[%°]))({_UNIT}))?:?$")
_NUMBER = r"[+-]?(?:\d+(?:[.,]\d*)?|[.,]\d+)(?:e[+-]?\d{1,2})?"
_TIME_CODE = re.compile(r"(?:(\d+):)?(\d+):(\d\d)(?:[:.,](\d+))?")
_AMOUNT = re.compile(rf"({_NUMBER}) ?(\D*)")
_STATEMENT = re.compile(  # as "side tilt (°): 2" or "tilt of 2 deg" is, but not "tilt 1 or 2"
    rf"\b(?:([a-z]+) )?([a-z][\w.*]*) ?(?:[(\[]([^)\]]*)[)\]])?(?:[ :=]|of|at)+(?>({_NUMBER}))"
    r"(?: ?\(?(?!(?:from|at|on|with|and|or|to|start)\b)([a-z°º%/]+)\)?)?+"
    r"(?!\W*(?:and|or|to)?\W*\d[\d.,]*+(?! ?\w))"
)
_COMMENT = re.compile(r"#(?![A-Z/0]+[!?]$|N/?[AV]$)")  # and no spreadsheet's error, as #REF! is
_FAR_CELL = re.compile(rb'[<:]c (?:\w+="\w*" )*r="(?!A?[A-Z]\d{1,5}")[^<>]*(?<!/)>')  # in .xlsx
_BROKEN = (OSError, EOFError, RuntimeError, zlib.error, csv.Error, BadZipFile, ParseError)
_MOST_VALUES = 50


@dataclass(frozen=True, eq=False)
class Row:
    line: int
    cells: dict[int, str]  # by column, from 1
    is_comment: bool = False

    def key(self, k: int) -> str:
        text = re.sub(r"^'(?=[-=+@])", "", self.cells.get(k, ""))  # as our CSVs have it
        return " ".join(name_key(text).replace("−", "-").split())

    def text(self, without: Collection[int] = ()) -> str:
        return " ".join(self.key(k) for k in self.cells if k not in without)[:1000]

    def heading(self, k: int) -> tuple[str, str]:
        """Return the name and the unit of ``x (cm)``, ``x/cm``, ``x in cm`` and the like."""
        name, in_brackets, bare = _HEADING.findall(self.key(k)[:200])[0]
        return name, in_brackets or bare

    def number(self, k: int) -> float | None:
        if code := _TIME_CODE.fullmatch(self.key(k)):
            return 3600 * int(code[1] or 0) + 60 * int(code[2]) + float(f"{code[3]}.{code[4] or 0}")
        text = re.sub(r"[×·]10\^", "e", self.key(k))  # as Tracker writes it in Swedish
        return float(text.replace(",", ".")) if re.fullmatch(_NUMBER, text) else None

    def fault(self, k: int, message: str) -> InputError:
        return InputError(Problem(message, line=self.line, column=k or min(self.cells)))


class Sheet:
    """``has_tilt`` if its goal sets one. ``notes`` say what was assumed or left out."""

    def __init__(self, board: Board, has_tilt: bool) -> None:
        self.board, self.has_tilt, self.notes = board, has_tilt, list[str]()
        self._check = cache(lambda path, typed: board.with_values({path: typed}))
        self._path_named = cache(self._find_path)

    def take_heading(self, head: Row) -> None:
        self.head, self.units = head, {k: head.heading(k)[1] for k in head.cells}
        self.words = defaultdict(str, {k: head.heading(k)[0] for k in head.cells})
        self.paths = {k: path for k, word in self.words.items() if (path := self._path_named(word))}

    def values_of(self, row: Row) -> dict[str, float]:
        """Return the values in the columns that are headed by a value path."""
        return {x: self._value(row, k, x, row.key(k), self.units[k]) for k, x in self.paths.items()}

    def values_in(self, row: Row, text: str) -> tuple[dict[str, float], str]:
        """Return the values that a title's text gives, as ``tilt 2`` does, and the rest of it."""
        values: dict[str, float] = {}
        for said in _STATEMENT.finditer(rest := re.sub(r"earth \d+|\d+ marbles", "", text)):
            if path := self._path_named(f"{said[1]} {said[2]}") or self._path_named(said[2]):
                value = self._value(row, 0, path, said[4], said[5] or said[3] or "")
                if values.setdefault(path, value) == value:
                    rest = rest.replace(said[0], "", 1)
        if STATE.search(rest) and re.search(r"\b\d", rest) and not self.has_tilt:
            raise row.fault(0, f"cannot tell what {quote(text)} sets; write it as in 'tilt 2'")
        return values, rest

    def _value(self, row: Row, k: int, path: str, text: str, unit: str) -> float:
        """Return it in the board's own unit. ``unit`` is the heading's."""
        digits, own = match.groups() if (match := _AMOUNT.fullmatch(text)) else ("", "")
        try:
            number, unit = parse_number(digits or row.cells.get(k)), own or unit.strip("-")
            if unit == "%" and path.endswith(("tilt", "slope")):  # the rise over the run
                number, unit = math.atan(number / 100), "rad"
            if base := next((base for base in UNITS if unit in UNITS[base]), None):
                number, unit = round(number * UNITS[base][unit], 6), base
            if path == "tilt" and 0 < number < 0.2:  # A workbook holds 3.5% as 0.035.
                raise ValueError(f"a tilt of {number:g}° is too flat; give it in degrees")
            self._check(path, f"{number} {unit}")  # The board knows each value's unit and limits.
        except ValueError as error:
            raise row.fault(k, str(error).rpartition(f"{path}: ")[2]) from None
        if self._check.cache_info().currsize > _MOST_VALUES:
            raise row.fault(k, f"there are more values than the limit of {_MOST_VALUES}")
        return number

    def _find_path(self, name: str) -> str | None:
        for path in {name.replace(" ", "_"), name.replace(" ", ".")} if name[:1].isalpha() else ():
            with suppress(InputError):
                return path if numbers_at(self.board, path) else None
        return None


def read_rows(path: Path, found_in: Callable[[Row], int], separators: str = ";\t,") -> list[Row]:
    """Return the rows of the one sheet in which anything is found, split so that most is."""
    try:
        if path.suffix.casefold() not in (".xlsx", ".ods"):
            lines = re.sub(r"(?m)^# +", "#", read_text(path, str(path), 100)).splitlines(True)
            tries = {x: _rows(csv.reader(lines[:200], delimiter=x)) for x in separators}
            best = max(tries, key=lambda x: sum(map(found_in, tries[x])))
            return list(_rows(csv.reader(lines, delimiter=best, skipinitialspace=True)))
        with ZipFile(path) as archive:  # For one far cell, calamine would fill gigabytes.
            size = sum(part.file_size for part in archive.infolist())
            if size > 20e6 or any(_reaches_far(x, archive.read(x)) for x in archive.namelist()):
                raise InputError("a workbook may unpack to 20 MB and fill cells up to AZ99999")
        with load_workbook(path) as book:
            cells = {x: book.get_sheet_by_name(x).to_python(False) for x in book.sheet_names}
    except (*_BROKEN, CalamineError) as error:
        raise InputError(f"cannot be read: {getattr(error, 'strerror', error)}") from None
    if len(names := [name for name in cells if any(map(found_in, _rows(cells[name])))]) > 1:
        raise InputError("several sheets hold data; put it on one, or each in its own file")
    # A sheet's name is a title, which may give the start or a value.
    return [row for x in names for row in (Row(1, {1: f"Sheet {x}"}), *_rows(cells[x]))]


def _reaches_far(name: str, xml: bytes) -> bool:
    if name != "content.xml":  # In an .ods file, cells have no address, but are repeated.
        return bool(_FAR_CELL.search(xml))
    size, book = 0, fromstring(re.sub(rb'\w+:number-\w+-repeated(?==.\d+["\'])', b"times", xml))
    for table in book.iterfind(".//{*}table"):
        rows = 0
        for row in table.iterfind(".//{*}table-row"):
            rows, columns = rows + (down := int(row.get("times", 1))), 0
            for cell in row:
                columns += (across := int(cell.get("times", 1)))
                if len(cell) or "value-type" in str(cell.attrib):
                    size += down * across * (20 + len("".join(cell.itertext())))
                    if rows > 99_999 or columns > 52 or size > 20e6:
                        return True
    return False


def _rows(lines: Iterable[Iterable[object]]) -> Iterator[Row]:
    for line, values in enumerate(lines, 1):
        # With six decimals, a workbook's 1.234 cannot pass for 1,234.
        texts = (f"{x:f}".removesuffix(".000000") if type(x) is float else str(x) for x in values)
        if cells := {k: text.strip() for k, text in enumerate(texts, 1) if text.strip()}:
            yield Row(line, cells, bool(_COMMENT.match(cells[min(cells)])))
