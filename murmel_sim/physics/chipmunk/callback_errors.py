"""Exceptions in a user's callbacks. pymunk calls those from C, which would only print them."""

import threading
import traceback
from collections.abc import Iterator
from contextlib import contextmanager
from types import TracebackType

from pymunk import _callbacks
from pymunk._chipmunk_cffi import ffi

_thread = threading.local()


@contextmanager
def raising_callback_errors() -> Iterator[None]:
    """Raise the first one after the block, when pymunk has finished and the Space is whole."""
    outer, errors = getattr(_thread, "errors", None), list[BaseException]()
    _thread.errors = errors
    try:
        yield
    finally:
        _thread.errors = outer
        if errors:
            raise errors[0]


def _on_error(kind: type[BaseException], error: BaseException, where: TracebackType) -> None:
    if (errors := getattr(_thread, "errors", None)) is None:  # in a Space that is none of ours
        traceback.print_exception(kind, error, where)
    else:
        errors.append(error.with_traceback(where))


for _name, _function in vars(_callbacks).items():
    if _name.startswith("ext_"):
        ffi.def_extern(_name, onerror=_on_error)(_function)
