"""The libraries that only `pip install '.[workshop]'` brings."""

from collections.abc import Iterator
from contextlib import contextmanager

from murmel_sim.common.files.problems import InputError, Problem

_EXTRA = (
    "cssselect2",
    "ezdxf",
    "lxml",
    "manifold3d",
    "networkx",
    "svgelements",
    "tinycss2",
    "trimesh",
)


@contextmanager
def needing_the_extra(source: str = "") -> Iterator[None]:
    """Turn the failed import of one of them into advice."""
    try:
        yield
    except ModuleNotFoundError as error:
        if (library := (error.name or "").partition(".")[0]) not in _EXTRA:
            raise
        hint = "in murmel-sim's folder, run: pip install '.[workshop]'"
        raise InputError(Problem(f"needs {library}; {hint}", source=source)) from None
