"""Notice that another program has written a file."""

import hashlib
from pathlib import Path

from murmel_sim.common.files.problems import InputError, Problem

ABSENT = "absent"


class ConflictError(Exception):
    """Going on would replace something, so the person is asked first."""


def version_of(path: Path) -> str:
    try:
        with path.open("rb") as file:
            return hashlib.file_digest(file, "sha256").hexdigest()
    except FileNotFoundError:
        return ABSENT
    except OSError as error:
        raise InputError(Problem(f"cannot be read: {error.strerror}", source=str(path))) from None
