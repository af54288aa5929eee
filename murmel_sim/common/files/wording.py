"""Small pieces of English."""

from collections.abc import Iterable


def counted(count: int, noun: str) -> str:
    """
    >>> counted(1, "flight"), counted(2000, "flight")
    ('1 flight', '2,000 flights')
    """
    return f"{count:,} {noun}{'' if count == 1 else 's'}"


def listed(items: Iterable[str], last: str = "and") -> str:
    """
    >>> listed(["red"]), listed(["red", "blue", "gold"])
    ('red', 'red, blue and gold')
    """
    *first, final = items
    return f"{', '.join(first)} {last} {final}" if first else final


def sentence(text: str) -> str:
    """Add a capital and a full stop. Unlike `str.capitalize`, this leaves names alone."""
    return f"{text[0].upper()}{text[1:]}."


def shortened(text: str, letters: int) -> str:
    """Cut the text in the middle, as names that are alike tend to differ at the end."""
    if len(text) <= letters:
        return text
    return f"{text[: (letters - 1) // 2]}…{text[-(letters // 2) :]}"
