"""Find a track file by its path or by the name of a bundled one."""

import filecmp
import os
from collections.abc import Mapping
from contextlib import suppress
from dataclasses import dataclass
from pathlib import Path

from murmel_sim.common.files.arguments import path_of
from murmel_sim.common.files.problems import InputError, Problem, nearest, quote

_PACKAGE = Path(__file__).resolve().parents[2]


@dataclass(frozen=True)
class GameName:
    """How a game calls itself. ``commands`` has the one for each `game:` that a file may name."""

    key: str
    commands: Mapping[str, str]
    board_format: int
    tracks: tuple[str, ...]

    @property
    def command(self) -> str:
        return self.commands[self.key]


def bundled_tracks() -> dict[str, Path]:
    # A wheel carries the folder inside the package; a checkout has it beside the package.
    folder = _PACKAGE / "tracks" if (_PACKAGE / "tracks").is_dir() else _PACKAGE.parent / "tracks"
    return {path.stem: path for path in sorted(folder.glob("*.yaml")) if "." not in path.stem}


def find_track(track: str | os.PathLike[str], game: GameName) -> tuple[Path, str]:
    """The file, and what to call it in messages. A file of that name wins over a bundled track."""
    path, typed = Path(os.path.expanduser(path_of(track))), os.fspath(track)  # noqa: PTH111 (no raise)
    exists, is_folder = os.path.exists(path), os.path.isdir(path)  # noqa: PTH110, PTH112 (no raise)
    if exists and not is_folder:
        return path, typed
    if found := bundled_tracks().get(typed.casefold()):
        return found, f"bundled {found.stem}"
    if is_folder:
        raise InputError(Problem("this is a folder, not a board file", source=typed))
    bundled = game.tracks
    files = {file.stem: file.name for file in Path().glob("*.y*ml")}
    match = files.get(typed) or nearest(typed, [*bundled, *files.values()])
    hint = f"did you mean {quote(match)}?" if match else f"bundled are {', '.join(bundled)}"
    raise InputError(Problem(f"no such file or bundled track; {hint}", source=typed))


def goals_beside(board_file: Path) -> Path:
    return board_file.with_name(f"{board_file.stem}.goals.yaml")


def find_goals(goals: str | os.PathLike[str]) -> tuple[Path, str]:
    """As `find_track`. A bundled track's name stands for the goals that it was tuned to."""
    path, typed = path_of(goals), os.fspath(goals)
    track = bundled_tracks().get(typed.casefold())
    if track and goals_beside(track).exists() and not os.path.isfile(typed):  # noqa: PTH113 (no raise)
        return goals_beside(track), f"bundled goals of {track.stem}"
    return Path(os.path.expanduser(path)), typed  # noqa: PTH111


def namesake_of(track: str, game: GameName) -> Path | None:
    """An edited copy in this folder, which a user might take the bundled one for."""
    path = find_track(track, game)[0]
    copy = Path(path.name)
    with suppress(OSError):
        if path in bundled_tracks().values() and not filecmp.cmp(copy, path, shallow=False):
            return copy
    return None
