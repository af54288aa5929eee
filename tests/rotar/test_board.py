import re
from pathlib import Path

import pytest
from helpers import SMALL
from rotar_helpers import board_with

import murmel_sim as ms
import rotar
from murmel_sim.common.files.tracks import bundled_tracks
from rotar.board.board import track_of

BUNDLED = bundled_tracks()["rotar"].read_text(encoding="utf-8")


@pytest.fixture
def load(tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)

    def load(text, encoding="utf-8"):
        Path("board.yaml").write_bytes(text.encode(encoding))
        return rotar.load_board("board.yaml")

    return load


def test_the_bundled_board_is_the_one_in_the_rules_and_says_what_it_is():
    board = rotar.load_board()
    sector = track_of(board).sectors[1]
    assert " ".join(sector.brown) == "1E 1B 1C 1i1 1i2 1i3 1D 1m1 1m2 1m3"
    assert " ".join(sector.blue) == "1C 1b1 1b2 1G 1b4 1b5 1D 1b7 1b8 1R 1b10 1b11"
    assert len(set(board.fields)) == 80
    assert "reconstruction" in BUNDLED


def test_what_is_left_out_is_as_in_the_bundled_board(load):
    assert load("name: Rotar")._data() == rotar.load_board()._data()


@pytest.mark.parametrize("encoding", ["utf-8-sig", "utf-16", "cp1252"])
def test_a_file_as_people_type_it(load, encoding):
    text = "Name: Café\r\nBLUE:\r\n  Fields: '014'\t\r\n  D: 7,0\r\nrules: {Must_Capture: Yes}\r\n"
    board = load(text, encoding)
    assert (board.name, board.blue.fields, board.blue.d) == ("Café", 14, 7)
    assert board.rules.must_capture is True


@pytest.mark.parametrize(
    ("values", "message"),
    [
        (
            {"pieces": 5},
            r"pieces: 4 goal fields cannot hold 5 pieces, so a piece could never get home",
        ),
        ({"brown__c": 1}, r"brown.c: .* B lies between them \(R3\)"),
        ({"brown__c": 9}, r"brown.c: C leaves no room for D"),
        ({"brown__d": 2}, r"brown.d: D must come after C"),
        ({"brown__d": 10}, r"brown.d: .* has missed the turn home"),
        ({"blue__d": 4}, r"blue.d: D must be 5 or more steps from C, .* \(R3\)"),
        ({"blue__d": 12}, r"blue.d: D is not on the circle"),
        ({"blue__clover": 4}, r"blue.clover: the clover must be 3 steps from C, .* \(R8\)"),
        ({"blue__horseshoe": 0}, r"blue.horseshoe: .* share a field with C"),
        ({"blue__horseshoe": 6}, r"blue.horseshoe: .* share a field with D"),
        ({"blue__horseshoe": 3}, r"blue.horseshoe: .* share a field with the clover"),
        ({"sectors": 1}, r"sectors: 1 is outside the limits, 2 to 8"),
        ({"must_capture": "maybe"}, r"rules.must_capture: expected true or false, found 'maybe'"),
        ({"blue__horsehoe": 8}, r"did you mean 'blue.horseshoe'"),
    ],
)
def test_a_layout_that_cannot_be_played_is_refused_with_the_reason(values, message):
    with pytest.raises(rotar.InputError, match=message) as caught:
        board_with(**values)
    assert len(caught.value.problems) == 1


def test_all_faults_are_told_in_one_run_with_their_lines(load):
    with pytest.raises(rotar.InputError) as caught:
        load("sektors: 4\nbrown: {fields: ten}\nblue:\n  d: 4\n  d: 5\npieces: 6\n")
    places = [re.match(r"board.yaml:(\d+:\d+: [\w.]+):", str(p))[1] for p in caught.value.problems]
    assert places == [
        "1:1: sektors",
        "2:17: brown.fields",
        "4:6: blue.d",
        "5:3: blue.d",
        "6:9: pieces",
    ]


@pytest.mark.parametrize(
    ("text", "message"),
    [
        (SMALL, "this is a Murmel7 board; open it with `murmel`"),
        ("format: 2", "format 2 is newer than this program's 1"),
        ("must_capture: yes", "1:1: must_capture: this key belongs under 'rules:'; indent it"),
        ("- 1", "expected a Rotar board, found a list"),
        ('{"game": "rotar", "players": [], "actions": []}', "`rotar play --resume`"),
    ],
)
def test_another_kind_of_file_is_named(load, text, message):
    with pytest.raises(rotar.InputError, match=message):
        load(text)


def test_each_game_refuses_the_others_board(flicked):
    with pytest.raises(ms.InputError, match="this is a Rotar board; open it with `rotar`"):
        ms.load_board("rotar")
    with pytest.raises(TypeError, match="expected a Rotar board"):
        rotar.play(flicked)


def test_colours_spread_over_the_sectors():
    assert track_of(board_with(sectors=6)).homes == {"red": 0, "blue": 1, "yellow": 3, "green": 4}
    with pytest.raises(rotar.InputError, match="only red, blue and yellow can play"):
        rotar.new_game(board_with(sectors=3), 4)
