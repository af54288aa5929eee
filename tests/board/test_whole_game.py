"""`murmel new --size`: a whole game that fits a piece of wood."""

import json
import re
from collections import Counter
from itertools import product
from pathlib import Path

import pytest
import yaml
from helpers import SMALL, murmel

import murmel_sim as ms
from murmel_sim.board.lattice import wood_for
from murmel_sim.board.whole_game import read_size, whole_game
from murmel_sim.study.tuning.task import read_task
from murmel_sim.workshop.pieces.wood import Wood

pytestmark = pytest.mark.usefixtures("empty_folder")


def board_for(width, length):
    return ms.load_board(yaml.safe_load(whole_game(width, length).board))


def size_in(text):
    return read_size(re.findall(r"\d+x\d+", str(text))[-1])


def lacking(board):
    """Of the published parts: two black ramps, four gold ones and seven compartments."""
    colors = Counter(ramp.color for ramp in board.ramps.values())
    return 2 - colors["black"], 4 - colors["gold"], 7 - len(board.milky_way)


def least_size():
    with pytest.raises(ms.InputError, match="holds no game") as refusal:
        whole_game(30, 45)
    return size_in(refusal.value)


# Each is the least wood for so many ramps across and so many rows, and thus the tightest fit.
LATTICES = [*product(range(3, 9), range(2, 6)), (3, 12), (14, 2), (9, 7), (12, 6), (13, 9)]
MANY = [*(wood_for(across, rows) for across, rows in LATTICES), (5000, 5000)]
USUAL = [(300, 450), (400, 600), (500, 800), (343, 493)]


@pytest.mark.parametrize(
    "size",
    [*USUAL, *(pytest.param(size, marks=pytest.mark.slow) for size in MANY)],
    ids=str,
)
def test_the_game_is_sound_and_fits_its_wood(size):
    game, board = whole_game(*size), board_for(*size)
    width, length, _ = Wood(board).size
    assert (width <= size[0], length <= size[1], board.warnings) == (True, True, ())
    assert read_task(board, yaml.safe_load(game.goals)).goals

    colors = Counter(ramp.color for ramp in board.ramps.values())
    dealt = [colors[color] for color in ("red", "blue", "yellow", "green")]
    assert 0 < min(dealt) >= max(dealt) - 1
    assert len(board.planets) == sum(dealt)
    assert all(start.is_lifted for start in board.earth.values())

    notes = " ".join(game.notes)
    named = tuple(part in notes for part in ("Black Hole", "gold ramps", "compartments"))
    assert named == tuple(count != 0 for count in lacking(board))
    whole = size_in(whole_game(*least_size()).notes[0])
    assert any(named) == (size[0] < whole[0] or size[1] < whole[1])


def test_the_sizes_that_it_names_are_the_least():
    width, length = least_size()
    assert len(board_for(width, length).ramps) >= 4
    for smaller in ((width - 1, 1000), (1000, length - 1)):
        with pytest.raises(ms.InputError, match="holds no game"):
            whole_game(*smaller)
    width, length = size_in(whole_game(width, length).notes[0])
    assert lacking(board_for(width, length)) == (0, 0, 0)
    assert any(lacking(board_for(width - 1, length)))
    assert any(lacking(board_for(width, length - 1)))


def test_it_tells_when_the_wood_is_better_turned():
    upright, sideways = (len(board_for(*size).ramps) for size in ((400, 600), (600, 400)))
    assert f"400x600, the wood holds {upright} ramps instead of {sideways}." in "".join(
        whole_game(600, 400).notes
    )
    assert whole_game(400, 600).notes == ()
    with pytest.raises(ms.InputError, match="turn it to 300x450"):
        whole_game(450, 300)


@pytest.mark.parametrize("typed", ["300X450", " 300 × 450 ", "300mm*450 mm", "300,0x450"])
def test_a_size_is_read_as_it_was_meant(typed):
    assert read_size(typed) == (300, 450)


@pytest.mark.parametrize(
    ("line", "message"),
    [
        ("--size 30x45cm", "wrong unit 'cm'"),
        ("--size 300 x 450", "'300' is no size; give the wood's width and length in mm"),
        ("--size 300x450x18", "is no size"),
        ("--size=", "is no size"),
        ("--size 300x1,200", "write 1200 or 1.200"),
        ("--size nanx450", "not a finite number"),
        ("--size=-300x450", "must be positive"),
        ("--size 300x1e9", "limit of 5 m"),
        ("--size 30x45", "the least is"),
        ("galton --size 300x450", "a track or --size, not both"),
        ("--size 300x450 --from a.svg", "--size or --from, not both"),
        ("--size 300x450 --width 300", "--width goes with --from"),
        ("--size 300x450 -o game.txt", "use .yaml"),
    ],
)
def test_bad_input_is_told_and_writes_nothing(line, message):
    assert message in " ".join(murmel(f"new {line}", status=2).stderr.split())
    assert not list(Path().iterdir())


def test_the_command_writes_both_files_and_tells_what_they_hold():
    told = murmel("new --size 300x450").stdout
    board = ms.load_board("murmel-300x450.yaml")
    for words in (f"{len(board.ramps)} ramps", Wood(board).size_text, "2 of the 7 compartments"):
        assert words in told
    data = json.loads(murmel("new --size 300x450 -o mine.yml --json").stdout)
    exported = json.loads(murmel("export mine.yml -n 0 -o mine.svg --json").stdout)
    assert (data["size"], data["goals"]) == (exported["size"], "mine.goals.yaml")
    assert Path("mine.goals.yaml").read_text() == Path("murmel-300x450.goals.yaml").read_text()


@pytest.mark.parametrize("name", ["game.yaml", "game.goals.yaml"])
def test_neither_file_is_written_if_one_is_in_the_way(name):
    line, taken = "new --size 300x450 -o game.yaml", Path(name)
    taken.write_text("mine")
    assert f"{name}: already exists" in murmel(line, status=2).stderr
    taken.chmod(0o444)
    assert "read-only" in murmel(f"{line} --force", status=2).stderr
    assert {path: path.read_text() for path in Path().iterdir()} == {taken: "mine"}
    taken.chmod(0o644)
    murmel(f"{line} --force")
    assert taken.read_text().startswith("#")


def test_fitted_materials_go_into_the_new_game():
    Path("fitted.yaml").write_text(f"{SMALL}wall: {{bounce: 0.71}}\n")
    line = "new --size 300x450 --materials fitted.yaml"
    murmel(line)
    board = ms.load_board("murmel-300x450.yaml")
    assert (board.wall.bounce, board.tilt) == (0.71, board_for(300, 450).tilt)
    assert "fitted board itself" in murmel(f"{line} -o fitted.yaml --force", status=2).stderr


@pytest.mark.slow
@pytest.mark.parametrize("kit", [None, "cnc", "laser", "print"])
def test_the_workshop_has_no_warning(kit):
    path = kit or "template.svg"
    assert ms.export(board_for(300, 450), path, kit=kit, flights=100, seed=1, jobs=1) == ()
