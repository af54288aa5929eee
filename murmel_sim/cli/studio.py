"""`studio`. Its work is imported only when it runs, as `--help` reads the options here."""

import time
from dataclasses import dataclass
from importlib.util import find_spec
from pathlib import Path
from typing import TYPE_CHECKING, Annotated

from typer import Option

from murmel_sim.common.files.arguments import job_count, seed_or_new, whole_number
from murmel_sim.common.files.problems import InputError
from murmel_sim.common.terminal.console import farewell, open_in_browser, remark, say
from murmel_sim.common.terminal.options import output

if TYPE_CHECKING:
    from murmel_sim.studio.workspace import Workspace

_SAVE_HELP = "The save (.json) of {} games; one that exists is resumed. By default a new file here."

Output = Annotated[
    Path | None, output("Where Save writes; by default BOARD, or a new file for a bundled track.")
]
MurmelSave = Annotated[
    Path | None, Option("--murmel-save", metavar="SAVE", help=_SAVE_HELP.format("Murmel7"))
]
RotarSave = Annotated[
    Path | None, Option("--rotar-save", metavar="SAVE", help=_SAVE_HELP.format("Rotar"))
]
RotarBoard = Annotated[
    str, Option("--rotar-board", metavar="BOARD", help="The board of new Rotar games.")
]
Port = Annotated[int, Option("--port", metavar="N", help="The port; 0 is any free one.")]
NoBrowser = Annotated[bool, Option("--no-browser", help="Only print the address.")]


@dataclass(frozen=True)
class Opening:
    """The options that say what the studio works on."""

    board: str = "murmel7"
    settings: list[str] | None = None
    seed: int | None = None
    jobs: int | None = None
    output: Path | None = None
    murmel_save: Path | None = None
    rotar_save: Path | None = None
    rotar_board: str = "rotar"


def run_studio(opening: Opening, port: int, no_browser: bool) -> None:
    if not all(map(find_spec, ("fastapi", "uvicorn"))):
        raise InputError("the studio needs its extra; in the clone, run: pip install '.[studio]'")
    from murmel_sim.studio.server import serving

    workspace = open_workspace(opening)
    with serving(workspace, whole_number("the port", port, 0, 65535)) as address:
        for line in workspace.notices():
            remark(line)
        with farewell("The studio has stopped. Unsaved edits are offered at its next start."):
            say(address)
            if no_browser or not open_in_browser(address):
                remark("Open that address in a browser on this computer.")
            remark("Ctrl-C ends the studio.")
            while True:
                time.sleep(0.2)  # Python hears of a signal that another thread got only on waking.


def open_workspace(opening: Opening) -> "Workspace":
    from murmel_sim.board.board import board_file
    from murmel_sim.cli.games import PLAY
    from murmel_sim.studio.storage import Storage
    from murmel_sim.studio.workspace import Workspace

    storage = Storage(opening.board, opening.output)
    if opening.settings:
        board = PLAY.boards.for_work(opening.board, opening.settings)
        storage.first_edit = board_file(board).text
    return Workspace(
        storage,
        PLAY,
        saves={"murmel7": opening.murmel_save, "rotar": opening.rotar_save},
        rotar_board=opening.rotar_board,
        seed=seed_or_new(opening.seed),
        jobs=job_count(opening.jobs),
    )
