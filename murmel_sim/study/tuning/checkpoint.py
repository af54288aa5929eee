"""What a search has found so far, kept on disk."""

import json
from dataclasses import asdict, dataclass, field
from pathlib import Path

from pydantic import TypeAdapter, ValidationError

from murmel_sim.common.files.safe_write import replacing
from murmel_sim.study.tuning.knobs import SearchPoint


@dataclass
class Tried:
    """One board's figure for each goal that is searched for, and its wins if they matter.

    ``point`` is None for the designer's board. ``wins`` has the figures of `wins_behind`.
    ``built`` has a row for each build, with the figures of the goals that are for builds.
    """

    point: SearchPoint | None
    figures: list[float]
    errors: list[float]  # standard errors
    is_safe: bool
    games: int
    wins: list[float]
    built: list[list[float]] = field(default_factory=list)


@dataclass
class History:
    """A search so far. ``task`` is a digest of the board, the goals and the sample sizes.

    The optimiser is not stored: told the same generations again, it is where it was.
    """

    task: str
    seed: int
    generations: list[list[Tried]] = field(default_factory=list)
    auditions: dict[int, Tried] = field(default_factory=dict)  # by the generations before it


def read_history(path: Path | None, task: str, seed: int | None) -> History | None:
    """Return the history in the file, or None if there is none of this very search."""
    try:
        history = TypeAdapter(History).validate_json(path.read_bytes()) if path else None
    except (OSError, ValidationError):
        return None
    return history if history and history.task == task and seed in (None, history.seed) else None


def write_history(path: Path | None, history: History) -> None:
    if path:
        with replacing(path) as temporary:
            temporary.write_text(json.dumps(asdict(history)), encoding="utf-8")
