"""Checks for the counts, seeds and lists that functions and commands are given."""

import numbers
import secrets

from murmel_sim.common.problems import InputError, quote


def whole_number(name: str, value: object, least: int, most: int | None = None) -> int:
    if isinstance(value, numbers.Integral) and not isinstance(value, bool):
        result = int(value)
        if result >= least and (most is None or result <= most):
            return result
    span = f"of {least} or more" if most is None else f"from {least} to {most:,}"
    raise InputError(f"{name} must be a whole number {span}, not {quote(value)}")


def words(text: str | None) -> list[str]:
    return (text or "").replace(",", " ").split()


def seed_or_new(seed: int | None) -> int:
    """The seed given, or a fresh one that is short enough to type."""
    return secrets.randbelow(1_000_000) if seed is None else whole_number("seed", seed, 0)
