"""Faults in what a user gave us, told with their place and cause."""

import unicodedata
from collections.abc import Iterable
from dataclasses import dataclass

KeyPath = tuple[str | int, ...]

_LONGEST_QUOTE = 60
_MOST_CHOICES_LISTED = 32
_LONG_WORD = 8  # letters


@dataclass(frozen=True)
class Problem:
    """One error or warning. As text: ``board.yaml:14:31: rules.dice: unknown face``."""

    message: str
    path: str = ""
    source: str = ""
    line: int | None = None
    column: int | None = None

    def __str__(self) -> str:
        place = self.source if self.line is None else f"{self.source}:{self.line}:{self.column}"
        return printable(": ".join(part for part in (place, self.path, self.message) if part))


class InputError(ValueError):
    """A file or an argument cannot be used. ``problems`` holds every fault that was found."""

    def __init__(self, *problems: Problem | str) -> None:
        super().__init__(*problems)
        self.problems = tuple(Problem(p) if isinstance(p, str) else p for p in problems)

    def __str__(self) -> str:
        return "\n".join(map(str, self.problems))


class WrongTypeError(InputError, TypeError):
    """A function was given the wrong kind of object. Either base class catches it."""


def is_control(character: str) -> bool:
    """Whether a terminal would obey the character, or XML refuse it."""
    return unicodedata.category(character) in ("Cc", "Cs", "Zl", "Zp") or (
        character in "\ufffe\uffff"
    )


def printable(text: str) -> str:
    return "".join(ascii(c)[1:-1] if is_control(c) else c for c in text)


def quote(value: object) -> str:
    text = str(value)
    return f"'{text}'" if len(text) <= _LONGEST_QUOTE else f"'{text[:_LONGEST_QUOTE]}…'"


def too_new(version: int | str, newest: int) -> str:
    return f"format {version} is newer than this program's {newest}; upgrade murmel-sim"


def nearest(word: str, choices: Iterable[str]) -> str | None:
    """The one choice that the word is a slip of: a letter off, or two in a long word.

    >>> nearest("dpeth", ["depth", "width"]), nearest("depth", ["name", "width"])
    ('depth', None)
    """
    from rapidfuzz.distance import OSA  # Only a run that fails needs it.

    slips = {choice: OSA.distance(word.casefold()[:200], choice.casefold()) for choice in choices}
    fewest = min([*slips.values(), 2 if len(word) >= _LONG_WORD else 1])
    likely = [choice for choice, count in slips.items() if count == fewest]
    return likely[0] if len(likely) == 1 else None


def unknown(kind: str, word: str, choices: Iterable[str]) -> str:
    """The message for a word that is not among the choices.

    >>> unknown("colour", "bleu", ["red", "blue"])
    "unknown colour 'bleu'; did you mean 'blue'?"
    """
    known = list(choices)
    message = f"unknown {kind} {quote(word)}"
    if match := nearest(word, known):
        return f"{message}; did you mean {quote(match)}?"
    if not known:
        return message
    more = ", …" if len(known) > _MOST_CHOICES_LISTED else ""
    return f"{message}; choose from {', '.join(known[:_MOST_CHOICES_LISTED])}{more}"


def first_line(error: InputError) -> str:
    problem = error.problems[0]
    return f"{problem.path}: {problem.message}" if problem.path else problem.message
