"""Find a track file by its path or by the name of a bundled one."""

import filecmp
import os
from contextlib import suppress
from pathlib import Path

from murmel_sim.common.arguments import path_of
from murmel_sim.common.problems import InputError, Problem, nearest, quote

PROGRAMS = {"murmel7": "murmel", "rotar": "rotar"}  # the command for each game

_PACKAGE = Path(__file__).resolve().parent.parent


def bundled_tracks(game: str) -> dict[str, Path]:
    return {
        name: path
        for name, path in _all_bundled().items()
        if name.startswith("rotar") == (game == "rotar")
    }


def _all_bundled() -> dict[str, Path]:
    # A wheel carries the folder inside the package; a checkout has it beside the package.
    folder = _PACKAGE / "tracks" if (_PACKAGE / "tracks").is_dir() else _PACKAGE.parent / "tracks"
    return {path.stem: path for path in sorted(folder.glob("*.yaml")) if "." not in path.stem}


def find_track(track: str | os.PathLike[str], game: str) -> tuple[Path, str]:
    """The file, and what to call it in messages. A file of that name wins over a bundled track."""
    path, typed = Path(os.path.expanduser(path_of(track))), os.fspath(track)  # noqa: PTH111 (no raise)
    exists, is_folder = os.path.exists(path), os.path.isdir(path)  # noqa: PTH110, PTH112 (no raise)
    if exists and not is_folder:
        return path, typed
    if found := _all_bundled().get(typed.casefold()):
        return found, f"bundled {found.stem}"
    if is_folder:
        raise InputError(Problem("this is a folder, not a board file", source=typed))
    bundled = bundled_tracks(game)
    files = {file.stem: file.name for file in Path().glob("*.y*ml")}
    match = files.get(typed) or nearest(typed, [*bundled, *files.values()])
    hint = f"did you mean {quote(match)}?" if match else f"bundled are {', '.join(bundled)}"
    raise InputError(Problem(f"no such file or bundled track; {hint}", source=typed))


def goals_beside(board_file: Path) -> Path:
    return board_file.with_name(f"{board_file.stem}.goals.yaml")


def find_goals(goals: str | os.PathLike[str]) -> tuple[Path, str]:
    """As `find_track`. A bundled track's name stands for the goals that it was tuned to."""
    path, typed = path_of(goals), os.fspath(goals)
    track = _all_bundled().get(typed.casefold())
    if track and goals_beside(track).exists() and not os.path.isfile(typed):  # noqa: PTH113 (no raise)
        return goals_beside(track), f"bundled goals of {track.stem}"
    return Path(os.path.expanduser(path)), typed  # noqa: PTH111


def namesake_of(track: str, game: str) -> Path | None:
    """An edited copy in this folder, which a user might take the bundled one for."""
    path = find_track(track, game)[0]
    copy = Path(path.name)
    with suppress(OSError):
        if path in _all_bundled().values() and not filecmp.cmp(copy, path, shallow=False):
            return copy
    return None
