"""Find the table in a sheet of counts, and tell what each of its rows and columns is."""

import re
from collections import Counter
from collections.abc import Iterable, Mapping
from enum import Enum
from itertools import pairwise
from pathlib import Path

from murmel_sim.board.board import Board
from murmel_sim.board.names import spellings
from murmel_sim.common.files.problems import InputError, nearest, quote
from murmel_sim.study.calibration.rows import TOP_ROWS, Row, read_rows
from murmel_sim.study.calibration.sheets import Sheet

FROM = r"\b(?:from|von|start)\b"
NOTE = r"\b(?:notes?|comment|day|date|notiz|bemerkung|tag|datum)\b"
TOTAL = r"\b(?:totals?|sum|summe|(?:ins)?gesamt\w*|ergebnis)\b"
_SHARE = r"%|\b(?:shares?|per ?cent\w*|anteil|prozent)\b"
_COUNT_WORDS = ("count", "counts", "anzahl", "marbles", "stops", "tally", "n", "total")  # by rank
_PLACE_WORDS = ("place", "ramp", "ort", "platz")
COUNT = re.compile(  # as in "1.200", "1,200.0" or "12 marbles"
    r"(?P<whole>[1-9]\d{0,2}(?P<mark>[.,'’ ])\d{3}((?P=mark)\d{3})?|\d{1,9})"
    r"((?!(?P=mark))[.,]0+)?( marbles?)?"
)
SEPARATORS = "separate all cells alike, by semicolon, tab or comma, as in a1;14"
UNCLEAR = "cannot tell what this column is; head it 'count', 'flight' or a start, or remove it"
_SECOND = "head starts 'start' and marbles' numbers 'flight'; put tables one below the other"

Role = Enum("Role", "START VALUE NOTE PLACE SHARE NUMBERING NUMBER TEXT")  # of a column


class CountTable(Sheet):
    """Its ``rows`` are ``titles``, ``totals`` and the ``body``. Each column has a role.

    In a wide table, places head the columns. In any other, they stand in the ``place_column``.
    ``tally_columns`` hold counts if it ``has_counts``, and otherwise one marble's place a cell.
    """

    def __init__(
        self, path: Path, board: Board, given: Iterable[str], places: Mapping[str, str]
    ) -> None:
        super().__init__(board, given)
        self.places = places
        starts = spellings([*board.earth, *board.ramps])
        spaced = {re.sub(r"(?<=\D)(?=\d)", " ", key): name for key, name in starts.items()}
        self.starts = spaced | starts  # "Earth 1" is earth1.
        rows = read_rows(path, lambda row: len(self._places_in(row)))
        self.rows = [row for row in rows if not (row.is_comment and self._places_in(row))]

        below = self._find_heading([row for row in self.rows if not self._is_title(row)])
        self.titles = set(self.rows) - set(below)
        if self.is_wide:  # Any other heading may give each column a start or a value.
            self.titles.remove(self.head)
        self.totals = {row for row in below if self._is_total(row)}
        self.body = [r for r in below if r not in self.totals and r.cells != self.head.cells]
        self.refuse_lone_units(self.rows)

        self.has_repeats = self._has_repeats()
        columns = sorted({column for row in (self.head, *self.body) for column in row.cells})
        self.roles = {column: self._role(column) for column in columns}
        self.tally_columns = self._count_columns() or self._marble_columns()
        self.has_counts = self.roles[self.tally_columns[0]] is Role.NUMBER

    def columns(self, *roles: Role) -> list[int]:
        return [column for column, role in self.roles.items() if role in roles]

    def starts_in(self, text: str) -> set[str]:
        """Return the starts that a title or heading names; a ramp only alone or after 'from'."""
        named = (key for key in self.starts if re.search(rf"(?<!\w){re.escape(key)}(?!\w)", text))
        is_about_start = text in self.starts or re.search(FROM, text)
        return {self.starts[key] for key in named if is_about_start or key not in self.places}

    def fault(self, message: str, column: int) -> InputError:
        top = next(row for row in (self.head, *self.body) if column in row.cells)
        return top.fault(message, column)

    def _places_in(self, row: Row) -> set[int]:
        return {column for column in row.cells if row.heading(column)[0] in self.places}

    def _is_title(self, row: Row) -> bool:
        """Whether it is one wherever it stands: a comment, 'From earth1', or 'tilt;2'."""
        keys = [row.key(column) for column in row.cells]
        if not keys[0][0].isalpha() or keys[0] in self.starts or len(self._places_in(row)) > 1:
            return row.is_comment
        if len(keys) == 1 and re.search(FROM, keys[0]):
            return True
        if any(re.search(FROM, label) and key in self.starts for label, key in pairwise(keys)):
            return True
        if self._places_in(row) or (len(keys) > 1 and not keys[1][0].isdigit()):
            return False
        return bool(self.values_in(row, " ".join(keys[:2]))[0])

    def _find_heading(self, rows: list[Row]) -> list[Row]:
        """Take the heading and the shape of the table, and return the rows below the heading."""
        top = rows[:TOP_ROWS]
        for index, (row, next_row) in enumerate(pairwise(top)):
            across = self._places_in(row)
            if len(across) > 1 and across & numbers_in(next_row):
                self.is_wide, self.place_column = True, min(across)
                self.take_heading(row)
                return rows[index + 1 :]
        self.is_wide, self.place_column = False, self._main_place_column(top)
        keys = [row.key(self.place_column) for row in top]
        first = next(n for n, key in enumerate(keys) if key in self.places or key in _PLACE_WORDS)
        if keys[first] not in self.places:
            self.take_heading(rows[first])
            return rows[first + 1 :]
        while first > 0:  # A row with a misspelt place belongs to the table, and is no title.
            is_slip = any(nearest(keys[first - 1], [name]) for name in self.places.values() if name)
            if not (is_slip or numbers_in(rows[first - 1]) & numbers_in(rows[first])):
                break
            first -= 1
        is_headed = first > 0 and max(rows[first - 1].cells) >= max(2, *rows[first].cells)
        self.take_heading(rows[first - 1] if is_headed else Row(0, {}))
        return rows[first:]

    def _main_place_column(self, rows: list[Row]) -> int:
        cells = [(column, row.key(column)) for row in rows for column in row.cells]
        hits = Counter(column for column, key in cells if key in self.places)
        if not hits:
            raise InputError(f"no row names a place of this board; {SEPARATORS}")
        headed = [column for column, key in cells if column in hits and key in _PLACE_WORDS]
        return max(headed or hits, key=lambda column: (hits[column], column))  # Starts stand left.

    def _is_total(self, row: Row) -> bool:
        label = row.key(self.place_column)
        if label in self.places:
            return False
        return bool(re.search(TOTAL, label if label[:1].isalpha() else row.text()))

    def _has_repeats(self) -> bool:
        """Whether two rows have the same places, start and values."""
        known = {*self.places, *self.starts}
        others = {
            column for row in self.body for column in row.cells if row.key(column) not in known
        }
        others -= self.paths.keys()
        return len({row.text(without=others) for row in self.body}) < len(self.body)

    def _role(self, column: int) -> Role:
        name = self.names[column]
        cells = [row.key(column) for row in self.body if column in row.cells]
        if self._holds_starts(column, set(cells)):
            return Role.START
        if column in self.paths:
            return Role.VALUE
        if re.fullmatch(NOTE, name):
            return Role.NOTE
        if (column == self.place_column and not self.is_wide) or any(map(self.places.get, cells)):
            return Role.PLACE
        if re.search(_SHARE, " ".join([self.head.key(column), *cells[:1]])):
            return Role.SHARE
        if self._is_named_tally(column) or (name in _COUNT_WORDS and name != "n"):
            return Role.NUMBER
        from_zero = [str(n) for n in range(len(cells) + 1)]
        runs_up = bool(cells) and cells in (from_zero[:-1], from_zero[1:])
        if name == "flight" or (runs_up and (column < self.place_column or self.has_repeats)):
            return Role.NUMBERING
        return Role.NUMBER if any(column in numbers_in(row) for row in self.body) else Role.TEXT

    def _holds_starts(self, column: int, cells: set[str]) -> bool:
        name = self.names[column]
        if name == "start" and name not in self.starts:
            return True
        starts = cells & self.starts.keys()
        if not (re.fullmatch(FROM, name) or (not name and column < self.place_column)):
            starts -= self.places.keys()  # Elsewhere, a ramp is where the marble stopped.
        return bool(starts) and column != self.place_column

    def _is_named_tally(self, column: int) -> bool:
        """Whether its heading names a place of a wide table, or else a start or a value."""
        if self.is_wide:
            return self.names[column] in self.places
        if column <= self.place_column:
            return False
        heading = self.head.key(column)
        return bool(self.starts_in(heading) or self.values_in(self.head, heading)[0])

    def _count_columns(self) -> list[int]:
        """Return the columns of counts, or none if each row is a marble."""
        numbers, places = self.columns(Role.NUMBER), self.columns(Role.PLACE)
        self._refuse(self.columns(Role.START)[1:], _SECOND)
        if numbers:
            self._refuse(places if self.is_wide else places[1:], _SECOND)
        if named := [column for column in numbers if self._is_named_tally(column)]:
            others = [n for n in numbers if n not in named and n > self.place_column]
            self._refuse(n for n in others if not re.search(TOTAL, self.names[n]))
            if self.columns(Role.START):
                self._refuse(column for column in named if self.names[column] in self.board.earth)
            return named
        for word in _COUNT_WORDS:
            if headed := [column for column in numbers if self.names[column] == word]:
                return headed
        if "flight" in self.names.values():
            return []
        if self.has_repeats and len(self.head.cells) > 1:  # It may be some figure of each marble.
            self._refuse(numbers)
        headings = [self.head.cells[column] for column in numbers if self.names[column]]
        self.notes += [f"{quote(heading)} is read as the counts" for heading in headings]
        return numbers

    def _marble_columns(self) -> list[int]:
        places = self.columns(Role.PLACE)
        if "flight" not in self.names.values():
            shares = "these are shares, which do not say how many were launched"
            self._refuse(self.columns(Role.SHARE), shares)
            if len(places) == 1 and not self.has_repeats:  # Then counts may be meant.
                self._refuse(n for n in self.columns(Role.NUMBERING) if self.names[n] in ("", "n"))
                self._refuse(self.columns(Role.TEXT))
        if self.columns(Role.START):
            self._refuse(column for column in places if self.names[column] in self.board.earth)
        if not places:
            raise InputError("no marble is counted in this file")
        return places

    def _refuse(self, columns: Iterable[int], message: str = UNCLEAR) -> None:
        """Raise a fault at the first of these columns, if there is any."""
        for column in columns:
            raise self.fault(message, column)


def numbers_in(row: Row) -> set[int]:
    return {n for n in row.cells if row.number(n) is not None or COUNT.fullmatch(row.key(n))}
