"""How functions and records of the compiled loop are declared."""

from collections.abc import Callable
from functools import cache
from typing import Any, TypeVar, get_type_hints

import numpy as np
from numpy import rec

from murmel_sim.physics.jit.linking import register_kernel

_Function = TypeVar("_Function", bound=Callable[..., Any])

# The loop allocates nothing, so it needs no reference counts; they would cost more than the
# arithmetic, and make threads that share an array wait for each other.
JIT_OPTIONS = {"_nrt": False, "error_model": "numpy"}


def kernel(function: _Function) -> _Function:
    """Compiled when the flight loop calls it; still plain Python when Python does."""
    register_kernel(function, is_inlined=False)
    return function


def hot_kernel(function: _Function) -> _Function:
    """A kernel that runs on every step, and so is inlined."""
    register_kernel(function, is_inlined=True)
    return function


def records(record: type, count: int) -> Any:
    """A zeroed array whose fields are the class's annotations."""
    # Not np.recarray: unless numpy.rec is imported, cloudpickle copies the class and breaks it.
    return plain_records(record, count).view(rec.recarray)


def plain_records(record: type, count: int, **values: object) -> Any:
    """As `records`, but its columns are no attributes, which makes it several times as quick."""
    array = np.zeros(count, dtype_of(record))
    for name, value in values.items():
        array[name] = value
    return array


@cache
def dtype_of(record: type) -> np.dtype[Any]:
    """A field that is an array is annotated with its type and shape."""
    hints = get_type_hints(record, include_extras=True).items()
    fields = [(name, getattr(kind, "__metadata__", [kind])[0]) for name, kind in hints]
    return np.dtype((np.record, np.dtype(fields, align=True)))
