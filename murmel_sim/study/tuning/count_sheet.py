"""Find the table in a sheet of counts, and give each of its columns a role or refuse it."""

import re
from collections import Counter
from collections.abc import Mapping

from murmel_sim.common.files.problems import InputError, nearest
from murmel_sim.study.tuning.sheet_rows import TOP, Row

SHARE = re.compile(r"%|\b(?:shares?|per ?cent\w*|anteil|prozent)\b")
_TOTAL = re.compile(r"\b(?:totals?|sum|summe|gesamt\w*|ergebnis)\b")
_PLACE = ("place", "ramp", "ort", "platz")
COUNT = ("count", "counts", "anzahl", "marbles", "stops", "tally", "n", "total")
_NOTE = ("note", "notes", "comment", "day", "date")
SEPARATORS = "separate all cells alike, by semicolon, tab or comma, as in a1;14"
_UNCLEAR = "cannot tell what this column is; head it 'count', 'flight' or a start, or remove it"


class Sheet:
    """Each column is the ``start``, or one of the ``stops``, the ``counts`` or the ``remarks``.

    Columns go by their numbers, ``k``. With no counts, each cell of the stops is one marble.
    ``headed`` has the start that is named above a column.
    """

    def __init__(self, rows: list[Row], places: Mapping[str, str], starts: Mapping[str, str]):
        self.places, self.starts = places, starts
        top = [row for row in rows[:TOP] if not self._is_start_title(row)]
        hits = Counter(k for row in top for k in row.cells if row.key(k) in places)
        if not hits:
            raise InputError(f"no row names a place of this board; {SEPARATORS}")
        # Of two columns of ramps, the first is where the marble started.
        self.place = max(hits, key=lambda k: (any(r.key(k) in _PLACE for r in top), hits[k], k))
        self.titles, self.heading, self.rows = self._split(rows)
        self._body = [row for row in self.rows if not self.is_total(row)]
        columns = sorted({k for row in (self.heading, *self._body) for k in row.cells})
        naming = [k for k in sorted(hits) if any(places.get(row.key(k)) for row in self._body)]
        if len(naming) > 1 and any(self.place in row.numbers() for row in self._body[1:2]):
            raise self._body[0].fault(naming[0], "the places run across this row; transpose it")
        self.headed = {k: start for k in columns for start in self._starts_above(k)}
        self.stops = naming if naming and set(naming) <= set(self.headed) else [self.place]
        self.start = next((k for k in columns if k not in self.stops and self._is_start(k)), 0)
        others = {k: self.heading.key(k) for k in columns if k not in (*self.stops, self.start)}
        for k in set(naming) & set(others):
            self._refuse(
                k, "places stand here too; head starts 'start', and put tables one below the other"
            )
        self._routes = [(row.key(self.start), row.key(self.place)) for row in self._body]
        self._repeats = len(set(self._routes)) < len(self._routes)
        index = [k for k in others if self._numbers_the_rows(k)]
        self.counts = self._find_counts({k: others[k] for k in others if k not in index}, index)
        self.remarks = [k for k in others if k not in (*self.counts, *index)]
        for k in self.remarks:
            self._check_remark(k)

    def is_total(self, row: Row) -> bool:
        place = row.key(self.place)
        labels = map(row.key, [self.place] if place[:1].isalpha() else row.cells)
        return place not in self.places and any(map(_TOTAL.search, labels))

    def starts_in(self, text: str) -> set[str]:
        """Return the starts that a title or heading names: a ramp only alone or after 'from'."""
        ramp, earth = r"^{0}$|\b(?:from|von|start)\W+{0}(?!\w)", r"(?<!\w){0}(?!\w)"
        forms = (
            (ramp if s in self.places.values() else earth, k, s) for k, s in self.starts.items()
        )
        return {start for form, key, start in forms if re.search(form.format(re.escape(key)), text)}

    def _split(self, rows: list[Row]) -> tuple[list[Row], Row, list[Row]]:
        """Return the titles, the heading (which may be empty) and the rows below it."""
        naming = (n for n, row in enumerate(rows) if row.key(self.place) in self.places)
        first = next(n for n in naming if not self._is_start_title(rows[n]))
        for n in reversed(range(min(first + 1 + (not rows[first].numbers()), len(rows)))):
            words = set() if rows[n].numbers() else set(map(rows[n].key, rows[n].cells))
            if rows[n].key(self.place) in _PLACE or (len(words) > 1 and words & {*COUNT}):
                return rows[:n], rows[n], rows[n + 1 :]
        while first and not self._is_start_title(above := rows[first - 1]):
            if self._are_alike(above, rows[first]):
                first -= 1  # A misspelt first place must not pass for a heading.
            elif max(above.cells) >= max(2, *rows[first].cells):
                return rows[: first - 1], above, rows[first:]
            else:
                break
        return rows[:first], Row(0, {}), rows[first:]

    def _is_start_title(self, row: Row) -> bool:
        labels = {row.key(k - 1) for k in row.cells if row.key(k) in self.starts}
        return any(re.search(r"\b(from|von|start)\b", x) for x in labels - self.starts.keys())

    def _are_alike(self, above: Row, row: Row) -> bool:
        if numbers := row.numbers():
            return bool(numbers & above.numbers())
        return bool(nearest(above.key(self.place), filter(None, self.places.values())))

    def _starts_above(self, k: int) -> set[str]:
        word, words = self.heading.key(k), list(map(self.heading.key, self.heading.cells))
        has_two_levels = self.titles and word in COUNT and words.count(word) > 1
        if len(named := self.starts_in(self.titles[-1].key(k) if has_two_levels else word)) > 1:
            self._refuse(k, "this column is headed by several starts; give each its own")
        return named

    def _is_start(self, k: int) -> bool:
        named = {row.key(k) for row in self._body} & self.starts.keys()
        if self.heading.key(k) in ("start", "from", "von"):
            return bool(named) or k not in self.headed
        # Under two unknown headings, two columns of ramps may both be stops.
        is_plain = len(named) == 1 or self.heading.key(self.place) in ("", *_PLACE)
        may_be_ramps = is_plain and k < self.place and self.heading.key(k) not in _PLACE
        return bool(named if may_be_ramps else named - self.places.keys())

    def _find_counts(self, others: dict[int, str], index: list[int]) -> list[int]:
        """Return the columns of counts among the others; none if each row is a marble."""
        numeric = {k for row in self._body[:TOP] for k in row.numbers()}
        signs = {k for row in self._body[:1] for k in others if row.key(k).endswith("%")}
        shares = [k for k in others if k in signs or SHARE.search(others[k])]
        free = {k: word for k, word in others.items() if k not in shares}
        figures = [k for k in free if k in numeric and free[k] not in (*_NOTE, "points", "seconds")]
        if not self.start and (counts := [k for k in free if k in self.headed]):
            unclear = [k for k in figures if k not in counts and free[k] != "total"]
        elif word := next((word for word in COUNT if word in free.values()), None):
            counts = [k for k in free if free[k] == word]
            unclear = counts[1:]
        elif any(self.heading.key(k) in ("flight", "marble") for k in index):
            counts, unclear = [], []
        elif counts := figures[:1]:  # If places repeat, it may be some figure of each marble.
            unclear = figures if self._repeats and (index or self.heading.cells) else figures[1:]
        elif index:  # If no place repeats, 1, 2, 3 may as well be counts.
            unclear = [k for k in index if not self._repeats and self.heading.key(k) in ("", "n")]
        elif counts := shares[:1]:
            unclear = []  # They are refused cell by cell.
        else:
            unclear = [
                k for k in free if free[k] not in _NOTE and (k in numeric or not self._repeats)
            ]
        if unclear:
            self._refuse(unclear[0], _UNCLEAR)
        return counts

    def _check_remark(self, k: int) -> None:
        """Refuse a column that would change the result if it were read."""
        word, cells = self.heading.key(k), [row.key(k) for row in self._body]
        splits = len(set(zip(self._routes, cells, strict=True))) > len(set(self._routes))
        is_harmless = not self.counts or word in _NOTE or SHARE.search(word + "".join(cells[:1]))
        if (splits and not is_harmless) or ("tilt" in word and len(set(cells)) > 1):
            self._refuse(k, "this column tells experiments apart; give each a file of its own")
        for row in self._body if word in ("", "note") and self.heading.cells else ():
            if k in row.numbers():
                raise row.fault(k, "this number has no heading of its own; write 1050 for 1,050")

    def _numbers_the_rows(self, k: int) -> bool:
        word, cells = self.heading.key(k), [row.key(k) for row in self._body]
        is_run = any(cells == [str(n + first) for n in range(len(cells))] for first in (0, 1))
        if word in ("flight", "marble", "throw", "nr"):
            return word == "flight" or is_run or (self._repeats and k < self.place)
        is_count = (k in self.headed and k > self.place) or (word in COUNT and word != "n")
        return is_run and len(cells) > 1 and not is_count and (self._repeats or k < self.place)

    def _refuse(self, k: int, message: str) -> None:
        raise next(row for row in (self.heading, *self._body) if k in row.cells).fault(k, message)
