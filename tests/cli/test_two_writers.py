"""Another program writes the save while a terminal waits at its prompt."""

import io
from dataclasses import replace
from pathlib import Path

import pytest
from helpers import FLICKED

import murmel_sim as ms
import rotar
from murmel_sim.cli.games import PLAY
from murmel_sim.common.terminal.options import Seating
from rotar.cli.games import PLAY as ROTAR_PLAY

pytestmark = pytest.mark.usefixtures("empty_folder")

SAVE = Path("game.json")


@pytest.fixture(params=[PLAY, ROTAR_PLAY], ids=["murmel7", "rotar"])
def commands(request):
    return request.param


@pytest.fixture
def play(commands, monkeypatch):
    """Two people take the first choice so many times. ``meanwhile`` runs at their first prompt."""

    def play(choices, seed=None, meanwhile=lambda: None):
        class Keyboard(io.StringIO):
            def readline(self):
                if self.tell() == 0:
                    meanwhile()
                return super().readline()

        board = str(FLICKED) if seed and commands is PLAY else commands.boards.kind._game.key
        seating = Seating(board, None, seed and 2, None, None, seed)
        with monkeypatch.context() as patch:
            patch.setattr("sys.stdin", Keyboard("1\n" * choices))
            commands.play(seating, None if seed else SAVE, SAVE, force=True, as_json=False)
        return commands.load(SAVE)

    return play


def test_the_terminal_catches_up_and_makes_no_move_unseen(play, capsys):
    theirs = []
    play(0, seed=1)
    game = play(1, meanwhile=lambda: theirs.append(play(8)))
    assert game.actions == theirs[0].actions
    news = f"played on in game.json, so no move was made here. It is now turn {game.state.turn}."
    assert news in capsys.readouterr().out


def test_after_catching_up_the_game_goes_on_as_with_one_writer(play):
    alone = play(8 + 3, seed=1)
    assert play(1 + 3, seed=1, meanwhile=lambda: play(8)).actions == alone.actions


@pytest.mark.parametrize("intruder", ["another game", "an older copy", "no game"])
def test_if_the_save_holds_something_else_both_are_kept(play, commands, intruder):
    play(0, seed=2 if intruder == "another game" else 1)
    theirs = b"notes" if intruder == "no game" else SAVE.read_bytes()
    ours = play(5, seed=1)
    with pytest.raises(ms.InputError, match=r"game\.json: .* replaced .* --resume game-2\.json"):
        play(2, meanwhile=lambda: SAVE.write_bytes(theirs))
    assert SAVE.read_bytes() == theirs
    assert commands.load("game-2.json").actions == ours.actions


def test_a_save_that_is_played_on_while_it_is_being_opened_does_not_go_back(monkeypatch):
    whole = rotar.play(rotar.load_board(), seed=1)
    begun = replace(whole, states=whole.states[:3], actions=whole.actions[:2])
    rotar.save(begun, SAVE)
    monkeypatch.setattr(type(ROTAR_PLAY), "load", lambda _, path: rotar.save(whole, path) or begun)
    with pytest.raises(ms.InputError, match="written by another program"):
        ROTAR_PLAY.play(Seating("rotar", *[None] * 5), SAVE, None, force=False, as_json=False)
    assert rotar.load_game(SAVE).actions == whole.actions
