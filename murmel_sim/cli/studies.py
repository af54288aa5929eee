"""`sweep`, `tune` and `tolerance`."""

import os
from dataclasses import dataclass
from pathlib import Path

import numpy as np
import typer

from murmel_sim.board.board import MURMEL7
from murmel_sim.cli.boards import BOARDS
from murmel_sim.cli.flights import FlightOptions
from murmel_sim.common.files.fields import parse_amount
from murmel_sim.common.files.outputs import BOARD_FILES, PICTURES, check_output
from murmel_sim.common.files.problems import InputError, Problem, quote
from murmel_sim.common.files.safe_write import refuse_overwriting, unused_path
from murmel_sim.common.files.tracks import find_goals, find_track, goals_beside
from murmel_sim.common.files.wording import counted, sentence
from murmel_sim.common.terminal.console import Report, farewell, progress, remark, tell
from murmel_sim.render.saving import check_ending, save
from murmel_sim.render.tables import studies as tables
from murmel_sim.render.wording import tolerance_verdicts
from murmel_sim.study.sweep import MAX_POINTS, Sweep, sweep
from murmel_sim.study.tolerance import Tolerance, tolerance
from murmel_sim.study.tuning.task import read_task
from murmel_sim.study.tuning.tune import Tuning, tune

UNMET = 1


@dataclass(frozen=True)
class Effort:
    flights: int
    games: int
    jobs: int | None


def run_sweep(
    options: FlightOptions,
    vary: list[str],
    measures: list[str],
    effort: Effort,
    output: Path | None,
    as_json: bool,
) -> None:
    board = BOARDS.for_work(options.board, options.settings, output)
    check_ending(Sweep, output)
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
            board,
            values,
            measures or "caught_first",
            **options.arguments,
            **vars(effort),
            progress=report,
        )
    heading = f"{board.name}: {result._sample} a point, seed {result.seed}"
    notes = [
        f"At {', '.join(f'{x:g}' for x in point)}: {fault}"
        for point, fault in result.faults.items()
    ]
    text = Report(heading, [tables.sweep_table(result)], notes)
    tell(result, tables.sweep_data(result) if as_json else text, save, output)


def run_tolerance(
    options: FlightOptions,
    goals: str | None,
    measures: list[str],
    errors: list[str],
    materials: bool,
    boards: int,
    effort: Effort,
    output: Path | None,
    as_json: bool,
) -> None:
    board = BOARDS.for_work(options.board, options.settings, output)
    task = read_task(board, goals) if goals else None
    if output:
        check_ending(Tolerance, output)
        _spare_goals(goals, output)
        for path in task.data_files if task else ():
            refuse_overwriting(path, output, "a trace or a file of counts")
    sizes = {
        path: size for path, (size,) in _pairs("--error", errors, "AMOUNT", "tilt=0.5").items()
    }
    with progress("Building") as report:
        result = tolerance(
            board,
            task,
            measures=measures or None,
            errors=sizes,
            materials=materials,
            boards=boards,
            **options.arguments,
            **vars(effort),
            progress=report,
        )
    heading = f"{board.name}: {result._sample} a board, seed {result.seed}"
    hint = [] if goals else ["For the share of builds that meet your goals, name a goals file."]
    verdicts = map(sentence, tolerance_verdicts(result))
    notes = [*verdicts, *tables.without_effect(result), *result.notes, *hint]
    text = Report(heading, tables.tolerance_tables(result), notes)
    tell(result, tables.tolerance_data(result) if as_json else text, save, output)


def run_tune(
    options: FlightOptions,
    goals: str | None,
    vary: list[str],
    generations: int,
    effort: Effort,
    output: Path | None,
    plot: Path | None,
    force: bool,
    as_json: bool,
) -> None:
    board = BOARDS.for_work(options.board, options.settings, None if force else output)
    source = find_track(options.board, MURMEL7)[0]
    if goals is None and not goals_beside(source).exists():
        message = (
            f"name a goals file after the board, or write {goals_beside(source).name} beside it"
        )
        raise InputError(Problem(message, source=options.board))
    goals = goals or os.fspath(goals_beside(source))
    checkpoint = None
    if generations:
        output = output or unused_path(Path(f"{source.stem}-tuned.yaml"))
        checkpoint = output.with_name(f"{output.name}.checkpoint")
    if output:
        check_output(BOARD_FILES, output)
        _spare_goals(goals, output)
    if plot:
        check_output(PICTURES, plot)
    if checkpoint and checkpoint.exists():
        remark(f"Going on from {checkpoint}, if it is of this board, these goals and this seed.")

    with farewell("The same command goes on from here."), progress("Tuning") as report:
        result = tune(
            board,
            goals,
            vary=_pairs("--vary", vary, "LOW:HIGH", "tilt=2:5"),
            generations=generations,
            seed=options.seed,
            checkpoint=checkpoint,
            progress=report,
            **vars(effort),
        )
    heading = (
        f"{board.name}: {counted(result.generations, 'generation')}, seed {result.seed}; "
        f"judged on {result._sample} with fresh seeds"
    )
    if not result._is_sampled:  # Nothing about traces and readings is random.
        heading = f"{board.name}, against {result._sample}"
    text = Report(heading, tables.tuning_tables(result), _summary(result, bool(plot)))
    tell(result, tables.tuning_data(result) if as_json else text, save, output)
    if plot:
        save(result, plot)
        remark(f"Wrote {plot}")
    if checkpoint:
        checkpoint.unlink(missing_ok=True)
    if not result.met:
        raise typer.Exit(UNMET)


def _summary(result: Tuning, has_plot: bool) -> list[str]:
    unmet = sum(not verdict.met for verdict in result.verdicts)
    notes = list(result.notes)
    if result.conflicts and not has_plot:
        notes.append("To see how the best boards trade one goal for another, add: --plot trade.png")
    if any(tables.verdict_word(verdict).endswith("?") for verdict in result.verdicts):
        notes.append(
            "With a question mark, the interval lies on both sides of a bound. "
            "To be sure, raise -n, or --games for a goal about games."
        )
    if (builds := result.builds).total:
        notes.append(f"{builds.count} of {builds.total} builds meet their goals.")
    return [
        *notes,
        f"Unmet: {unmet} of {counted(len(result.verdicts), 'goal')}."
        if unmet
        else "All goals are met.",
    ]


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
