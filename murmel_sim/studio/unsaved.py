"""Keep versions of the board that are in no file of their own, so that they can be offered back."""

from collections.abc import Iterator
from contextlib import suppress
from pathlib import Path
from threading import Lock
from uuid import UUID

from pydantic import BaseModel, ValidationError

from murmel_sim.common.files.problems import InputError
from murmel_sim.common.files.safe_write import make_folder, replacing
from murmel_sim.common.files.text_files import read_text

_FOLDER = ".murmel-unsaved"


class Version(BaseModel):
    """An unsaved ``text``, edited from ``base_text`` when ``target`` was at ``base_version``."""

    board: str
    target: str
    text: str
    base_text: str
    base_version: str


class UnsavedVersions:
    """The store of unsaved texts. Each tab has its own file, so none replaces another's."""

    def __init__(self, board: str, target: Path) -> None:
        # Both names find a version: a bundled track's target can differ from run to run.
        self._board, self._target = board, target.name
        self._folder, self._lock = target.parent / _FOLDER, Lock()

    def keep(self, tab: UUID, text: str, base_text: str, base_version: str) -> None:
        """Stores this tab's unsaved version, in place of its last."""
        version = Version(
            board=self._board,
            target=self._target,
            text=text,
            base_text=base_text,
            base_version=base_version,
        )
        with self._lock:
            if _read(path := self._path(tab)) != version:
                make_folder(self._folder)
                with replacing(path) as temporary:
                    temporary.write_text(version.model_dump_json(indent=2), encoding="utf-8")

    def release(self, tab: UUID) -> None:
        with self._lock:
            self._delete(self._path(tab))

    def discard(self, text: str, spared_tab: UUID | None = None) -> None:
        with self._lock:
            for path, version in self._all():
                if version.text == text and path.stem != str(spared_tab):
                    self._delete(path)

    def of_others(self, tab: UUID) -> list[tuple[float, Version]]:
        """Returns what other tabs have kept and when, the newest first, and each text once."""
        with self._lock:
            found = [(p.stat().st_mtime, v) for p, v in self._all() if p != self._path(tab)]
        newest = {each[1].text: each for each in sorted(found, key=lambda each: each[0])}
        return sorted(newest.values(), key=lambda each: -each[0])

    def _all(self) -> Iterator[tuple[Path, Version]]:
        for path in sorted(self._folder.glob("[!.]*.json")):
            version = _read(path)
            if version and {version.board, version.target} & {self._board, self._target}:
                yield path, version

    def _path(self, tab: UUID) -> Path:
        return self._folder / f"{tab}.json"

    def _delete(self, path: Path) -> None:
        with suppress(OSError):
            path.unlink()
            self._folder.rmdir()  # if that was the last


def _read(path: Path) -> Version | None:
    """Returns the version in a file, or None if it is missing or damaged."""
    with suppress(InputError, ValidationError):
        return Version.model_validate_json(read_text(path, str(path), most_megabytes=16))
    return None
