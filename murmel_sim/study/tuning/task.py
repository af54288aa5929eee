"""Read a goals file, and check it against the board."""

import math
import os
from collections import defaultdict
from collections.abc import Callable, Iterator, Mapping
from contextlib import contextmanager
from dataclasses import dataclass, replace
from pathlib import Path
from typing import Any

from pydantic import ValidationError

from murmel_sim.board.board import Board
from murmel_sim.board.settings import MATERIALS
from murmel_sim.common.files.arguments import path_of
from murmel_sim.common.files.fields import Fault, faults_of, parse_amount
from murmel_sim.common.files.origin import Origin, in_file_order, newer_format
from murmel_sim.common.files.problems import InputError, KeyPath, Problem, first_line
from murmel_sim.common.files.text_files import read_text
from murmel_sim.common.files.tracks import find_goals
from murmel_sim.common.files.wording import listed
from murmel_sim.common.files.yaml_document import fold, key_as_typed, parse_yaml
from murmel_sim.study.calibration.counts import read_counts
from murmel_sim.study.calibration.readings import Readings, Rebounds, Shifts
from murmel_sim.study.calibration.traces import TraceSheet
from murmel_sim.study.measures import Launches, measure_of
from murmel_sim.study.trial import check_measure
from murmel_sim.study.tuning.goals import Goal, goal_for_counts, goal_for_trace
from murmel_sim.study.tuning.knobs import Knobs, knob_of
from murmel_sim.study.tuning.schema import FORMAT, PLAYERS_NEED_GAMES, GoalsFile, Wish
from murmel_sim.study.variants import claim, variable_paths

# A goals file, a sheet of counts, or what a goals file would hold.
GoalsSource = str | os.PathLike[str] | Mapping[str, Any]

_Notes = dict[str, list[str]]  # on how each file was read, by its name

_COUNT_FILES = (".csv", ".tsv", ".txt", ".xlsx", ".ods")


@dataclass(frozen=True)
class TuningTask:
    knobs: Knobs
    goals: tuple[Goal, ...]
    traces: tuple[Goal, ...]  # These are fitted, and the other goals searched for.
    readings: tuple[Readings, ...]
    data_files: tuple[Path, ...]
    notes: tuple[str, ...]  # on how those were read
    games_factor: int
    tolerance: Mapping[str, float]  # the amounts that replace the usual ranges of builds


def read_task(
    board: Board, source: GoalsSource, vary: Mapping[str, Any] | None = None
) -> TuningTask:
    """Read and check the goals, with ``vary`` added. Raises InputError with every fault."""
    data, folder, locate, problems = _read(source)
    if isinstance(data, Mapping) and vary:
        key = key_as_typed(data, "vary")
        data = {**data, key: {**(own if isinstance(own := data.get(key), Mapping) else {}), **vary}}
    if faults := list(_wrong_kind(data)):
        raise InputError(*locate(faults))
    try:
        file = GoalsFile.model_validate(data)
    except ValidationError as error:
        raise InputError(*in_file_order([*problems, *locate(faults_of(error))])) from None

    @contextmanager
    def blaming(*path: str | int, in_key: bool = False) -> Iterator[None]:
        try:
            yield
        except InputError as error:
            for problem in error.problems:
                key, _, rest = problem.message.partition(": ")
                message = first_line(InputError(problem)) if path[-1] == "set" else problem.message
                fault = Fault(path, message, in_key)
                if path[0] == "goals" and key in ("start", "resting"):
                    fault = Fault((*path[:2], key), rest)
                is_elsewhere = problem.source and path[-1] != "set"
                problems.extend([problem] if is_elsewhere else locate([fault]))

    knobs, goals, readings = [], [], dict[str, Readings]()
    notes: _Notes = {}
    reached: dict[str, str] = {}
    for path, varied in file.vary.items():
        with blaming("vary", path, in_key=True):
            knobs.append(knob_of(board, path, varied))
            claim(reached, board, path)
        if varied.mirror:
            with blaming("vary", path, "mirror"):
                if varied.between:
                    variable_paths(board, varied.mirror)
                claim(reached, board, varied.mirror)
    for where, offsets in _offsets(file):
        for path in offsets:
            with blaming(*where, path, in_key=True):
                variable_paths(board, path)
    # Builds try the materials' ranges. At both ends of each, the goals would be many times as many.
    of_all = {path: by for path, by in file.tolerance.items() if fold(path) not in MATERIALS}
    for index, wish in enumerate(file.goals):
        known = len(problems)
        with blaming("goals", index, "set"):
            if wish.set:
                board.with_values(wish.set)
        if len(problems) > known:
            continue
        if read := _readings_in(wish):
            if readings.setdefault(read.path, read) is not read:
                message = f"{read.path} has readings already; put them all in one list"
                problems += locate([Fault(("goals", index), message)])
            continue
        with blaming(
            "goals", index, "counts" if wish.counts else "trace" if wish.trace else "measure"
        ):
            goals += _goals(board, wish, of_all | wish.tolerance, folder, notes)
    if not file.goals:
        problems += locate([Fault(("goals",), "needs at least one goal")])
    if problems:
        raise InputError(*in_file_order(problems))
    files = tuple(folder / name for wish in file.goals if (name := wish.counts or wish.trace))
    traces = tuple(goal for goal in goals if goal.trace)
    # A fit asks what the wood is like, and not what works in other wood.
    is_fit = bool(traces or readings)
    others = tuple(replace(g, builds=g.builds and not is_fit) for g in goals if not g.trace)
    return TuningTask(
        Knobs(tuple(knobs)),
        others,
        traces,
        tuple(readings.values()),
        files,
        _told(notes),
        file.games_factor,
        file.tolerance,
    )


def _read(
    source: GoalsSource,
) -> tuple[Any, Path, Callable[[list[Fault]], list[Problem]], list[Problem]]:
    if isinstance(source, Mapping):
        return source, Path(), Origin().located, []
    if str(path_of(source)).casefold().endswith(_COUNT_FILES):
        return {"goals": [{"counts": source}]}, Path(), Origin().located, []
    path, name = find_goals(source)
    document = parse_yaml(read_text(path, name), name)
    return (
        document.root.data(),
        path.parent,
        Origin(name, document).located,
        list(document.problems),
    )


def _wrong_kind(data: object) -> Iterator[Fault]:
    top = (
        {fold(str(key)): value for key, value in data.items()} if isinstance(data, Mapping) else {}
    )
    if "lanes" in top:
        yield Fault((), "this is a board, not a goals file; the board comes first")
    yield from newer_format(top, FORMAT)


def _offsets(file: GoalsFile) -> Iterator[tuple[KeyPath, Mapping[str, float]]]:
    yield ("tolerance",), file.tolerance
    for index, wish in enumerate(file.goals):
        yield ("goals", index, "tolerance"), wish.tolerance


def _readings_in(wish: Wish) -> Readings | None:
    if wish.drop and wish.rebounds:
        return Rebounds(wish.drop, wish.rebounds)
    if wish.run_up and wish.shifts:
        return Shifts(wish.run_up, parse_amount(*wish.set.values()), wish.shifts)
    return None


def _goals(
    board: Board, wish: Wish, offsets: Mapping[str, float], folder: Path, notes: _Notes
) -> list[Goal]:
    launches = Launches.of(wish.start, wish.resting, wish.journey)
    if name := wish.counts or wish.trace:
        try:
            goals = _goals_from_sheet(board, wish, launches, folder / name, notes)
        except InputError as error:
            raise InputError(replace(error.problems[0], source=str(folder / name))) from None
        for goal in goals if wish.counts else ():
            check_measure(board, goal.measure)
        return [replace(goal, builds=wish.builds) for goal in goals]
    measure = measure_of(wish.measure, launches, board)
    measure = replace(measure, values=wish.set, players=wish.players)
    if wish.players and measure.launches:
        raise InputError(PLAYERS_NEED_GAMES)
    low, high = _bounds(wish)
    check_measure(board, measure)
    typed = (*(wish.between or ()), wish.at_least, wish.at_most, wish.target, wish.within)
    if measure.is_share and (wish.within == 1 or max(filter(None, typed), default=0) > 1):
        raise InputError(f"{measure.name} is a share, from 0 to 1; write 0.55 or 55%, not 55")
    if measure.is_share and (low > 1 or high < 0):
        raise InputError(f"{measure.name} is a share, and cannot be outside 0 to 1")
    if measure.is_share and wish.within:  # A share has no room beyond these.
        low, high = max(low, 0.0), min(high, 1.0)
    return Goal(measure, low, high, wish.weight, wish.builds).variants(offsets)


def _goals_from_sheet(
    board: Board, wish: Wish, launches: Launches, path: Path, notes: _Notes
) -> list[Goal]:
    given = {fold(key): value for key, value in wish.set.items()}

    def with_set(values: Mapping[str, float]) -> dict[str, object]:
        for key in values.keys() & given.keys():
            if parse_amount(given[key]) != values[key]:
                both = f"{given[key]} by 'set', and {values[key]:g} by the sheet"
                raise InputError(f"{key} is given both as {both}")
        return wish.set | {key: value for key, value in values.items() if key not in given}

    if wish.trace:
        filmed = TraceSheet(path, board, given, wish.between)
        notes[path.name] = filmed.notes
        return [goal_for_trace(filmed.trace, wish.weight).with_values(with_set(filmed.values))]
    experiments, notes[path.name] = read_counts(path, board, given)
    goals = []
    for conditions, counts in experiments.items():
        values = dict(conditions)
        own = replace(launches, start=values.pop("start", launches.start))
        goal = goal_for_counts(path.name, counts, own, wish.weight)
        goals.append(goal.with_values(with_set(values)))
    return goals


def _told(notes: _Notes) -> tuple[str, ...]:
    """Tell each note once, with all the files that have it."""
    by_files = defaultdict(list)
    for note in dict.fromkeys(note for own in notes.values() for note in own):
        by_files[listed(name for name in notes if note in notes[name])].append(note)
    return tuple(f"In {files}, {listed(own)}." for files, own in by_files.items())


def _bounds(wish: Wish) -> tuple[float, float]:
    if wish.target is not None and wish.within is not None:
        return round(wish.target - wish.within, 12), round(wish.target + wish.within, 12)
    return wish.between or (
        -math.inf if wish.at_least is None else wish.at_least,
        math.inf if wish.at_most is None else wish.at_most,
    )
