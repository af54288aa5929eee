"""Changed copies of frozen records, of which a game makes hundreds."""

from typing import Any, TypeVar

_Record = TypeVar("_Record")


def changed(record: _Record, **values: Any) -> _Record:
    """As `dataclasses.replace`, but several times as fast, since it skips ``__init__``.

    What the record has cached is copied too, so the caller renews whatever the change outdates.
    """
    copy = object.__new__(type(record))
    object.__setattr__(copy, "__dict__", record.__dict__ | values)
    return copy
