"""`sweep`, `tune` and `tolerance`."""

import os
from collections.abc import Callable, Sequence
from dataclasses import dataclass
from pathlib import Path
from typing import Any

import numpy as np
import typer

from murmel_sim.cli.boards import BOARDS
from murmel_sim.cli.flights import Launch
from murmel_sim.common.commands.boards import refuse_overwriting
from murmel_sim.common.commands.terminal import (
    farewell,
    print_json,
    print_table,
    progress,
    remark,
    saved_after,
    say,
    written,
)
from murmel_sim.common.fields import parse_amount
from murmel_sim.common.outputs import check_output
from murmel_sim.common.pages import Table
from murmel_sim.common.problems import InputError, Problem, quote
from murmel_sim.common.safe_write import unused_path
from murmel_sim.common.tracks import find_goals, find_track, goals_beside
from murmel_sim.common.wording import counted
from murmel_sim.render import study_tables as tables
from murmel_sim.render.saving import BOARD_FILES, FORMATS, save
from murmel_sim.study.sweep import MAX_POINTS, Sweep, sweep
from murmel_sim.study.tolerance import Tolerance, tolerance
from murmel_sim.study.tuning.brief import read_brief
from murmel_sim.study.tuning.tune import Tuning, tune

UNMET = 1


@dataclass(frozen=True)
class Effort:
    flights: int
    games: int
    jobs: int | None


def run_sweep(
    launch: Launch,
    vary: list[str],
    measures: list[str],
    effort: Effort,
    output: Path | None,
    as_json: bool,
) -> None:
    board = BOARDS.for_work(launch.board, launch.settings, output)
    if output:
        check_output(FORMATS[Sweep], output)
    values = {}
    for path, (low, high, steps) in _pairs(
        "--vary", vary or [""], "LOW:HIGH:STEPS", "tilt=2:5:7"
    ).items():
        if not (steps.is_integer() and 1 + (low != high) <= steps <= MAX_POINTS):
            raise InputError(
                f"--vary {path}: the steps must be a whole number from 2 to {MAX_POINTS:,}"
            )
        values[path] = np.linspace(low, high, int(steps)).round(9).tolist()
    with progress("Sweeping") as report:
        result = sweep(
            board, values, measures or "caught_first", **_options(launch, effort), progress=report
        )
    heading = f"{board.name}: {result._sample} a point, seed {result.seed}"
    notes = [
        f"At {', '.join(f'{x:g}' for x in point)}: {fault}"
        for point, fault in result.faults.items()
    ]
    _tell(result, heading, [tables.sweep_table(result)], notes, tables.sweep_data, output, as_json)


def run_tolerance(
    launch: Launch,
    goals: str | None,
    measures: list[str],
    errors: list[str],
    boards: int,
    effort: Effort,
    output: Path | None,
    as_json: bool,
) -> None:
    board = BOARDS.for_work(launch.board, launch.settings, output)
    brief = read_brief(board, goals) if goals else None
    if output:
        check_output(FORMATS[Tolerance], output)
        _spare_goals(goals, output)
        for path in brief.count_files if brief else ():
            refuse_overwriting(path, output, "a file of counts")
    sizes = {
        path: size for path, (size,) in _pairs("--error", errors, "AMOUNT", "tilt=0.5").items()
    }
    with progress("Building") as report:
        own: dict[str, Any] = {"measures": measures or None, "errors": sizes, "boards": boards}
        result = tolerance(board, brief, **own, **_options(launch, effort), progress=report)
    heading = f"{board.name}: {result._sample} a board, seed {result.seed}"
    hint = (
        [] if goals else ["For the share of built boards that meet your goals, name a goals file."]
    )
    shown = tables.tolerance_tables(result)
    _tell(result, heading, shown, [*result.notes, *hint], tables.tolerance_data, output, as_json)


def run_tune(
    launch: Launch,
    goals: str | None,
    vary: list[str],
    generations: int,
    effort: Effort,
    output: Path | None,
    force: bool,
    as_json: bool,
) -> None:
    board = BOARDS.for_work(launch.board, launch.settings, None if force else output)
    source = find_track(launch.board, "murmel7")[0]
    if goals is None and not goals_beside(source).exists():
        message = (
            f"name a goals file after the board, or write {goals_beside(source).name} beside it"
        )
        raise InputError(Problem(message, source=launch.board))
    goals = goals or os.fspath(goals_beside(source))
    checkpoint = None
    if generations:
        output = output or unused_path(Path(f"{source.stem}-tuned.yaml"))
        checkpoint = output.with_name(f"{output.name}.checkpoint")
    if output:
        check_output(BOARD_FILES, output)
        _spare_goals(goals, output)
    if checkpoint and checkpoint.exists():
        remark(f"Going on from {checkpoint}, if it is of this board, these goals and this seed.")

    with farewell("The same command goes on from here."), progress("Tuning") as report:
        result = tune(
            board,
            goals,
            vary=_pairs("--vary", vary, "LOW:HIGH", "tilt=2:5"),
            generations=generations,
            seed=launch.seed,
            checkpoint=checkpoint,
            progress=report,
            **vars(effort),
        )
    heading = (
        f"{board.name}: {counted(result.generations, 'generation')}, seed {result.seed}; "
        f"judged on {result._sample} with fresh seeds"
    )
    shown = tables.tuning_tables(result)
    _tell(result, heading, shown, _summary(result, shown[-1]), tables.tuning_data, output, as_json)
    if checkpoint:
        checkpoint.unlink(missing_ok=True)
    if not result.met:
        raise typer.Exit(UNMET)


def _summary(result: Tuning, verdicts: Table) -> list[str]:
    unmet = sum(not verdict.met for verdict in result.verdicts)
    notes = list(result.notes)
    if any(row[-1] == "met?" for row in verdicts.rows):
        notes.append(
            "With a question mark, the interval reaches beyond the goal. "
            "To be sure, raise -n, or --games for a goal about games."
        )
    return [
        *notes,
        f"Unmet: {unmet} of {counted(len(result.verdicts), 'goal')}."
        if unmet
        else "All goals are met.",
    ]


def _tell(
    result: Any,
    heading: str,
    shown: Sequence[Table],
    notes: Sequence[str],
    data_of: Callable[[Any], dict[str, Any]],
    output: Path | None,
    as_json: bool,
) -> None:
    with saved_after(save, result, output):
        if not as_json:
            say(heading)
            for table in shown:
                print_table(table)
            for line in ["", *notes] if notes else []:
                say(line)
    if as_json:
        print_json(data_of(result) | written(output))
    elif output:
        say(f"Wrote {output}")


def _options(launch: Launch, effort: Effort) -> dict[str, Any]:
    return {key: getattr(launch, key) for key in ("start", "resting", "journey", "seed")} | vars(
        effort
    )


def _spare_goals(goals: str | None, output: Path) -> None:
    if goals and (path := find_goals(goals)[0]).exists():
        refuse_overwriting(path, output, "the goals file")


def _pairs(flag: str, typed: list[str], form: str, example: str) -> dict[str, list[float]]:
    """Each PATH=NUMBER:NUMBER…, with as many numbers as the form has."""
    pairs = {}
    for text in typed:
        path, _, numbers = (part.strip() for part in text.rpartition("="))
        if not path or numbers.count(":") != form.count(":"):
            found = f", not {quote(text)}" if text else ""
            raise InputError(f"give {flag} PATH={form}, as in {example}{found}")
        if path in pairs:
            raise InputError(f"{flag} {path} is given twice")
        try:
            pairs[path] = [parse_amount(number) for number in numbers.split(":")]
        except ValueError as error:
            raise InputError(f"{flag} {path}: {error}") from None
    return pairs
