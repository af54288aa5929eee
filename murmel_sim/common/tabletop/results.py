"""Write a result to a file, whose ending picks the format."""

import os
from collections.abc import Callable, Mapping, Sequence
from pathlib import Path
from typing import Any

from murmel_sim.common.drawing.showing import Plottable, ShownAsReport, ShownInPlayer
from murmel_sim.common.files.arguments import Progress, expect, path_of
from murmel_sim.common.files.columns import Tabular
from murmel_sim.common.files.outputs import ANIMATIONS, PICTURES, check_output
from murmel_sim.common.files.problems import InputError
from murmel_sim.common.files.safe_write import replacing
from murmel_sim.common.tabletop.record import Record, steps_in_turns
from murmel_sim.common.tabletop.saves import save_bytes

# For each kind of result, the formats that only it has, by their endings.
Writers = Mapping[type, Mapping[str, Callable[[Any, Path], object]]]


def formats_of(kind: type, writers: Writers) -> Sequence[str]:
    return (
        *["json"] * issubclass(kind, Record),
        *ANIMATIONS * issubclass(kind, ShownInPlayer),
        *["html"] * issubclass(kind, ShownAsReport),
        *PICTURES * issubclass(kind, Plottable),
        *["csv"] * issubclass(kind, Tabular),
        *writers[kind],
    )


def save_result(
    result: Any,
    path: str | os.PathLike[str],
    writers: Writers,
    turns: tuple[int, int] | None = None,
    progress: Progress | None = None,
) -> None:
    """Write the result in the path's format, importing slow matplotlib only if that needs it."""
    expect(result, tuple(writers), "a board or a result of this package")
    ending = check_output(formats_of(type(result), writers), path := path_of(path))
    if turns is not None and not (isinstance(result, Record) and ending in ANIMATIONS):
        raise InputError("turns can be chosen only for a game's page or film")
    with replacing(path) as temporary:
        if write := writers[type(result)].get(ending):
            write(result, temporary)
        elif ending == "csv":
            result._write_csv(temporary)
        elif ending == "json":
            temporary.write_bytes(save_bytes(result))
        elif ending in PICTURES:
            from murmel_sim.common.drawing.figures import off_screen, write_picture

            with off_screen():
                write_picture(result.plot(), temporary, ending)
        elif isinstance(result, ShownAsReport):
            temporary.write_text(result._page(), encoding="utf-8")
        else:
            from murmel_sim.common.drawing.film import write_scene

            scene = result._scene(steps_in_turns(result, turns)) if turns else result._scene()
            write_scene(scene, temporary, ending, progress)
