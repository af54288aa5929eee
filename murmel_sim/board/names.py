"""How the names of parts are compared and matched."""

import unicodedata
from collections.abc import Iterable
from fnmatch import fnmatchcase

from murmel_sim.common.files.problems import InputError, unknown


def name_key(name: str) -> str:
    """The form in which names are compared."""
    return unicodedata.normalize("NFC", name.strip()).casefold()


def spellings(names: Iterable[str]) -> dict[str, str]:
    return {name_key(name): name for name in names}


def matching(patterns: Iterable[str], names: Iterable[str], kind: str) -> list[str]:
    """The names that any of these spell or match. Raises InputError for one that finds none."""
    known, found, strangers = spellings(names), [], []
    for pattern in map(str, patterns):
        key = name_key(pattern)
        keys = [key] if key in known else [name for name in known if fnmatchcase(name, key)]
        found += [known[name] for name in keys]
        strangers += [] if keys else [unknown(kind, pattern, known.values())]
    if strangers:
        raise InputError(*strangers)
    return list(dict.fromkeys(found))
