"""Speed and memory, beside peers and the size of the work: python -m benchmarks.speed [ROW ...]

It prints a Markdown table, and then the targets. Exits with status 1 if one is missed.
With `--against COMMIT`, each row is compared with the same work at that commit instead.
"""

import argparse
import subprocess
import sys
import tempfile
from contextlib import ExitStack, closing
from dataclasses import replace
from functools import partial
from pathlib import Path

import yaml

from benchmarks.measuring import report
from benchmarks.turns import Row, Worker, take_turns
from murmel_sim.board.whole_game import whole_game

CHECKOUT = Path(__file__).parent.parent
TURNS = 5


def rows_for(worker, board, folder):
    """Each row by its name."""
    parts = yaml.safe_load(board.read_text(encoding="utf-8"))
    ramps, compartments = list(parts["ramps"]), list(parts["milky_way"])
    work = partial(worker.doing, board=board)
    lone = work("flights", count=2000)

    def beside_lone(title, count, least_ratio=None, **options):
        ours = work("flights", count=count, **options)
        return Row(title, "", ours, lone, "a lone marble", least_ratio=least_ratio)

    def on_cores(title, workload, count, least_ratio):
        two, one = (work(workload, count=count, cores=n) for n in (2, 1))
        return Row(title, "", two, one, "one core", least_ratio=least_ratio)

    def loading(width, length):
        path = Path(folder, f"{width}x{length}.yaml")
        path.write_text(whole_game(width, length).board, encoding="utf-8")
        return worker.doing("checking", board=path)

    return {
        "lone": Row(
            "Flights a second of a lone marble",
            "",
            lone,
            work("benchmarks.peers:plain_flights", count=4),
            "a Python loop over `Space.step` with our physics",
            least_ratio=75,
        ),
        "mujoco": Row(
            "Simulated seconds a second in steps of 0.5 ms, with our shortcuts off",
            "",
            work("benchmarks.peers:our_short_steps", count=200),
            work("benchmarks.peers:mujoco_steps", count=4),
            "MuJoCo's stepping alone",
            least_ratio=25,
        ),
        "bystanders": beside_lone(
            "Flights a second among marbles that are seldom met",
            2000,
            least_ratio=0.5,
            resting=[*ramps[-6:], *compartments, *compartments],
        ),
        "first-row": beside_lone("The same with the first row full", 800, resting=ramps[:5]),
        "full": beside_lone("The same with the first 20 ramps full", 200, resting=ramps[:20]),
        "journeys": beside_lone("Journeys a second", 200, journey=True),
        "balance": Row("Games a second of `balance`", "", work("games", count=20)),
        "flight-cores": on_cores("Flights a second on two cores", "flights", 10_000, 1.8),
        "game-cores": on_cores("Games a second on two cores", "games", 100, 1.7),
        "builds": Row(
            "40 builds of 200 flights each",
            "s",
            work("builds", count=40, flights=200),
            work("builds", count=0, flights=8000),
            "8,000 flights on one board",
            is_slow=True,
            most_ratio=2,
        ),
        "pour": Row(
            "The cost of a simulated second in a pour of 500 down `galton`",
            "ms",
            *(worker.doing("pour", board="galton", marbles=n) for n in (500, 50)),
            "a pour of 50",
            is_slow=True,
            most_ratio=15,
        ),
        "loading": Row(
            "Loading and checking the largest game that `new --size` writes",
            "s",
            loading(800, 1200),
            loading(300, 450),
            "one for 300x450",
            most_ratio=15,
        ),
        "help": Row("`murmel --help`", "s", worker.doing("help_text"), most=0.5),
        "fly": Row("`murmel fly`, from start to end", "s", work("one_flight")),
        "picture": Row(
            "From a finished install to the demo's first picture",
            "s",
            work("first_picture"),
            is_slow=True,
            most=10,
        ),
        "compile": Row("Compiling, once", "s", work("compiling"), is_slow=True, most=20),
        "memory": Row(
            "Peak memory of `murmel stops` for a million flights, plot included",
            "MB",
            work("memory", count=1_000_000),
            is_slow=True,
            most=500,
        ),
    }


def against(rows, others, commit):
    """The same work at another commit, which has no targets."""
    no_target = {"least_ratio": None, "most_ratio": None, "most": None}
    return {
        name: replace(row, other=others[name].ours, other_name=commit, **no_target)
        for name, row in rows.items()
    }


def checked_out(commit, folder):
    """A commit's files. They run with the installed libraries, so only our code differs."""
    (source := Path(folder, "source")).mkdir()
    archive = subprocess.check_output(["git", "archive", commit], cwd=CHECKOUT)
    subprocess.run(["tar", "-x"], input=archive, cwd=source, check=True)
    return source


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
    parser.add_argument("--against", metavar="COMMIT")
    parser.add_argument("--board", type=Path, default=CHECKOUT / "tracks" / "murmel7.yaml")
    options = parser.parse_args()
    if options.turns is not None and options.turns < 1:
        parser.error("--turns must be 1 or more")

    with tempfile.TemporaryDirectory() as folder, ExitStack() as workers:

        def rows_at(source):
            worker = workers.enter_context(closing(Worker(folder, source)))
            return rows_for(worker, options.board.resolve(), folder)

        rows = rows_at(CHECKOUT)
        if commit := options.against:
            rows = against(rows, rows_at(checked_out(commit, folder)), commit)
        if unknown := [name for name in options.rows if name not in rows]:
            parser.error(f"no row is called {unknown[0]}; the rows are {', '.join(rows)}")
        verdicts = print_table({name: rows[name] for name in options.rows or rows}, options.turns)
    print()
    results = [report(name, *verdict) for name, verdict in verdicts.items() if verdict]
    return 0 if all(results) else 1


if __name__ == "__main__":
    sys.exit(main())
