"""Read the stops that were counted on a real board."""

import re
from collections import Counter, defaultdict
from collections.abc import Iterator, Mapping
from contextlib import suppress
from dataclasses import replace
from pathlib import Path

from murmel_sim.board.board import Board
from murmel_sim.board.names import spellings
from murmel_sim.common.files.fields import parse_number
from murmel_sim.common.files.problems import InputError, nearest, quote, unknown
from murmel_sim.common.files.wording import listed
from murmel_sim.study.tuning.count_sheet import COUNT, SEPARATORS, SHARE, Sheet
from murmel_sim.study.tuning.sheet_rows import NUMBER, Row, read_rows

NOWHERE = ""  # the place of a marble that stalled or left the board
_NOWHERE_WORDS = dict.fromkeys(("stalled", "escaped", "none", "nowhere"), NOWHERE)
_THOUSANDS = re.compile(r"[1-9]\d{0,2}(?:([.,'’\s])\d{3})(?:\1\d{3})*(?:(?!\1)[.,]0+)?")

# For each start, or None for Earth's in turn, how many stopped at each place.
Counts = Mapping[str | None, Counter[str]]


def read_counts(path: Path, board: Board) -> tuple[Counts, list[str]]:
    """Return the counts, and a note on what was assumed or left out, if anything was."""
    places = spellings([*board.ramps, *board.milky_way]) | _NOWHERE_WORDS
    starts = spellings([*board.earth, *board.ramps])
    starts = {re.sub(r"(?<=\D)(?=\d)", " ", key): name for key, name in starts.items()} | starts
    counts: Counts = defaultdict(Counter)
    try:
        sheet = Sheet(read_rows(path, places), places, starts)
        for start, place, count in _marbles(sheet):
            counts[start][place] += count
        if not (counts := {start: stops for start, stops in counts.items() if stops.total()}):
            raise InputError("no marble is counted in this file")
    except InputError as error:
        raise InputError(replace(error.problems[0], source=str(path))) from None
    notes = list(_assumptions(sheet))
    return counts, [f"In {path.name}, {listed(notes)}."] if notes else []


def _assumptions(sheet: Sheet) -> Iterator[str]:
    names = {k: quote(heading) for k, heading in sheet.heading.cells.items()}
    for k in sheet.counts:
        if k in names and k not in sheet.headed and sheet.heading.key(k) not in COUNT:
            yield f"{names[k]} is read as the counts"
    if empty := [row.line for row in sheet.rows if sheet.counts - row.cells.keys()]:
        yield f"empty counts are read as 0 (first in row {empty[0]})"
    if unread := [names.get(k, f"column {k}") for k in sheet.remarks]:
        yield f"nothing is read from {listed(unread, 'or')}"


def _marbles(sheet: Sheet) -> Iterator[tuple[str | None, str, int]]:
    """Yield each start, place and count, a column at a time."""
    start = _start_in_titles(sheet)
    for k in sheet.counts or sheet.stops:
        so_far, totals = 0, []
        for row in sheet.rows:
            if sheet.is_total(row) or (sheet.counts and not row.key(sheet.place)):
                totals.append((row, so_far))
            elif k in row.cells or len(sheet.stops) == 1:
                own = _name(row, sheet.start, sheet.starts, "start") if sheet.start else None
                place = _place(sheet, row, sheet.place if sheet.counts else k)
                count = _count(sheet, row, k) if sheet.counts else 1
                so_far += count
                yield own or sheet.headed.get(k, start), place, count
        before = 0
        for row, above in totals:  # Each sums its part, all above it, or the whole column.
            stated = _count(sheet, row, k) if k in row.numbers() else above
            if stated not in (above - before, above, so_far):
                if not sheet.is_total(row):
                    raise row.fault(sheet.place, "the place is missing")
                raise row.fault(k, f"the total is {stated}, but the rows make {above or so_far}")
            before = above


def _start_in_titles(sheet: Sheet) -> str | None:
    """Return the one start that is named above the table and heads no column of marbles."""
    taken = {sheet.headed.get(k) for k in sheet.counts or sheet.stops}
    named: set[str] = set()
    for row in () if sheet.start else (*sheet.titles, sheet.heading):
        text = " ".join(map(row.key, row.cells))
        found = set().union(*map(sheet.starts_in, [text, *map(row.key, row.cells)]))
        if (
            not found
            and row is not sheet.heading
            and (typed := re.fullmatch(r"from\W+(\w+)", text))
        ):
            raise row.fault(1, unknown("start", typed[1], dict.fromkeys(sheet.starts.values())))
        if len(named := named | {start for start in found if start not in taken}) > 1:
            raise row.fault(1, "the titles name several starts; give each row its start instead")
    return named.pop() if named else None


def _place(sheet: Sheet, row: Row, k: int) -> str:
    key = row.key(k)
    if key in sheet.places or (not key and "flight" in map(sheet.heading.key, sheet.heading.cells)):
        return sheet.places.get(key, NOWHERE)
    if key == "stuck":
        hint = "did you mean 'stalled'?"
    elif re.split(r"[\s:;,]", key)[0] in sheet.places:
        hint = SEPARATORS
    elif row is sheet.rows[0] and not (sheet.heading.cells or nearest(key, sheet.places)):
        hint = "if this row is a title, put a heading such as place;count below it"
    else:
        return _name(row, k, sheet.places, "place")
    raise row.fault(k, f"unknown place {quote(row.cells.get(k, ''))}; {hint}")


def _name(row: Row, k: int, known: Mapping[str, str], kind: str) -> str:
    if (key := row.key(k)) in known:
        return known[key]
    choices = dict.fromkeys(name or word for word, name in known.items())
    raise row.fault(k, unknown(kind, row.cells[k], choices) if key else f"the {kind} is missing")


def _count(sheet: Sheet, row: Row, k: int) -> int:
    cell = row.cells.get(k, "-")
    if SHARE.search(sheet.heading.key(k) + cell):
        raise row.fault(k, "these are shares, which do not say how many marbles were launched")
    digits = number[1].strip() if (number := NUMBER.fullmatch(cell)) else cell
    if match := _THOUSANDS.fullmatch(digits):
        digits = digits.replace(match[1], "")
    with suppress(ValueError):
        if 0 <= (count := 0.0 if cell == "-" else parse_number(digits)) < 1e12 and not count % 1:
            return int(count)
    raise row.fault(k, f"expected a whole number of marbles, found {quote(cell)}")
