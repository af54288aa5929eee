"""The sheets of an .xlsx or .ods file, as text."""

import re
import zlib
from pathlib import Path
from zipfile import BadZipFile, ZipFile

from python_calamine import CalamineError, load_workbook

from murmel_sim.common.files.problems import InputError

_FILLED_CELL = re.compile(rb'[<:]c r="([A-Z]{1,3})(\d{1,9})"[^<>]*(?<!/)>')


def read_sheets(path: Path) -> dict[str, list[list[str]]]:
    """Return each sheet's rows by its name. Raises InputError for a broken or huge file."""
    sheets = {}
    try:
        _check_before_loading(path)
        with load_workbook(path) as book:
            for sheet in map(book.get_sheet_by_name, book.sheet_names):
                _check_span(*(last + 1 for last in sheet.end or (0, 0)))
                rows = sheet.to_python(skip_empty_area=False)
                sheets[sheet.name] = [list(map(_text, row)) for row in rows]
    except (OSError, EOFError, RuntimeError, zlib.error, BadZipFile, CalamineError) as error:
        raise InputError(f"cannot be read: {getattr(error, 'strerror', error)}") from None
    return sheets


def _check_before_loading(path: Path) -> None:
    """Refuse a huge workbook early: for one far cell, calamine would fill gigabytes."""
    with ZipFile(path) as archive:
        if sum(part.file_size for part in archive.infolist()) > 20e6:
            raise InputError("the workbook unpacks to more than the limit of 20 MB; save it as CSV")
        for part in archive.infolist():
            if cells := _FILLED_CELL.findall(archive.read(part)):
                _, letters = max((len(letters), letters) for letters, _ in cells)
                columns = sum((letter - 64) * 26**n for n, letter in enumerate(letters[::-1]))
                _check_span(max(int(row) for _, row in cells), columns)


def _check_span(rows: int, columns: int) -> None:
    if rows * columns > 1e6:
        raise InputError("a sheet spans more than the limit of 1,000,000 cells")


def _text(value: object) -> str:
    # With six decimals, 1.234 cannot pass for a number with a thousands separator.
    return f"{value:f}".removesuffix(".000000") if isinstance(value, float) else str(value)
