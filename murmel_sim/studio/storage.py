"""The board's file, and the unsaved texts that are kept beside it to be offered back."""

import os
from collections.abc import Iterator
from contextlib import suppress
from dataclasses import dataclass, replace
from pathlib import Path
from threading import Lock
from typing import Any
from uuid import UUID, uuid4

from pydantic import BaseModel, ValidationError

from murmel_sim.board.board import MURMEL7
from murmel_sim.common.files.board_base import wrong_kind
from murmel_sim.common.files.file_versions import ABSENT, ConflictError, version_of
from murmel_sim.common.files.outputs import BOARD_FILES, check_output
from murmel_sim.common.files.problems import InputError, Problem
from murmel_sim.common.files.safe_write import check_writable, make_folder, replacing, unused_path
from murmel_sim.common.files.text_files import TextFile, read_file, read_text
from murmel_sim.common.files.tracks import bundled_tracks, find_track
from murmel_sim.common.files.yaml_document import OtherFormatError, parse_yaml

_FOLDER = ".murmel-unsaved"


@dataclass(frozen=True)
class Saved:
    """The text that edits are compared with, and the target's version when it was read."""

    text: str
    version: str


class Storage:
    """The board file being edited. It can be opened and saved even with errors."""

    def __init__(self, board: str, output: Path | None) -> None:
        path, self._file = _opened(board)
        self._lock, self.is_new = Lock(), not path.exists()
        self.stem, self.is_bundled = path.stem, _is_bundled(path)
        self.first_edit: str | None = None  # the text with `--set` values, until the first save
        if output:
            check_output(BOARD_FILES, output)
            if _is_bundled(output):
                message = "a bundled track is never written; choose another name"
                raise InputError(Problem(message, source=str(output)))
        self.target = output or (unused_path(Path(path.name)) if self.is_bundled else path)
        self._target_is_ours = (
            not self.is_new and self.target.exists() and self.target.samefile(path)
        )
        self._opened = self.saved()
        self.unsaved = UnsavedTexts(path.name, self.target)

    def saved(self, from_target: bool = False) -> Saved:
        """Return the file as it is on disk. A target never read or written counts as absent."""
        with self._lock:
            if self.first_edit is not None and not from_target:
                return self._opened  # That edit was made on this, so saving it must still ask.
            self.first_edit = None
            version = version_of(self.target) if self._target_is_ours or from_target else ABSENT
            if version != ABSENT:
                self._file, self._target_is_ours = read_file(self.target, str(self.target)), True
            return Saved(self._file.text, version)

    def save(self, text: str, version: str, overwrite: bool) -> Saved:
        """Write the text. Raises ConflictError if the target is no longer at ``version``."""
        with self._lock:
            if not overwrite and version_of(self.target) not in (version, ABSENT):
                what = "already exists" if version == ABSENT else "has changed on disk"
                raise ConflictError(f"{self.target} {what}.")
            file = replace(self._file, text=text)
            with replacing(self.target) as temporary:
                temporary.write_bytes(file.to_bytes())
                written, overwritten = version_of(temporary), version_of(self.target)
                if overwrite:
                    with suppress(InputError):  # What is no text cannot be offered back.
                        self.unsaved.keep(uuid4(), read_text(self.target, ""), overwritten)
            self._file, self._target_is_ours, self.first_edit = file, True, None
            self.unsaved.discard(text)
            return Saved(text, written)


def _opened(board: str) -> tuple[Path, TextFile]:
    """Return the board's file and its text, which is empty if the file is yet to be made."""
    path = Path(os.path.expanduser(board))  # noqa: PTH111 (no raise)
    if path.suffix[1:].lower() in BOARD_FILES and not os.path.lexists(path):
        check_writable(path)
        return path, TextFile("")
    path, source = find_track(board, MURMEL7)
    file = read_file(path, source)
    _refuse_other_kinds(file.text, source)
    return path, file


def _is_bundled(path: Path) -> bool:
    tracks = bundled_tracks()
    return path.exists() and any(map(path.samefile, tracks.values()))


def _refuse_other_kinds(text: str, source: str) -> None:
    try:
        data = parse_yaml(text, source).root.data()
    except OtherFormatError:
        raise
    except InputError:
        return  # The page shows where the YAML is broken.
    if not isinstance(data, dict) or ("goals" in data and "lanes" not in data):
        raise InputError(Problem("this is not a board file", source=source))
    if fault := next(wrong_kind(data, MURMEL7), None):
        raise InputError(Problem(fault.message, source=source))


class _UnsavedText(BaseModel):
    """A ``text`` that was made from ``target`` when that was at ``base_version``."""

    board: str
    target: str
    text: str
    base_version: str


class UnsavedTexts:
    """Each is in a slot of its own. A page takes a new slot for each board that it turns to."""

    def __init__(self, board: str, target: Path) -> None:
        # Both names find a text: a bundled track's target can differ from run to run.
        self._board, self._target = board, target.name
        self._folder, self._lock = target.parent / _FOLDER, Lock()

    def keep(self, slot: UUID, text: str, version: str) -> None:
        kept = _UnsavedText(board=self._board, target=self._target, text=text, base_version=version)
        with self._lock:
            if _read(path := self._path(slot)) != kept:
                make_folder(self._folder)
                with replacing(path) as temporary:
                    temporary.write_text(kept.model_dump_json(indent=2), encoding="utf-8")

    def release(self, slot: UUID) -> None:
        with self._lock:
            self._delete(self._path(slot))

    def discard(self, text: str, spared_slot: UUID | None = None) -> None:
        with self._lock:
            for path, kept in self._all():
                if kept.text == text and path.stem != str(spared_slot):
                    self._delete(path)

    def on_offer(self, slot: UUID) -> list[dict[str, Any]]:
        """Return what the other slots hold, the newest first, and each text once."""
        with self._lock:
            found = [(p.stat().st_mtime, kept) for p, kept in self._all() if p != self._path(slot)]
        offers: dict[str, dict[str, Any]] = {}
        for time, kept in sorted(found, key=lambda each: -each[0]):
            # Edits that were meant for another file must not replace this one unasked.
            version = kept.base_version if kept.target == self._target else ABSENT
            offers.setdefault(kept.text, {"time": time, "text": kept.text, "version": version})
        return list(offers.values())

    def _all(self) -> Iterator[tuple[Path, _UnsavedText]]:
        for path in sorted(self._folder.glob("[!.]*.json")):
            kept = _read(path)
            if kept and {kept.board, kept.target} & {self._board, self._target}:
                yield path, kept

    def _path(self, slot: UUID) -> Path:
        return self._folder / f"{slot}.json"

    def _delete(self, path: Path) -> None:
        with suppress(OSError):
            path.unlink()
            self._folder.rmdir()  # if that was the last


def _read(path: Path) -> _UnsavedText | None:
    """Return None if the file is missing or damaged."""
    with suppress(InputError, ValidationError):
        return _UnsavedText.model_validate_json(read_text(path, str(path), most_megabytes=16))
    return None
