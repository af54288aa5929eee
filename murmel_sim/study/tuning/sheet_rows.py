"""The filled cells of a CSV file or a workbook, each with its place."""

import csv
import io
import re
from collections.abc import Container, Iterable, Iterator
from itertools import islice
from pathlib import Path
from typing import NamedTuple

from murmel_sim.board.names import name_key
from murmel_sim.common.files.problems import InputError, Problem
from murmel_sim.common.files.text_files import read_text
from murmel_sim.study.tuning.workbook import read_sheets

TOP = 200  # rows, within which a table must begin
NUMBER = re.compile(
    r"([-−]?\d[\d.,'’\s]*+(?:e[+-]?\d\d?)?)(?:marbles?|murmeln?|x|×)?", re.IGNORECASE
)


class Row(NamedTuple):
    line: int
    cells: dict[int, str]  # by column, from 1

    def key(self, column: int) -> str:
        cell = self.cells.get(column, "")
        return name_key(cell[1:] if cell[:2] in ("'=", "'+", "'-", "'@") else cell)

    def numbers(self) -> set[int]:
        return {k for k, cell in self.cells.items() if NUMBER.fullmatch(cell)}

    def fault(self, column: int, message: str) -> InputError:
        return InputError(Problem(message, line=self.line, column=column))


def read_rows(path: Path, names: Container[str]) -> list[Row]:
    """Return the rows of the one sheet that has some of these names near its top, if any has."""

    def hits(rows: Iterable[Row]) -> int:
        return sum(row.key(k) in names for row in islice(rows, TOP) for k in row.cells)

    def split(separator: str) -> Iterator[Row]:
        return _filled(csv.reader(io.StringIO(text), delimiter=separator, skipinitialspace=True))

    if path.suffix.casefold() in (".xlsx", ".ods"):
        # A sheet's name is a title too, as it may name the start.
        sheets = [[Row(1, {1: f"Sheet {n}"}), *_filled(s)] for n, s in read_sheets(path).items()]
    else:
        text = read_text(path, str(path), most_megabytes=100)
        try:
            sheets = [list(split(max(";\t,", key=lambda separator: hits(split(separator)))))]
        except csv.Error as error:
            raise InputError(f"not a CSV file: {error}") from None
    if len(sheets := list(filter(hits, sheets))) > 1:
        raise InputError("several sheets hold counts; put them on one, or each in its own file")
    return sheets[0] if sheets else []


def _filled(lines: Iterable[Iterable[str]]) -> Iterator[Row]:
    for line, texts in enumerate(lines, 1):
        cells = {k: text.strip() for k, text in enumerate(texts, 1) if text.strip()}
        if cells and not cells.get(1, "").startswith("#"):
            yield Row(line, cells)
