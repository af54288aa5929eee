"""Add up the stops that were counted on a real board, for each experiment in a sheet."""

import re
from collections import Counter, defaultdict
from collections.abc import Iterable, Iterator, Mapping
from pathlib import Path
from typing import Any, NamedTuple

import numpy as np

from murmel_sim.board.board import Board
from murmel_sim.board.names import spellings
from murmel_sim.common.files.problems import InputError, quote, unknown
from murmel_sim.common.files.wording import listed
from murmel_sim.study.calibration.count_table import (
    COUNT,
    FROM,
    NOTE,
    SEPARATORS,
    TOTAL,
    UNCLEAR,
    CountTable,
    Role,
    numbers_in,
)
from murmel_sim.study.calibration.rows import Row
from murmel_sim.study.calibration.sheets import spoken_of

NOWHERE = ""  # the place of a marble that stalled or left the board
_NOWHERE_WORDS = dict.fromkeys(("stalled", "escaped", "none", "nowhere"), NOWHERE)
_RESULTS = r"points|[xy]|state|seconds|carried_over|pushed_out|taps|marble|shares?|anteil"
_ROW_NUMBERS = ("flight", "run", "throw", "trial", "no", "nr", "row", "wurf", "versuch")
_MEAN = r"\b(?:mean|average|avg|median|mittel(?:wert)?|(?:durch)?schnitt)\b"
_APART = "this may tell experiments apart; name a value path such as 'tilt', or remove it"

Conditions = tuple[tuple[str, Any], ...]  # an experiment's "start", and its values by path


class _Tally(NamedTuple):
    row: Row
    column: int
    conditions: Conditions
    place: str
    marbles: int


def read_counts(
    path: Path, board: Board, given: Iterable[str]
) -> tuple[dict[Conditions, Counter[str]], list[str]]:
    """Return each experiment's marbles by place, and notes. The goal sets the ``given`` paths."""
    places = spellings([*board.ramps, *board.milky_way]) | _NOWHERE_WORDS
    table = CountTable(path, board, given, places)
    rows = _rows_of_counts(table) if table.has_counts else table.body
    read = {*table.tally_columns, *table.columns(Role.PLACE, Role.START, Role.VALUE)}
    unread = [column for column in table.roles if column not in read]
    telling = [column for column in unread if _may_tell_apart(table, column)]
    tallies = [tally for column in table.tally_columns for tally in _tallies(table, rows, column)]
    _check_pooling(table, tallies, telling)
    counts = defaultdict[Conditions, Counter[str]](Counter)
    for tally in tallies:
        counts[tally.conditions][tally.place] += tally.marbles
    counted = {conditions: stops for conditions, stops in counts.items() if stops.total()}
    if not counted:
        raise InputError("no marble is counted in this file")

    empty = [tally.row.line for tally in tallies if tally.column not in tally.row.cells]
    if empty and table.has_counts:
        table.notes.append(f"empty counts are read as 0 (first in row {min(empty)})")
    headings = {column: quote(text) for column, text in table.head.cells.items()}
    left = [headings.get(n, f"column {n}") for n in unread if table.roles[n] is not Role.NUMBERING]
    if left:
        table.notes.append(f"nothing is read from {listed(left, 'or')}")
    return counted, table.notes


def _rows_of_counts(table: CountTable) -> list[Row]:
    """Return the body without its unlabelled rows of sums, and check the labelled ones."""
    body, columns = set(table.body), table.tally_columns
    rows: list[Row] = []
    sums = np.zeros(len(columns), int)
    sections = {tuple(sums): 0}  # How many rows lie above each title or total, by their sums.
    totals = []
    for row in table.rows:
        if row in body:
            counts = np.array([_count(row, column) for column in columns])
            summed = len(rows) - sections.get(tuple(sums - counts), len(rows))
            if not _is_sum(table, row, summed):
                rows.append(row)
                sums = sums + counts
                continue
            table.notes.append(f"row {row.line} is read as a total")
        elif row in table.totals:
            totals.append((row, sums - np.array(list(sections))))
        sections.setdefault(tuple(sums), len(rows))
    for row, subtotals in totals:
        for index, column in enumerate(columns):
            fitting = [*subtotals[:, index], sums[index]]
            if column in numbers_in(row) and _count(row, column) not in fitting:
                made = min(filter(None, fitting), default=0)
                wrong = f"the total is {_count(row, column)}, but the rows make {made}"
                raise row.fault(wrong, column)
    return rows


def _is_sum(table: CountTable, row: Row, summed: int) -> bool:
    """Whether a row is a total, given that it equals the sum of the ``summed`` rows above it."""
    if not table.is_wide:
        return summed > 0 and table.place_column not in row.cells
    if any(column in row.cells for column in table.columns(Role.START, Role.VALUE)):
        return False
    label = row.text(without=[n for n in row.cells if n >= table.place_column])
    if not label and min(table.body[0].cells) < table.place_column:  # Other rows have one.
        return summed > 0
    if re.search(_MEAN, label):
        raise row.fault("a row of means holds no counts; remove it")
    if summed > 1 and label:
        raise row.fault("this is the sum of the rows above; label it 'Total', or else move it up")
    return summed > 1  # Two rows that are alike are two runs.


def _tallies(table: CountTable, rows: list[Row], column: int) -> Iterator[_Tally]:
    """Yield what one column counts. A title's start and values hold for the rows below it."""
    counted, start_columns = set(rows), table.columns(Role.START)
    places = dict(table.places)
    if "flight" in table.names.values():  # `murmel stops` leaves a stalled marble's place empty.
        places[""] = NOWHERE
    above: dict[str, Any] = {}
    for row in table.rows if rows else ():
        if row in table.titles:
            said = _title_conditions(table, row, column)
            is_at_odds = any(above.get(key, value) != value for key, value in said.items())
            if said and (row.line > rows[-1].line or (is_at_odds and row.line < rows[0].line)):
                raise row.fault(f"cannot tell which rows have this {min(said)}")
            above |= said
        elif row in counted:
            if table.is_wide:
                place, marbles = places[table.names[column]], _count(row, column)
            elif table.has_counts:
                place, marbles = _name(row, table.place_column, places), _count(row, column)
            elif column in row.cells or len(table.tally_columns) == 1:
                place, marbles = _name(row, column, places), 1
            else:
                continue  # This start has had fewer marbles than another.
            conditions = above | table.values_of(row)
            if start_columns:
                conditions["start"] = _name(row, start_columns[0], table.starts, "start")
            yield _Tally(row, column, tuple(sorted(conditions.items())), place, marbles)


def _title_conditions(table: CountTable, row: Row, column: int) -> dict[str, Any]:
    """Return the start and the values that a title or the heading gives to this column."""
    is_by_column = row is table.head or len(row.cells.keys() & table.tally_columns) > 1
    ignored = set[int]()
    if is_by_column and not table.is_wide:
        ignored = {*table.tally_columns, *table.paths} - {column}
    text, starts = row.text(without=ignored), set[str]()
    if not table.columns(Role.START) and (not row.is_comment or re.search(FROM, text)):
        for part in (text, *(row.key(n) for n in row.cells if n not in ignored)):
            starts |= table.starts_in(part)
        if not starts and (typed := re.fullmatch(r"from\W+(\w+)", text)):
            raise row.fault(unknown("start", typed[1], dict.fromkeys(table.starts.values())))
    if len(starts) > 1 and (is_by_column or len(table.tally_columns) == 1):
        raise row.fault("several starts are named here; give each row or column its own", column)
    values, rest = table.title_values(row, text)
    if re.search(r"\b\d", re.split(NOTE, rest)[0]):
        if row.line > (table.head.line or table.body[0].line):
            raise row.fault(_APART)
        table.notes.append(f"no number is read from {quote(rest.strip('# '))}")
    return {**values, "start": min(starts)} if len(starts) == 1 else values


def _may_tell_apart(table: CountTable, column: int) -> bool:
    """Whether a column that is not read may hold something that changes where marbles stop."""
    name, role = table.names[column], table.roles[column]
    cells = " ".join(row.key(column) for row in table.body)
    has_digits = bool(re.search(r"\d", cells))
    if has_digits and (meant := spoken_of(f"{table.head.key(column)} {cells}")):
        if meant - table.given:
            raise table.fault(_APART, column)
        return True
    if role is Role.NUMBERING:
        numbers_rows = name in _ROW_NUMBERS or not (name or table.has_repeats)
        return table.has_counts and not numbers_rows
    for row in table.body if name in ("", "note") else ():
        if column in numbers_in(row):
            raise row.fault("this number has no heading of its own; write 1050 for 1,050", column)
    if role is Role.NOTE or re.fullmatch(_RESULTS, name) or re.search(TOTAL, name):
        return False
    is_part_of_total = name.isalpha() and table.names[table.tally_columns[0]] == "total"
    if (role is Role.SHARE or is_part_of_total) and column > table.place_column:
        return False
    return has_digits or (table.has_repeats and table.place_column not in table.tally_columns)


def _check_pooling(table: CountTable, tallies: list[_Tally], telling: list[int]) -> None:
    """Refuse to add up two columns, or rows that differ in one of the ``telling`` columns."""
    first_rows: dict[Conditions, Row] = {}
    first_columns: dict[tuple[Conditions, str | None], int] = {}
    for row, column, conditions, place, _ in tallies:
        if missing := dict(conditions).keys() ^ dict(tallies[0].conditions).keys():
            raise row.fault(f"only some of the counts have a {min(missing)}", column)
        own = first_columns.setdefault((conditions, place if table.is_wide else None), column)
        if own != column:
            raise table.fault(UNCLEAR, own)
        first = first_rows.setdefault(conditions, row)
        for other in telling:
            if first.key(other) != row.key(other):
                raise table.fault(_APART, other)


def _count(row: Row, column: int) -> int:
    key = row.key(column)
    if key in ("", "-"):
        return 0
    if match := COUNT.fullmatch(key):
        return int(re.sub(r"\D", "", match["whole"]))
    number = row.number(column)
    if number is not None and number.is_integer() and re.fullmatch(r"\d[\d.,]*e\+?0?\d", key):
        return int(number)
    raise row.fault(f"expected a whole number of marbles, found {quote(row.cells[column])}", column)


def _name(row: Row, column: int, known: Mapping[str, str], kind: str = "place") -> str:
    key = row.key(column)
    if key in known:
        return known[key]
    if not key:
        raise row.fault(f"the {kind} is missing", column)
    typed = row.cells[column]
    if key == "stuck":
        raise row.fault(f"unknown {kind} {quote(typed)}; did you mean 'stalled'?", column)
    if re.split(r"[\s:;,]", key)[0] in known:
        raise row.fault(f"unknown {kind} {quote(typed)}; {SEPARATORS}", column)
    choices = dict.fromkeys(name or word for word, name in known.items() if word)
    raise row.fault(unknown(kind, typed, choices), column)
