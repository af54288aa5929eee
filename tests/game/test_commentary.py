import pytest
from scripted import Script

import murmel_sim as ms


def test_a_turn_in_sentences():
    script = Script().given(("blue special", "c3")).keep("red", "black").launch("red", "b3")
    events = (ms.CarriedOver(0.2, 0, "c2"), ms.Pushed(0.9, 13, "c3", 0))
    script.open("red 1", "black", "c3", ("blue special", "m3"), events=events, duration=2)
    assert script.game.commentary[-6:] == [
        "Red rolls red, black and green.",
        "Red keeps red and black.",
        "Red launches red 1 from earth1 with the red die.",
        "Red 1 stops in the Black Hole at b3.",
        "Red opens b3 for red 1 with the black die.",
        "Red 1 rolls over c2, pushes blue special out of c3 and stops in c3; "
        "blue special scores 2 points in m3.",
    ]


@pytest.mark.parametrize(
    ("place", "told"),
    [
        ("a1", "is trapped in a1"),
        ("behind b1", "waits in the queue for the gold ramp b1"),
        ("m4", "scores nothing in m4, so it returns to base"),
        ("escaped", "leaves the board, so it returns to base"),
    ],
)
def test_how_a_flight_ends(place, told):
    script = Script(values={"planets.Mars.color": "green"}).keep("red").launch("red", place)
    assert script.game.commentary[-1] == f"Red 1 {told}."


def test_a_roll_of_no_use():
    assert Script().keep("blue").game.commentary == [
        "Red rolls blue, green and green, and can do nothing."
    ]
