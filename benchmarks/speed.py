"""Speed and memory, beside the first release and two peers: python -m benchmarks.speed [ROW ...]

It prints a Markdown table, and then the targets. Exits with status 1 if one is missed.
`make .release/installed` installs the release.
"""

import argparse
import sys
import tempfile
from contextlib import closing
from pathlib import Path

import yaml

from benchmarks.lattice import lattice
from benchmarks.measuring import report
from benchmarks.turns import Row, Worker, take_turns

CHECKOUT = Path(__file__).parent.parent
TURNS = 5


def rows_for(ours, release, board, large_board):
    """Each row by its name. ``board`` is the release's file of murmel7."""
    parts = yaml.safe_load(board.read_text(encoding="utf-8"))
    ramps, compartments = list(parts["ramps"]), list(parts["milky_way"])

    def both(workload, **arguments):
        return (side.doing(workload, **arguments) for side in (ours, release))

    def flights(title, count, **options):
        return Row(title, "", *both("flights", board=board, count=count, **options), least_ratio=3)

    def on_cores(workload, count):
        two, one = (ours.doing(workload, board=board, count=count, cores=n) for n in (2, 1))
        return two, one, "one core"

    lone = ours.doing("flights", board=board, count=2000)
    far_away = [*ramps[16:], *compartments, *compartments]
    return {
        "lone": flights("Flights a second of a lone marble", 4000),
        "first-row": flights("The same with the first row full", 800, resting=ramps[:5]),
        "full": flights("The same with the first 20 ramps full", 200, resting=ramps[:20]),
        "journeys": flights("Journeys a second", 400, journey=True),
        "balance": Row(
            "Games a second of `balance`", "", *both("games", board=board, count=40), least_ratio=3
        ),
        "flight-cores": Row(
            "Flights a second on two cores", "", *on_cores("flights", 20_000), least_ratio=1.8
        ),
        "game-cores": Row(
            "Games a second on two cores", "", *on_cores("games", 500), least_ratio=1.7
        ),
        "bystanders": Row(
            "Flights a second among 20 marbles that are seldom met",
            "",
            ours.doing("flights", board=board, count=2000, resting=far_away),
            lone,
            "a lone marble",
            least_ratio=0.5,
        ),
        "plain-loop": Row(
            "Flights a second, beside a Python loop over `Space.step` with our physics",
            "",
            lone,
            ours.doing("benchmarks.peers:plain_flights", board=board, count=8),
            "the plain loop",
            least_ratio=75,
        ),
        "mujoco": Row(
            "Simulated seconds a second in steps of 0.5 ms, with our shortcuts off",
            "",
            ours.doing("benchmarks.peers:our_short_steps", board=board, count=200),
            ours.doing("benchmarks.peers:mujoco_steps", board=board, count=4),
            "MuJoCo's stepping alone",
            least_ratio=25,
        ),
        "pour": Row(
            "The cost of a simulated second in a pour of 500 down `galton`",
            "ms",
            *(ours.doing("pour", board="galton", marbles=n) for n in (500, 50)),
            "a pour of 50",
            is_slow=True,
            most_ratio=15,
        ),
        "loading": Row(
            "Loading and checking a board of 217 ramps",
            "s",
            *both("checking", board=large_board),
            least_ratio=3,
        ),
        "help": Row("`murmel --help`", "s", *both("help_text"), most=0.5),
        "picture": Row(
            "From a finished install to the demo's first picture",
            "s",
            *both("first_picture", board=board),
            is_slow=True,
            most=10,
        ),
        "compile": Row(
            "Compiling, once", "s", *both("compiling", board=board), is_slow=True, most=20
        ),
        "memory": Row(
            "Peak memory of `murmel stops` for a million flights, plot included",
            "MB",
            ours.doing("memory", board=board, count=1_000_000),
            is_slow=True,
            most=500,
        ),
    }


def print_table(rows, turns):
    """Returns each row's verdict. A row that fails does not keep the others from running."""
    print("| Row | Work | Measured | Against | Ratio |\n|---|---|---|---|---|", flush=True)
    verdicts = {}
    for name, row in rows.items():
        try:
            result = take_turns(row, turns or (1 if row.is_slow else TURNS))
        except ChildProcessError as error:
            print(error, file=sys.stderr)
            verdicts[name] = ("failed", "", False)
        else:
            print(f"| `{name}` | {' | '.join(result.cells)} |", flush=True)
            verdicts[name] = result.verdict
    return verdicts


def main():
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("rows", nargs="*", metavar="ROW", help="by default all")
    parser.add_argument("--turns", type=int, help=f"by default {TURNS}, and 1 for slow rows")
    parser.add_argument("--release", type=Path, default=CHECKOUT / ".release", metavar="FOLDER")
    options = parser.parse_args()
    installed = options.release.resolve()
    if not (installed / "installed").exists():
        parser.error(f"the release is not in {installed}; run: make .release/installed")
    if options.turns is not None and options.turns < 1:
        parser.error("--turns must be 1 or more")

    with (
        tempfile.TemporaryDirectory() as folder,
        closing(Worker(sys.executable, folder, CHECKOUT)) as ours,
        closing(Worker(installed / "env/bin/python", folder)) as release,
    ):
        board, large_board = installed / "source/tracks/murmel7.yaml", Path(folder, "large.yaml")
        large_board.write_text(lattice(board.read_text(encoding="utf-8")), encoding="utf-8")
        rows = rows_for(ours, release, board, large_board)
        if unknown := [name for name in options.rows if name not in rows]:
            parser.error(f"no row is called {unknown[0]}; the rows are {', '.join(rows)}")
        verdicts = print_table({name: rows[name] for name in options.rows or rows}, options.turns)
    print()
    results = [report(name, *verdict) for name, verdict in verdicts.items()]
    return 0 if all(results) else 1


if __name__ == "__main__":
    sys.exit(main())
