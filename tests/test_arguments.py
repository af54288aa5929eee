"""A wrong kind of argument gets a sentence, and not an exception from deep inside."""

import pytest
from helpers import rig

import murmel_sim as ms
import rotar

GOALS = {"goals": [{"measure": "tapped", "at_most": 0.5}]}
CALLS = {
    "load_board": ms.load_board,
    "rotar.load_board": rotar.load_board,
    "load_game": ms.load_game,
    "save to": lambda wrong: ms.save(rig(), wrong),
    "save": lambda wrong: rotar.save(wrong, "x.png"),
    "export to": lambda wrong: ms.export(rig(), wrong),
    "with_values": lambda wrong: rig().with_values(wrong),
    "resting": lambda wrong: ms.fly(rig(), resting=wrong),
    "measure": lambda wrong: ms.measure(wrong, "pushed_out"),
    "sweep": lambda wrong: ms.sweep(wrong, {"tilt": [1]}),
    "sweep of": lambda wrong: ms.sweep(rig(), wrong),
    "tolerance": ms.tolerance,
    "errors": lambda wrong: ms.tolerance(rig(), errors=wrong),
    "tune": lambda wrong: ms.tune(wrong, GOALS),
    "goals": lambda wrong: ms.tune(rig(), wrong),
    "vary": lambda wrong: ms.tune(rig(), GOALS, vary=wrong),
    "checkpoint": lambda wrong: ms.tune(rig(), GOALS, generations=0, checkpoint=wrong),
    "bots": lambda wrong: ms.play(rig(), wrong),
    "colors": lambda wrong: ms.new_game(rig(), colors=wrong),
}


@pytest.mark.parametrize("call", CALLS.values(), ids=CALLS)
def test_a_number_in_the_wrong_place(call):
    with pytest.raises(ms.InputError, match=r"^expected .*, not the int '3'$") as caught:
        call(3)
    assert isinstance(caught.value, TypeError)


def test_a_path_with_a_nul():
    with pytest.raises(ms.InputError, match="NUL"):
        ms.load_game("a\0.json")
