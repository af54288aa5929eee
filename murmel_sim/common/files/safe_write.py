"""Write a file or a folder so that it is either whole or untouched."""

import os
import secrets
import shutil
from collections.abc import Iterator
from contextlib import contextmanager, suppress
from itertools import count
from pathlib import Path

from murmel_sim.common.files.problems import InputError, Problem

_unfinished: dict[object, list[Path]] = {}


def check_writable(path: Path) -> None:
    """Refuse a path that cannot take a file, before any long work is done for it."""
    with _explained(path):
        if path.is_dir():
            reason = "it is a folder"
        elif path.exists() and not path.is_file():
            reason = "it is not a regular file"
        elif not path.parent.is_dir():
            reason = f"the folder {path.parent} does not exist"
        elif path.exists() and _is_read_only(path):
            reason = "it is read-only"
        else:
            # Only trying tells: on Windows, os.access passes any folder.
            _probe(path.resolve().parent)
            return
    raise _refusal(path, reason)


def check_new_folder(path: Path) -> None:
    """Refuse a path that cannot become a folder of ours, before any long work is done for it."""
    with _explained(path):
        _refuse_taken(path)
        _probe(_nearest_existing(path))


def refuse_overwriting(source: Path, output: Path, what: str = "the board") -> None:
    check_writable(output)
    if output.exists() and output.samefile(source):
        raise InputError(Problem(f"this is {what} itself; choose another name", source=str(output)))


@contextmanager
def replacing(path: Path) -> Iterator[Path]:
    """Yield a temporary path, which replaces ``path`` once the block has succeeded."""
    check_writable(path)
    target = path.resolve()
    temporary = _temporary_in(target.parent, path.suffix)
    with _explained(path), _deleted_on_failure([temporary]):
        yield temporary
        if target.exists():
            shutil.copymode(target, temporary)
        temporary.replace(target)


@contextmanager
def new_folder(path: Path) -> Iterator[Path]:
    """Yield a temporary folder, whose files go to ``path`` once the block has succeeded."""
    check_new_folder(path)
    target, home = path.resolve(), _nearest_existing(path)
    temporary = _temporary_in(home)
    with _explained(path), _deleted_on_failure(made := [temporary]):
        temporary.mkdir()
        yield temporary
        _refuse_taken(path, temporary)
        if home == target:  # It is filled and not replaced, as a shell may stand in it.
            for file in list(temporary.iterdir()):
                made.append(target / file.name)
                file.rename(target / file.name)
            temporary.rmdir()
        else:
            target.parent.mkdir(parents=True, exist_ok=True)
            temporary.rename(target)


@contextmanager
def standing_in(path: Path, text: str) -> Iterator[None]:
    """Write a file for the block to replace. If the block fails or is interrupted, it goes."""
    with replacing(path) as temporary:
        temporary.write_text(text, encoding="utf-8")
    with _deleted_on_failure([path]):
        yield


def discard_unfinished() -> None:
    """Delete what is half written, for a process that is about to end without unwinding."""
    for paths in list(_unfinished.values()):
        _delete(paths)


def make_folder(path: Path) -> None:
    with _explained(path):
        path.mkdir(parents=True, exist_ok=True)


def unused_path(path: Path) -> Path:
    """The path itself, or the first of name-2, name-3, … that does not exist."""
    numbered = (path.with_stem(f"{path.stem}-{n}") if n > 1 else path for n in count(1))
    return next(candidate for candidate in numbered if not os.path.lexists(candidate))


def _is_read_only(path: Path) -> bool:
    """Whether the file is marked read-only, even if root could write it."""
    return not (path.stat().st_mode & 0o222 and os.access(path, os.W_OK))


def _refuse_taken(folder: Path, ours: Path | None = None) -> None:
    if os.path.lexists(folder) and (
        not folder.is_dir() or set(folder.resolve().iterdir()) - {ours}
    ):
        raise _refusal(folder, "it is no empty folder; name a new one")


def _nearest_existing(path: Path) -> Path:
    return next(filter(Path.exists, (path.resolve(), *path.resolve().parents)))


def _probe(folder: Path) -> None:
    with _deleted_on_failure([probe := _temporary_in(folder)]):
        probe.touch()
        probe.unlink()


def _temporary_in(folder: Path, suffix: str = "") -> Path:
    return folder / f".{secrets.token_hex(6)}{suffix}"


@contextmanager
def _deleted_on_failure(paths: list[Path]) -> Iterator[None]:
    """A path must be in the list before it is made, as Ctrl-C can come between any two lines."""
    key = object()
    try:
        _unfinished[key] = paths
        yield
    except BaseException:
        _delete(paths)
        raise
    finally:
        _unfinished.pop(key, None)


def _delete(paths: list[Path]) -> None:
    for path in paths:
        with suppress(OSError):
            shutil.rmtree(path) if path.is_dir() else path.unlink()


@contextmanager
def _explained(path: Path) -> Iterator[None]:
    try:
        yield
    except OSError as error:
        raise _refusal(path, error.strerror or str(error)) from None


def _refusal(path: Path, reason: str) -> InputError:
    return InputError(Problem(f"cannot be written: {reason}", source=str(path)))
