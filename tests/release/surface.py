"""What programs can rely on, as a line for each name, argument, option, key and column.

At a release, make a new folder whose boards have all keys and names of the last one's, point
LATEST at it, and run: python tests/release/surface.py > FOLDER/surface.txt
"""

import inspect
import json
import re
import tempfile
from contextlib import chdir
from pathlib import Path

import typer
from pydantic import BaseModel
from typer.testing import CliRunner

import murmel_sim as ms
import rotar
from murmel_sim.cli.main import app as murmel_app
from rotar.cli.main import app as rotar_app

LATEST = Path(__file__).parent / "0.1.0-62febc0"
APPS = {"murmel": murmel_app, "rotar": rotar_app}
TRACKS = ("murmel7", "single-ramp", "galton", "serpentine", "counter", "cascade", "test-piece")

_BOARD, _GOALS = LATEST / "board.yaml", LATEST / "goals.yaml"
# The same places without levers, on which games take a tenth of the time.
_PLAIN_BOARD = LATEST.with_name("0.1.0") / "board.yaml"
_BARE_BOARD = LATEST / "bare-board.yaml"
# These come only from the package's functions, so their constructors are not promised.
_RESULTS = r"Balance|Board|Flight|GameState|Solution|Stops|Sweep|Tolerance|Tuning|Verdict"
_FEW = "--seed 1 -n 4 --jobs 1"
# Each prints JSON, and some write a CSV. The resting marble is there to be hit.
_RUNS = (
    "murmel demo single-ramp --seed 1 -n 4 -o demo",
    "murmel new -o new.yaml",
    "murmel new --from lane.svg -o drawn.yaml",
    "murmel new single-ramp --materials BOARD -o calibrated.yaml",
    "murmel check",
    "murmel draw BOARD -o x.svg",
    "murmel fly BOARD --seed 1 --resting first -o x.csv",
    "murmel fly BOARD --seed 1 --why",
    "murmel watch BOARD --seed 1 --duration 0.01 -o x.html",
    f"murmel stops BOARD --resting first {_FEW} -o x.csv",
    f"murmel stops BOARD --why first {_FEW} -o x.csv",
    f"murmel stops BOARD --marbles 2 {_FEW} -o x.csv",
    f"murmel sweep BOARD --vary tilt=3:4:2 {_FEW} -o x.csv",
    f"murmel tune PLAIN GOALS --generations 0 --games 1 {_FEW}",
    f"murmel tolerance BOARD one-goal.yaml --boards 1 {_FEW} -o x.csv",
    "murmel tolerance single-ramp --error tilt=2.5 --no-materials --seed 1 -n 50 --jobs 1",
    "murmel export BOARD -n 1 --seed 1 -o x.svg",
    "murmel export single-ramp --kit laser -n 1 --seed 1 -o kit",
    "murmel play BOARD --bots greedy,greedy --seed 1 -o murmel.json",
    "murmel replay murmel.json --turns 1 -o x.html",
    f"murmel balance PLAIN --bots greedy,random --skill-games 1 {_FEW} -o x.csv",
    "rotar new -o rotar.yaml",
    "rotar check",
    "rotar draw -o x.svg",
    "rotar solve -o x.csv",
    "rotar play --set pieces=1 --bots greedy,greedy --seed 1 -o rotar.json",
    "rotar replay rotar.json --turns 1 -o x.html",
    f"rotar balance --set pieces=1 --bots greedy,random --skill-games 1 {_FEW} -o x.csv",
)
# With these options, a command's output has other keys or columns.
_MODES = ("--from", "--materials", "--why", "--marbles", "--no-materials", "--kit")
_LANE = """<svg xmlns="http://www.w3.org/2000/svg" width="100mm" height="200mm"
viewBox="0 0 100 200"><path d="M 50,20 V 180" fill="none" stroke="gray" stroke-width="22"/></svg>"""
# Keys that are data, and not names of ours: numbers, Rotar's fields, and goals as text.
_DATA_KEY = re.compile(r"\d\w*|F\d|.*\s.*")


def names_and_signatures():
    for package in (ms, rotar):
        for name in package.__all__:
            thing, label = getattr(package, name), f"{package.__name__}.{name}"
            yield label
            if inspect.isclass(thing):
                bases = (base.__name__ for base in thing.__mro__[1:])
                yield from (f"{label} is a {b}" for b in bases if b in ("Event", "ValueError"))
            if not re.fullmatch(_RESULTS, name):
                yield from _signature(label, thing)


def members():
    for label, thing in _examples().items():
        for name in dir(thing):
            is_public = not name.startswith("_") or name in ("_repr_html_", "_repr_png_")
            if is_public and not (isinstance(thing, tuple) and hasattr(tuple, name)):
                yield f"{label}.{name}"
                if inspect.ismethod(member := getattr(thing, name)):
                    yield from _signature(f"{label}.{name}", member)


def boards():
    """The keys of board files with their defaults, and the names on the bundled tracks."""
    bare, settings = ms.load_board(_BARE_BOARD), "tilt side_tilt marble floor wall hand defaults"
    sections = "earth ramps junctions milky_way planets pegs lanes walls levers slopes"
    for key in f"{settings} edges lift stock rules {sections}".split():
        yield from _values(f"board.{key}", getattr(bare, key))
    race = rotar.load_board(LATEST / "bare-rotar.yaml")
    for key in ("sectors", "pieces", "goal_fields", "brown", "blue", "rules"):
        yield from _values(f"Rotar board.{key}", getattr(race, key))
    for track in TRACKS:
        board = ms.load_board(track)
        parts = "earth ramps junctions milky_way planets levers"
        yield from (f"track {track} has {n}" for s in parts.split() for n in getattr(board, s))


def commands():
    for program, app in APPS.items():
        group = typer.main.get_command(app)
        for name, command in {"": group, **group.commands}.items():
            yield (label := f"{program} {name}".strip())
            arguments = [p for p in command.params if p.param_type_name == "argument"]
            yield from (
                f"{label} argument {k}: {p.name}={p.default}" for k, p in enumerate(arguments)
            )
            yield f"{label} requires {[p.name for p in command.params if p.required]}"
            for option in (p for p in command.params if p not in arguments):
                kind = "flag" if option.is_flag else "repeatable" if option.multiple else "value"
                flags = (*option.opts, *option.secondary_opts)
                yield from (f"{label} {flag} ({kind}) = {option.default}" for flag in flags)


def outputs():
    """JSON keys and CSV columns."""
    files = {"BOARD": str(_BOARD), "PLAIN": str(_PLAIN_BOARD), "GOALS": str(_GOALS)}
    with tempfile.TemporaryDirectory() as folder, chdir(folder):
        Path("one-goal.yaml").write_text("goals: [{measure: tapped, at_most: 0.5}]")
        Path("lane.svg").write_text(_LANE)
        for line in _RUNS:
            program, *words = (files.get(word, word) for word in line.split())
            result = CliRunner().invoke(APPS[program], [*words, "--json"], catch_exceptions=False)
            label = " ".join([program, words[0], *(word for word in words if word in _MODES)])
            yield from _keys(f"{label} --json: ", json.loads(result.stdout))
            if line.endswith(".csv"):
                yield from _columns(label)
        ms.save(_tuning(), "x.csv")
        yield from _columns("a tuning's")


PARTS = (names_and_signatures, members, boards, commands, outputs)


def _signature(label, function):
    parameters = inspect.signature(function).parameters.values()
    for position, p in enumerate(parameters):
        if p.kind in (p.POSITIONAL_OR_KEYWORD, p.VAR_POSITIONAL):
            yield f"{label}() argument {position}: {p.replace(annotation=p.empty)}"
        if p.kind in (p.POSITIONAL_OR_KEYWORD, p.KEYWORD_ONLY):
            yield f"{label}() keyword {p.replace(annotation=p.empty)}"
    yield f"{label}() requires {[p.name for p in parameters if p.default is p.empty]}"


def _tuning():
    return ms.tune(ms.load_board(_PLAIN_BOARD), _GOALS, 4, games=1, generations=0, seed=1)


def _examples():
    board, race, tuning = ms.load_board(_BOARD), rotar.load_board(), _tuning()
    game = ms.load_game(LATEST / "murmel-game.json")
    rotar_game = rotar.load_game(LATEST / "rotar-game.json")
    flight, stops = ms.fly(board, seed=1), ms.sample_stops(board, 4, seed=1)
    errors, ramp = {"tilt": 2.5}, ms.load_board("single-ramp")
    tolerance = ms.tolerance(ramp, flights=50, errors=errors, materials=False, seed=1)
    things = (
        *(board, flight, flight.marbles[0], stops, stops.tapped, stops.points),
        world := ms.World(board, seed=1),
        *(tuning, tuning.verdicts[0], ms.sweep(board, {"tilt": [3]}, flights=4, seed=1)),
        tolerance,
        *(game, game.state, game.state.marbles[0], ms.balance(board, 1, players=2, seed=1)),
        *(ms.Problem("message"), ms.InputError("message")),
    )
    of_rotar = (
        race,
        rotar_game,
        rotar_game.state,
        rotar.solve(race),
        rotar.balance(race, 1, seed=1),
    )
    # Their classes are not exported, so they go by the way to them.
    unnamed = {"launched": world.launch(), "contacts": flight.contacts[0], "why": flight.why[0]}
    unnamed |= {"stops_why": stops.why("first"), "moves": tolerance.moves[0]}
    named = {type(t).__name__: t for t in things} | unnamed
    return named | {f"rotar.{type(t).__name__}": t for t in of_rotar}


def _values(label, value):
    if isinstance(value, BaseModel | dict):
        for key, item in (value if isinstance(value, dict) else vars(value)).items():
            yield from _values(f"{label}.{key}", item)
    elif isinstance(value, tuple):
        for index, item in enumerate(value):
            yield from _values(f"{label}[{index}]", item)
    else:
        yield f"{label} = {value}"


def _keys(label, data):
    if isinstance(data, dict):
        for key, value in data.items():
            yield (path := f"{label}.{'*' if _DATA_KEY.fullmatch(key) else key}")
            yield from _keys(path, value)
    elif isinstance(data, list) and data:
        # Only the first, as the physics decides which events follow a launch.
        yield from _keys(f"{label}[]", data[0])


def _columns(label):
    heading = Path("x.csv").read_text(encoding="utf-8").partition("\n")[0]
    return (f"{label} CSV column {k}: {name}" for k, name in enumerate(heading.split(",")))


def _is_documented(line, docs):
    if name := re.fullmatch(r"track \S+ has (.*)", line):
        return re.search(rf"\b{re.escape(name[1])}\b", docs)
    member = re.match(r"(?:rotar\.)?\w+\.(\w+)", line)[1]
    return member.startswith("_repr_") or re.search(rf"[`.]{member}[`(\[]", docs)


if __name__ == "__main__":
    pages = (Path(ms.__file__).parent.parent / "docs").glob("*.md")
    docs = "".join(page.read_text(encoding="utf-8") for page in pages)
    for part in PARTS:
        print(f"# {part.__name__}")
        for line in dict.fromkeys(part()):
            is_chosen = part is members or line.startswith("track ")
            if not is_chosen or _is_documented(line, docs):
                print(line)
