"""The rows of a text file or a workbook, and the words, units and numbers in their cells."""

import csv
import math
import re
import zlib
from collections.abc import Callable, Collection, Iterable, Iterator
from dataclasses import dataclass
from pathlib import Path
from xml.etree.ElementTree import ParseError, fromstring
from zipfile import BadZipFile, ZipFile

from python_calamine import CalamineError, load_workbook

from murmel_sim.board.names import name_key
from murmel_sim.common.files.problems import InputError, Problem
from murmel_sim.common.files.text_files import read_text

_LENGTHS = {"m": 1000.0, "cm": 10.0, "mm": 1.0, "in": 25.4, "inch": 25.4, "inches": 25.4}
_DEGREES = ("°", "º", "deg", "degree", "degrees", "grad")
UNITS = {  # by the board's own unit, and how many of that each is
    "mm": _LENGTHS,
    "mm/s": {f"{unit}/s": size for unit, size in _LENGTHS.items()},
    "s": dict.fromkeys(("s", "sec", "sek", "seconds"), 1.0) | {"ms": 0.001, "msec": 0.001},
    "°": dict.fromkeys(_DEGREES, 1.0) | {"rad": 180 / math.pi},
}
UNIT = "|".join(["%|percent|prozent|px|pixels?", *(u for sizes in UNITS.values() for u in sizes)])
NUMBER = r"[+-]?(?:\d+(?:[.,]\d+)?|[.,]\d+)(?:e[+-]?\d{1,2})?"
TOP_ROWS = 200  # A table must begin within them.

_HEADING = re.compile(rf"#? ?(.*?)(?: ?[(\[] ?(.*?) ?[)\]]|(?: in |[ _/,]+|(?=[%°]))({UNIT}))?:?$")
_TIME_CODE = re.compile(r"(?:(\d+):)?(\d+):(\d\d)(?:[:.,](\d+))?")
_COMMENT = re.compile(r"#(?![A-Z/0]+[!?]$|N/?[AV]$)")  # and no spreadsheet's error, as #REF! is
_FAR_XLSX_CELL = re.compile(rb'[<:]c (?:\w+="\w*" )*r="(?!A?[A-Z]\d{1,5}")[^<>]*(?<!/)>')
_BROKEN = (OSError, EOFError, RuntimeError, zlib.error, csv.Error, BadZipFile, ParseError)


@dataclass(frozen=True, eq=False)
class Row:
    line: int
    cells: dict[int, str]  # the filled ones, by column, from 1
    is_comment: bool = False

    def key(self, column: int) -> str:
        """Return the cell in the form in which it is compared."""
        text = re.sub(r"^'(?=[-=+@])", "", self.cells.get(column, ""))  # as our CSVs have it
        return " ".join(name_key(text).replace("−", "-").split())

    def text(self, without: Collection[int] = ()) -> str:
        return " ".join(self.key(column) for column in self.cells if column not in without)[:1000]

    def heading(self, column: int) -> tuple[str, str]:
        """Return the name and the unit of ``x (cm)``, ``x/cm``, ``x in cm`` and the like."""
        name, in_brackets, bare = _HEADING.findall(self.key(column)[:200])[0]
        return name, in_brackets or bare

    def number(self, column: int) -> float | None:
        text = re.sub(r"[×·]10\^", "e", self.key(column))  # as Tracker writes it in Swedish
        if code := _TIME_CODE.fullmatch(text):
            hours, minutes, seconds, decimals = code.groups("0")
            return 3600 * int(hours) + 60 * int(minutes) + float(f"{seconds}.{decimals}")
        text = text.removesuffix(".")
        return float(text.replace(",", ".")) if re.fullmatch(NUMBER, text) else None

    def fault(self, message: str, column: int | None = None) -> InputError:
        return InputError(Problem(message, line=self.line, column=column or min(self.cells)))


def read_rows(path: Path, data_in: Callable[[Row], int], separators: str = ";\t,") -> list[Row]:
    """``data_in`` counts a row's cells of the kind sought. That picks the separator or sheet."""
    try:
        if path.suffix.casefold() in (".xlsx", ".ods"):
            return _workbook_rows(path, data_in)
        lines = re.sub(r"(?m)^# +", "#", read_text(path, str(path), 100)).splitlines(True)
        tries = {mark: _rows(csv.reader(lines[:TOP_ROWS], delimiter=mark)) for mark in separators}
        best = max(tries, key=lambda mark: sum(map(data_in, tries[mark])))
        return list(_rows(csv.reader(lines, delimiter=best, skipinitialspace=True)))
    except (*_BROKEN, CalamineError) as error:
        raise InputError(f"cannot be read: {getattr(error, 'strerror', error)}") from None


def _workbook_rows(path: Path, data_in: Callable[[Row], int]) -> list[Row]:
    with ZipFile(path) as archive:  # For one far cell, calamine would fill gigabytes.
        size = sum(part.file_size for part in archive.infolist())
        if size > 20e6 or any(_reaches_far(x, archive.read(x)) for x in archive.namelist()):
            raise InputError("a workbook may unpack to 20 MB and fill cells up to AZ99999")
    found: list[Row] = []
    with load_workbook(path) as book:
        for name in book.sheet_names:
            sheet = book.get_sheet_by_name(name, load_merged_cells=False)
            rows = list(_rows(sheet.to_python(skip_empty_area=False)))
            if not any(map(data_in, rows)):
                continue
            if found:
                raise InputError("several sheets hold data; put it on one, or each in its own file")
            found = [Row(1, {1: f"Sheet {name}"}), *rows]  # Its name may give a start or a value.
    return found


def _reaches_far(name: str, xml: bytes) -> bool:
    if name != "content.xml":
        return bool(_FAR_XLSX_CELL.search(xml))
    # In an .ods file, cells have no address, but rows and cells are repeated so many times.
    size, book = 0, fromstring(re.sub(rb'\w+:number-\w+-repeated(?==.\d+["\'])', b"times", xml))
    for table in book.iterfind(".//{*}table"):
        rows = 0
        for row in table.iterfind(".//{*}table-row"):
            down, columns = int(row.get("times", 1)), 0
            rows += down
            for cell in row:
                across = int(cell.get("times", 1))
                columns += across
                if len(cell) or "value-type" in str(cell.attrib):
                    size += down * across * (20 + len("".join(cell.itertext())))
                    if rows > 99_999 or columns > 52 or size > 20e6:
                        return True
    return False


def _rows(lines: Iterable[Iterable[object]]) -> Iterator[Row]:
    for line, values in enumerate(lines, 1):
        # With six decimals, a workbook's 1.234 cannot pass for 1,234.
        texts = (f"{x:f}".removesuffix(".000000") if type(x) is float else str(x) for x in values)
        if cells := {column: text.strip() for column, text in enumerate(texts, 1) if text.strip()}:
            yield Row(line, cells, bool(_COMMENT.match(cells[min(cells)])))
