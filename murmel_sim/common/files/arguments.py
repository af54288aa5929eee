"""Checks for the counts, seeds, paths and lists that functions and commands are given."""

import numbers
import os
import secrets
from collections.abc import Callable
from pathlib import Path

from murmel_sim.common.files.problems import InputError, WrongTypeError, quote

Progress = Callable[[int, int], object]  # It hears of the work done, and the work in all.


def whole_number(name: str, value: object, least: int, most: int | None = None) -> int:
    if isinstance(value, numbers.Integral) and not isinstance(value, bool):
        result = int(value)
        if result >= least and (most is None or result <= most):
            return result
    span = f"of {least} or more" if most is None else f"from {least} to {most:,}"
    raise InputError(f"{name} must be a whole number {span}, not {quote(value)}")


def job_count(jobs: int | None) -> int | None:
    """None stands for every core, and so does a given -1."""
    return None if jobs in (None, -1) else whole_number("jobs", jobs, 1, 1024)


def expect(value: object, kind: type | tuple[type, ...], wanted: str) -> None:
    """Refuse an argument of another type. ``wanted`` says in words what it should be."""
    if not isinstance(value, kind):
        raise WrongTypeError(f"expected {wanted}, not the {type(value).__name__} {quote(value)}")


def path_of(value: str | os.PathLike[str]) -> Path:
    expect(value, (str, os.PathLike), "a file's path")
    if "\0" in (text := os.fsdecode(value)):
        raise InputError(f"{quote(text)} is no file's path: it holds a NUL character")
    return Path(text)


def words(text: str | None) -> list[str]:
    return (text or "").replace(",", " ").split()


def seed_or_new(seed: int | None) -> int:
    """The seed given, or a fresh one that is short enough to type."""
    return secrets.randbelow(1_000_000) if seed is None else whole_number("seed", seed, 0)
