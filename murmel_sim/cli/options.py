"""Arguments and options that only `murmel` has."""

from pathlib import Path
from typing import Annotated

from typer import Argument, Option

from murmel_sim.common.terminal.options import output


def _checked_size(size: str | None) -> str | None:
    """Of an unquoted `300 x 450`, the parser would only tell that it has an extra argument."""
    if size is not None:
        from murmel_sim.board.whole_game import read_size

        read_size(size)
    return size


BOARD_HELP = (
    "A board file, or a bundled track: murmel7, single-ramp, galton, serpentine, counter, "
    "cascade, test-piece."
)
BoardName = Annotated[str, Argument(metavar="[BOARD]", help=BOARD_HELP)]
WoodSize = Annotated[
    str | None,
    Option(
        "--size",
        metavar="WIDTHxLENGTH",
        help="Make a whole game and its goals for wood of this size in mm, such as 300x450.",
        callback=_checked_size,
    ),
]
Drawing = Annotated[
    Path | None, Option("--from", metavar="DRAWING", help="Make the board from an .svg or a .dxf.")
]
DrawingWidth = Annotated[
    str | None,
    Option("--width", metavar="MM", help="The width of all that is drawn, if it has no units."),
]
PhotoFile = Annotated[
    Path | None,
    Option("--photo", metavar="FILE", help="Make a blank board over this photo, of the --size."),
]
MaterialsFrom = Annotated[
    str | None,
    Option("--materials", metavar="FITTED", help="Give it this other board's materials."),
]
NewBoard = Annotated[
    Path | None, output("The new file; by default murmel-SIZE.yaml, DRAWING.yaml or TRACK.yaml.")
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
Why = Annotated[bool, Option("--why", help="Say what decided at each ramp that a marble met.")]
WhyRamp = Annotated[
    str | None,
    Option("--why", metavar="RAMP", help="Show what decides at this ramp instead."),
]
InGames = Annotated[
    int | None, Option("--games", metavar="N", help="Count the flights of N games among bots.")
]
Against = Annotated[
    str | None,
    Option("--against", metavar="OTHER", help="Compare with this board, which --set leaves alone."),
]
Flights = Annotated[int, Option("-n", "--flights", metavar="N", help="How many flights.")]
FlightsOrPours = Annotated[
    int,
    Option(
        "-n",
        "--flights",
        metavar="N",
        help="How many flights. For pours, the default is divided by --marbles.",
    ),
]
Marbles = Annotated[
    int, Option("--marbles", metavar="N", help="Pour N marbles, up to 500, onto one board.")
]
Every = Annotated[
    float, Option("--every", metavar="S", help="The seconds between the marbles of a pour.")
]
EVERY = 0.25  # as in physics, which is too slow to import for `--help`
FlightOutput = Annotated[
    Path | None, output("The trajectory (.csv), a picture (.png, .svg, .pdf), or as for `watch`.")
]
StopsOutput = Annotated[
    Path | None, output("A plot (.png, .svg, .pdf), or a row a marble or place (.csv).")
]
FolderOutput = Annotated[Path | None, output("The folder; by default a new murmel-demo.", "FOLDER")]
Measures = Annotated[
    list[str] | None,
    Option(
        "--measure",
        metavar="M",
        help="caught_first, carried_over:N, stops_at:P+Q, passes:P, holds:P, pushed_out, tapped, "
        "points, seconds, opened_likeliest, opened_likeliest:worst, opened_carried_over:N, "
        "game_turns, game_minutes, game_no_start, game_pushes, game_long_chains, game_arrivals:P, "
        "game_unfairness, game_seat_unfairness or game_stranded. Repeatable.",
    ),
]
Games = Annotated[int, Option("--games", metavar="N", help="How many games, for their measures.")]
Swept = Annotated[
    list[str] | None,
    Option("--vary", metavar="PATH=LOW:HIGH:STEPS", help="A value to sweep. Once or twice."),
]
Tuned = Annotated[
    list[str] | None,
    Option("--vary", metavar="PATH=LOW:HIGH", help="A further value that may change. Repeatable."),
]
Goals = Annotated[
    str | None,
    Argument(
        metavar="[GOALS]",
        help="A goals file, a sheet of stops counted on a real board, or murmel7 for its goals.",
    ),
]
Generations = Annotated[
    int, Option("--generations", metavar="N", help="The longest search; 0 only judges the board.")
]
Errors = Annotated[
    list[str] | None,
    Option("--error", metavar="PATH=AMOUNT", help="Change or add a build error. Repeatable."),
]
Materials = Annotated[
    bool,
    Option(
        "--materials/--no-materials",
        help="Also try bounce, friction, roughness, play and sanded edges.",
    ),
]
Boards = Annotated[int, Option("--boards", metavar="N", help="How many builds to judge.")]
StudyOutput = Annotated[Path | None, output("A plot (.png, .svg, .pdf), or a table (.csv).")]
TunedOutput = Annotated[Path | None, output("The tuned board; by default BOARD-tuned.yaml.")]
TuningPlot = Annotated[
    Path | None,
    Option("--plot", metavar="FILE", help="Plot goals and their conflicts (.png, .svg, .pdf)."),
]
InPlace = Annotated[bool, Option("--force", help="Allow -o to be the board itself.")]
Kit = Annotated[
    str | None,
    Option("--kit", metavar="cnc|laser|print", help="Write every part of a working game."),
]
Paper = Annotated[
    str | None,
    Option("--paper", metavar="a4|letter", help="Tile the template, or a kit's artwork."),
]
HopFlights = Annotated[
    int,
    Option("-n", "--flights", metavar="N", help="How many journeys to search for hops; 0 skips."),
]
WorkshopOutput = Annotated[
    Path | None,
    output("A template (.svg, .pdf), a .dxf or an .stl, by default a new .pdf; or a kit's folder."),
]
