"""Arguments and options that only `murmel` has."""

from pathlib import Path
from typing import Annotated

from typer import Argument, Option

from murmel_sim.common.commands.options import output

BoardName = Annotated[
    str,
    Argument(
        metavar="[BOARD]",
        help="A board file, or a bundled track: murmel7, single-ramp, galton, serpentine.",
    ),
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
FlightOutput = Annotated[
    Path | None, output("The trajectory (.csv), a picture (.png, .svg, .pdf), or as for `watch`.")
]
StopsOutput = Annotated[Path | None, output("A plot (.png, .svg, .pdf), or a row a flight (.csv).")]
FolderOutput = Annotated[Path | None, output("The folder; by default a new murmel-demo.", "FOLDER")]
