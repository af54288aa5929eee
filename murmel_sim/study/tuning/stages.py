"""A search in up to two stages: on real flights, and then on the library's."""

from collections.abc import Callable
from dataclasses import replace
from typing import Any

from murmel_sim.board.board import Board
from murmel_sim.common.files.problems import InputError
from murmel_sim.study.trial import Trial
from murmel_sim.study.tuning.checkpoint import History, Stage
from murmel_sim.study.tuning.search import Found, Search
from murmel_sim.study.tuning.task import TuningTask

# A larger library is truer, but takes longer to fill, so it grows with the games asked for.
_GAMES_PER_THROW, _FEWEST_THROWS, _MOST_THROWS = 32, 32, 256


def stages_of(task: TuningTask) -> list[str]:
    """Return "real" if all knobs are searched together, and "drawn" if some are on the library.

    Colours and rules change no flight, so their boards share a library, and play many more games.
    """
    are_felt = [knob.changes_flights for knob in task.knobs.each]
    if all(are_felt) or not any(goal.weight and goal.is_about_games for goal in task.goals):
        return ["real"]
    return ["real", "drawn"] if any(are_felt) else ["drawn"]


def search_in_stages(
    board: Board,
    task: TuningTask,
    trial: Trial,
    history: History,
    generations: int,
    after_each: Callable[[], None],
) -> tuple[Board, dict[str, Any], list[Found]]:
    """Return the best board, its changes, and what each stage found."""
    changes: dict[str, Any] = {}
    found = []
    throws = min(max(trial.games // _GAMES_PER_THROW, _FEWEST_THROWS), _MOST_THROWS)
    for kind in stages_of(task) if generations else ():
        is_drawn = kind == "drawn"
        knobs = task.knobs.unfelt(changes) if is_drawn else task.knobs
        goals = [g for g in task.goals if g.weight and (g.is_about_games or not is_drawn)]
        search = Search(board, knobs, goals, replace(trial, throws=throws * is_drawn))
        stage = history.stages.setdefault(f"{kind} {changes}", Stage())
        found.append(best := search.run(stage, generations, after_each))
        try:
            board = board.with_values(best.changes)
        except InputError:  # No candidate was valid.
            continue
        changes |= best.changes
    return board, changes, found
