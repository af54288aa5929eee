"""Arguments and options that the commands share."""

from pathlib import Path
from typing import Annotated

from typer import Argument, Option

BoardName = Annotated[
    str,
    Argument(
        metavar="[BOARD]",
        help="A board file, or a bundled track: murmel7, single-ramp, galton, serpentine.",
    ),
]
Settings = Annotated[
    list[str] | None,
    Option("--set", metavar="PATH=VALUE", help="Change a value, as in tilt=3.5. Repeatable."),
]
Seed = Annotated[
    int | None,
    Option("--seed", metavar="N", help="Repeats a run. Without it, one is drawn and printed."),
]
Start = Annotated[
    str | None,
    Option("--start", metavar="PLACE", help="Where to launch; by default Earth's starts in turn."),
]
Resting = Annotated[
    list[str] | None,
    Option("--resting", metavar="PLACE|X,Y", help="Put another marble on the board. Repeatable."),
]
Journey = Annotated[bool, Option("--journey", help="Reopen each ramp until the Milky Way.")]
FlightNumber = Annotated[
    int, Option("--flight", metavar="K", help="Flight K, from 0, of `stops` with the same seed.")
]
Duration = Annotated[
    float | None, Option("--duration", metavar="S", help="Cut the flight short after S seconds.")
]
Flights = Annotated[int, Option("-n", "--flights", metavar="N", help="How many flights.")]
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
SavedGame = Annotated[Path, Argument(metavar="SAVE", help="A game that `murmel play` saved.")]
Turns = Annotated[str | None, Option("--turns", metavar="A-B", help="Show only these turns.")]
AsJson = Annotated[bool, Option("--json", help="Print one JSON object.")]
Force = Annotated[bool, Option("--force", help="Replace the file if it exists.")]


def _output(text: str, metavar: str = "FILE") -> object:
    return Option("-o", "--output", metavar=metavar, help=text)


BoardOutput = Annotated[Path | None, _output("The copy; by default TRACK.yaml.")]
PictureOutput = Annotated[Path | None, _output("A .png, .svg or .pdf; by default a new .png.")]
FlightOutput = Annotated[
    Path | None, _output("The trajectory (.csv), a picture (.png, .svg, .pdf), or as for `watch`.")
]
FilmOutput = Annotated[Path | None, _output("The player page (.html), or a film (.gif, .mp4).")]
StopsOutput = Annotated[
    Path | None, _output("A plot (.png, .svg, .pdf), or a row a flight (.csv).")
]
SaveOutput = Annotated[Path | None, _output("The save (.json); by default a new murmel-game.json.")]
ReportOutput = Annotated[
    Path | None,
    _output("The report (.html), its charts (.png, .svg, .pdf), or a row a game (.csv)."),
]
FolderOutput = Annotated[
    Path | None, _output("The folder; by default a new murmel-demo.", "FOLDER")
]
