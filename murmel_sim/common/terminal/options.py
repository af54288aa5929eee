"""Arguments and options that the commands share."""

from dataclasses import dataclass
from pathlib import Path
from typing import Annotated

from typer import Argument, Option

Settings = Annotated[
    list[str] | None,
    Option(
        "--set", metavar="PATH=VALUE", help="Change a value, named by its dotted path. Repeatable."
    ),
]
Seed = Annotated[
    int | None,
    Option("--seed", metavar="N", help="Repeats a run. Without it, one is drawn and printed."),
]
Jobs = Annotated[
    int | None, Option("--jobs", metavar="N", help="How many cores to use; all by default.")
]
Games = Annotated[int, Option("-n", "--games", metavar="N", help="How many games.")]
SkillGames = Annotated[
    int | None,
    Option(
        "--skill-games",
        metavar="N",
        help="Further games of planner against random; by default a fifth as many, up to 200.",
    ),
]
Players = Annotated[int | None, Option("--players", metavar="N", help="How many seats, 2 to 4.")]
SeatedBots = Annotated[
    str | None,
    Option(
        "--bots",
        metavar="A,B",
        help="Who takes the last seats: random, greedy, planner or human. People take the rest.",
    ),
]
RepeatedBots = Annotated[
    str | None,
    Option(
        "--bots",
        metavar="A,B",
        help="random, greedy (the default) or planner. They repeat to fill the seats.",
    ),
]
Colors = Annotated[
    str | None,
    Option(
        "--colors",
        "--colours",
        metavar="A,B",
        help="Each seat's colour: red, blue, yellow or green.",
    ),
]
Resume = Annotated[Path | None, Option("--resume", metavar="SAVE", help="Go on with a saved game.")]
SavedGame = Annotated[Path, Argument(metavar="SAVE", help="A game that `play` saved.")]
Turns = Annotated[str | None, Option("--turns", metavar="A-B", help="Show only these turns.")]
AsJson = Annotated[bool, Option("--json", help="Print one JSON object.")]
Force = Annotated[bool, Option("--force", help="Replace the file if it exists.")]


def output(text: str, metavar: str = "FILE") -> object:
    return Option("-o", "--output", metavar=metavar, help=text)


BoardOutput = Annotated[Path | None, output("The copy; by default TRACK.yaml.")]
PictureOutput = Annotated[Path | None, output("A .png, .svg or .pdf; by default a new .png.")]
FilmOutput = Annotated[Path | None, output("The player page (.html), or a film (.gif, .mp4).")]
SaveOutput = Annotated[Path | None, output("The save (.json); by default a new file here.")]
ReportOutput = Annotated[
    Path | None,
    output("The report (.html), its charts (.png, .svg, .pdf), or a row a game (.csv)."),
]


@dataclass(frozen=True)
class Seating:
    """The options that say who plays what."""

    board: str
    settings: list[str] | None
    players: int | None
    bots: str | None
    colors: str | None
    seed: int | None
