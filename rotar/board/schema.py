"""What a Rotar board file may hold. The defaults are the bundled reconstruction."""

from typing import Annotated

from murmel_sim.common.files.fields import FileModel, Name, Switch, choice, number
from murmel_sim.common.files.tracks import GameName

FORMAT = 1
ROTAR = GameName("rotar", {"rotar": "rotar", "murmel7": "murmel"}, FORMAT, tracks=("rotar",))
FACES = range(1, 7)
SHORTCUT_ROLL = 3  # R8

_MOST_FIELDS = 30

Steps = Annotated[int, number(0, 1000, whole=True)]


class Brown(FileModel):
    """One sector of the main circle. Places are steps from E."""

    fields: Annotated[int, number(4, _MOST_FIELDS, whole=True)] = 10
    c: Steps = 2
    d: Steps = 6


class Blue(FileModel):
    """One barrier circle. Places are steps from C. No roll goes right round it."""

    fields: Annotated[int, number(max(FACES) + 1, _MOST_FIELDS, whole=True)] = 12
    d: Steps = 6
    clover: Steps = 3
    horseshoe: Steps = 9


class Rules(FileModel):
    must_capture: Switch = False
    stack_extra_rolls: Switch = False
    reroll_unplayable_six: Switch = False


class BoardFile(FileModel):
    game: Annotated[str, choice("game", "rotar")] = "rotar"
    format: Annotated[int, number(1, FORMAT, whole=True)] = FORMAT
    name: Name = "Board"
    sectors: Annotated[int, number(2, 8, whole=True)] = 4
    pieces: Annotated[int, number(1, 8, whole=True)] = 4
    goal_fields: Annotated[int, number(1, 8, whole=True)] = 4
    brown: Brown = Brown()
    blue: Blue = Blue()
    rules: Rules = Rules()
