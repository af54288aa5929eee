"""Find the stops that were counted on a real board in a sheet."""

import re
from collections import Counter, defaultdict
from collections.abc import Iterator, Mapping
from itertools import pairwise
from pathlib import Path
from typing import Any

from murmel_sim.board.board import Board
from murmel_sim.board.names import spellings
from murmel_sim.common.files.problems import InputError, nearest, quote, unknown
from murmel_sim.common.files.wording import listed
from murmel_sim.study.calibration.sheets import STATE, Row, Sheet, read_rows

NOWHERE = ""  # the place of a marble that stalled or left the board
_NOWHERE_WORDS = dict.fromkeys(("stalled", "escaped", "none", "nowhere"), NOWHERE)
_COUNT_WORDS = ("count", "counts", "anzahl", "marbles", "stops", "tally", "n", "total")  # by rank
_PLACE_WORDS = {"place", "ramp", "ort", "platz"}
_FROM, _NOTE = r"\b(?:from|von|start)\b", r"\b(?:notes?|comment|day|date)\b"
_RESULTS = r"total|points|[xy]|state|seconds|carried_over|pushed_out|taps|marble|shares?|anteil"
_SHARE = r"%|\b(?:shares?|per ?cent\w*|anteil|prozent)\b"
_TOTAL = r"\b(?:totals?|sum|summe|gesamt\w*|ergebnis)\b"
_COUNT = re.compile(r"([1-9]\d{0,2}([.,'’ ])\d{3}(\2\d{3})?|\d{1,9})((?!\2)[.,]0+)?( marbles?)?")
_SEPARATORS = "separate all cells alike, by semicolon, tab or comma, as in a1;14"
_UNCLEAR = "cannot tell what this column is; head it 'count', 'flight' or a start, or remove it"
_SECOND = "head starts 'start' and marbles' numbers 'flight'; put tables one below the other"
_APART = "this may tell experiments apart; name a value path such as 'tilt', or call it a 'note'"


class CountSheet(Sheet):
    """Its ``titles`` stand above or among its ``body``. In a wide one, places head the columns."""

    def __init__(self, path: Path, board: Board, has_tilt: bool) -> None:
        self.places = spellings([*board.ramps, *board.milky_way]) | _NOWHERE_WORDS
        starts = spellings([*board.earth, *board.ramps])
        self.starts = {re.sub(r"(?<=\D)(?=\d)", " ", key): starts[key] for key in starts} | starts
        rows = read_rows(path, lambda row: len(self._places_in(row)))
        heads = (r.heading(k)[0] for r in rows[:200] if not _numbers(r) for k in r.cells)
        super().__init__(board, has_tilt or "tilt" in heads)
        self.rows = [row for row in rows if not (row.is_comment and self._places_in(row))]
        self.place, self.is_wide, head, below = self._split()
        self.take_heading(head)
        self.headings = {k: quote(text) for k, text in head.cells.items()}
        self.titles = {*self.rows} - {*below, *[head] * self.is_wide}
        placeless = {r: x for r in below if (x := r.key(self.place)) not in self.places}
        labels = {row: x if x[:1].isalpha() else row.text() for row, x in placeless.items()}
        self.totals = {row for row in labels if re.search(_TOTAL, labels[row])}
        self.body = [row for row in below if row not in self.totals and row.cells != head.cells]
        names = {*self.places, *self.starts}
        others = {k for r in self.body for k in r.cells if r.key(k) not in names} - {*self.paths}
        self.repeats = len({row.text(others) for row in self.body}) < len(self.body)
        self.roles = defaultdict[str, list[int]](list)
        for k in sorted({k for row in (head, *self.body) for k in row.cells}):
            self.roles[self._role(k)].append(k)
        self.columns = self._columns_to_read()

    def counts(self) -> dict[tuple[tuple[str, Any], ...], Counter[str]]:
        """Return the marbles at each place, by start and values. Only like rows are pooled."""
        counts, first = defaultdict[Any, Counter[str]](Counter), dict[object, Any]()
        read = {*self.columns, *self.roles["place"], *self.roles["start"], *self.paths}
        unread = [(k, role) for role, own in self.roles.items() for k in own if k not in read]
        telling = [k for k, role in unread if self._may_tell_apart(k, role)]
        for k in self.columns:
            for row, state, place, count in self._marbles(k):
                if odd := first.setdefault("state", {*state}) ^ {*state}:
                    raise row.fault(k, f"only some of the counts have a {min(odd)}")
                key = tuple(sorted(state.items()))
                if (own := first.setdefault((key, place * self.is_wide), k)) != k:
                    raise self._fault(own, _UNCLEAR)
                if odd := {n for n in telling if first.setdefault(key, row).key(n) != row.key(n)}:
                    raise self._fault(min(odd), _APART)
                counts[key][place] += count
        if empty := [r.line for r in self.body if read & {*self.roles["number"]} - {*r.cells}]:
            self.notes.append(f"empty counts are read as 0 (first in row {empty[0]})")
        if left := [self.headings.get(k, f"column {k}") for k, x in unread if x != "numbering"]:
            self.notes.append(f"nothing is read from {listed(left, 'or')}")
        if not (counted := {key: stops for key, stops in counts.items() if stops.total()}):
            raise InputError("no marble is counted in this file")
        return counted

    def _places_in(self, row: Row) -> set[int]:
        return {k for k in row.cells if row.heading(k)[0] in self.places}

    def _split(self) -> tuple[int, bool, Row, list[Row]]:
        """Return the main column of places, whether it is wide, the heading, and the rows below."""
        rows = [row for row in self.rows if not self._is_title(row)]
        for n, (row, below) in enumerate(pairwise(top := rows[:200])):
            if len(across := self._places_in(row)) > 1 and across & _numbers(below):
                return min(across), True, row, rows[n + 1 :]
        if not (hits := Counter(k for row in top for k in row.cells if row.key(k) in self.places)):
            raise InputError(f"no row names a place of this board; {_SEPARATORS}")
        headed = [k for row in top for k in hits if row.key(k) in _PLACE_WORDS]
        k = max(headed or hits, key=lambda k: (hits[k], k))  # A start stands left of it.
        n = next(n for n, row in enumerate(top) if row.key(k) in (*self.places, *_PLACE_WORDS))
        if rows[n].key(k) not in self.places:
            return k, False, rows[n], rows[n + 1 :]
        while n and (  # A misspelt place is no title.
            any(nearest(rows[n - 1].key(k), [name]) for name in self.places.values() if name)
            or _numbers(rows[n - 1]) & _numbers(rows[n])
        ):
            n -= 1
        is_headed = n and max(rows[n - 1].cells) >= max(2, *rows[n].cells)
        return k, False, rows[n - 1] if is_headed else Row(0, {}), rows[n:]

    def _is_title(self, row: Row) -> bool:
        """Whether it is one wherever it stands: a comment, or a start or a value with its name."""
        first, second, *_ = *map(row.key, [*row.cells][:2]), "0"
        if not first[0].isalpha() or first in self.starts or len(self._places_in(row)) > 1:
            return row.is_comment
        labels = {row.key(k - 1) for k in row.cells if row.key(k) in self.starts}
        if re.search(_FROM, " ".join(labels - {*self.starts}) if len(row.cells) > 1 else first):
            return True
        is_pair = second[0].isdigit() and not self._places_in(row)
        return is_pair and bool(self.values_in(row, row.text([*row.cells][2:]))[0])

    def _starts_in(self, text: str) -> set[str]:
        """Return the starts that a title or heading names; a ramp only alone or after 'from'."""
        named = (key for key in self.starts if re.search(rf"(?<!\w){re.escape(key)}(?!\w)", text))
        is_about_start = text in self.starts or re.search(_FROM, text)
        return {self.starts[key] for key in named if is_about_start or key not in self.places}

    def _heads_counts(self, k: int) -> bool:
        """Whether its heading names a place of a wide table, a start or a value."""
        if self.is_wide or k <= self.place:
            return self.is_wide and self.words[k] in self.places
        return bool(self._starts_in(text := self.head.key(k)) or self.values_in(self.head, text)[0])

    def _role(self, k: int) -> str:
        word, cells = self.words[k], [row.key(k) for row in self.body if k in row.cells]
        starts = self.starts.keys() & cells if k != self.place else set()
        may_be_ramps = re.fullmatch(_FROM, word) or (not word and k < self.place)
        is_headed_so = word == "start" and word not in self.starts
        if is_headed_so or (starts if may_be_ramps else starts - self.places.keys()):
            return "start"
        if k in self.paths or re.fullmatch(_NOTE, word):
            return "value" if k in self.paths else "note"
        if (k == self.place and not self.is_wide) or any(map(self.places.get, cells)):
            return "place"
        if re.search(_SHARE, " ".join([self.head.key(k), *cells[:1]])):
            return "share"
        if self._heads_counts(k) or (word in _COUNT_WORDS and word != "n"):
            return "number"
        runs = [[str(n + one) for n in range(len(cells))] for one in (0, 1)]
        if word == "flight" or (cells and cells in runs and (k < self.place or self.repeats)):
            return "numbering"
        return "number" if any(k in _numbers(row) for row in self.body) else "text"

    def _columns_to_read(self) -> list[int]:
        """Return the columns of counts, or of places if a row is a marble. Refuses an odd one."""
        words, places, numbers = self.words, self.roles["place"], self.roles["number"]
        if odd := (starts := self.roles["start"])[1:] or places[not self.is_wide :] * bool(numbers):
            raise self._fault(odd[0], _SECOND)
        if columns := list(filter(self._heads_counts, numbers)):
            odd = [k for k in {*numbers} - {*columns} if k > self.place and words[k] != "total"]
        elif best := next((x for x in _COUNT_WORDS if x in map(words.get, numbers)), None):
            columns = [k for k in numbers if words[k] == best]
        elif "flight" in words.values():
            columns = places
        elif not numbers and (odd := self.roles["share"]):
            raise self._fault(odd[0], "these are shares, which do not say how many were launched")
        elif columns := numbers:  # If places repeat, it may be some figure of each marble.
            odd = numbers if self.repeats and len(self.head.cells) > 1 else []
            self.notes += [f"{self.headings[k]} is read as the counts" for k in numbers if words[k]]
        elif len(columns := places) == 1 and not self.repeats:  # Counts may be meant.
            odd = [k for k in self.roles["numbering"] if words[k] in ("", "n")] + self.roles["text"]
        if odd := odd or [k for k in columns if starts and words[k] in self.board.earth]:
            raise self._fault(odd[0], _UNCLEAR)
        return columns

    def _may_tell_apart(self, k: int, role: str) -> bool:
        """Whether a column that is not read may hold something that changes where marbles stop."""
        word, cells = self.words[k], " ".join(row.key(k) for row in self.body)
        if role == "numbering" and not STATE.search(self.head.key(k)):  # of marbles, or of rows
            is_plain = word in ("flight", "run", "no", "nr", "row") or not (word or self.repeats)
            return not (is_plain or self.columns[0] in self.roles["place"])
        for row in (row for row in self.body if word in ("", "note") and k in _numbers(row)):
            raise row.fault(k, "this number has no heading of its own; write 1050 for 1,050")
        if (has_digits := bool(re.search(r"\d", cells))) and STATE.search(self.head.key(k) + cells):
            if self.has_tilt:
                return True
            raise self._fault(k, _APART)
        is_part = role == "share" or (word.isalpha() and self.words[self.columns[0]] == "total")
        if role == "note" or re.fullmatch(_RESULTS, word) or (is_part and k > self.place):
            return False
        return has_digits or (self.repeats and self.place not in self.columns)

    def _said(self, row: Row, k: int) -> dict[str, Any]:
        """Return the start and the values that a title or the heading gives to this column."""
        is_split = row is self.head or len(row.cells.keys() & self.columns) > 1
        others = {*self.columns, *self.paths} - {k} if is_split and not self.is_wide else set()
        text, named = row.text(others), set[str]()
        if not (self.roles["start"] or (row.is_comment and not re.search(_FROM, text))):
            named = named.union(*map(self._starts_in, [text, *map(row.key, {*row.cells} - others)]))
            if not named and (typed := re.fullmatch(r"from\W+(\w+)", text)):
                raise row.fault(0, unknown("start", typed[1], dict.fromkeys(self.starts.values())))
        if len(named) > 1 and (is_split or len(self.columns) == 1):
            raise row.fault(k, "several starts are named here; give each row or column its own")
        values, rest = self.values_in(row, text)
        if re.search(r"\b\d", re.split(_NOTE, rest)[0]):
            if row.line > (self.head.line or self.body[0].line):
                raise row.fault(0, _APART)
            self.notes.append(f"no number is read from {quote(rest.strip('# '))}")
        return {**values, "start": min(named)} if len(named) == 1 else {**values}

    def _marbles(self, k: int) -> Iterator[tuple[Row, dict[str, Any], str, int]]:
        """Yield each row's start and values, place and count in this column. Checks its totals."""
        is_counts, body, above = k in self.roles["number"], {*self.body}, dict[str, Any]()
        places = self.places | ({"": NOWHERE} if "flight" in self.words.values() else {})
        whole, part, totals = 0, 0, list[tuple[Row, int]]()
        for row in self.rows if body else ():
            is_bare = row in body and is_counts and not (self.is_wide or self.place in row.cells)
            if row in self.titles and (said := self._said(row, k)):
                is_at_odds = row.line < self.body[0].line and above | said != said | above
                if is_at_odds or row.line > self.body[-1].line:
                    raise row.fault(0, f"cannot tell which rows have this {min(said)}")
                above, part = above | said, 0
            elif row in self.totals or (is_bare and self._count(row, k) == whole):
                totals, part = [*totals, (row, part)], 0
            elif row in body and (is_counts or k in row.cells or self.columns == [k]):
                for n in self.roles["start"]:
                    above["start"] = _name(row, n, self.starts, "start")
                count, at = (self._count(row, k), self.place) if is_counts else (1, k)
                place = places[self.words[k]] if self.is_wide else _name(row, at, places, "place")
                whole, part = whole + count, part + count
                yield row, above | self.values_of(row), place, count
        for row, part in totals:
            if k in _numbers(row) and (stated := self._count(row, k)) not in (part, whole):
                raise row.fault(k, f"the total is {stated}, but the rows make {part or whole}")

    def _count(self, row: Row, k: int) -> int:
        if match := _COUNT.fullmatch("0" if (key := row.key(k)) in ("", "-") else key):
            return int(re.sub(r"\D", "", match[1]))
        if re.fullmatch(r"\d[\d.,]*e\+?0?\d", key) and not (n := row.number(k) or 0.5) % 1:
            return int(n)
        raise row.fault(k, f"expected a whole number of marbles, found {quote(row.cells[k])}")

    def _fault(self, k: int, message: str) -> InputError:
        return next(row for row in (self.head, *self.body) if k in row.cells).fault(k, message)


def _numbers(row: Row) -> set[int]:
    return {k for k in row.cells if row.number(k) is not None or _COUNT.fullmatch(row.key(k))}


def _name(row: Row, k: int, known: Mapping[str, str], kind: str) -> str:
    if (key := row.key(k)) in known:
        return known[key]
    choices = dict.fromkeys(name or word for word, name in known.items() if word)
    hint = "did you mean 'stalled'?" if key == "stuck" else _SEPARATORS
    if key == "stuck" or re.split(r"[\s:;,]", key)[0] in known:
        raise row.fault(k, f"unknown {kind} {quote(row.cells[k])}; {hint}")
    raise row.fault(k, unknown(kind, row.cells[k], choices) if key else f"the {kind} is missing")
