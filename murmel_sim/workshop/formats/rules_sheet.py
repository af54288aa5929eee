"""One page of Murmel7's rules, with only what this board, its dice and its switches have."""

from collections.abc import Iterator
from functools import partial

from murmel_sim.board.board import Board
from murmel_sim.board.layout import primitives, ramp_pockets
from murmel_sim.board.primitives import Pad, ScoringArea
from murmel_sim.common.drawing.canvas import Backdrop, Canvas
from murmel_sim.common.files.wording import counted
from murmel_sim.workshop.formats.paper import PAGE, draw_list, draw_title


def rules_sheet(board: Board) -> Backdrop:
    return Backdrop(board.name, PAGE, 1, partial(_draw, board))


def _draw(board: Board, canvas: Canvas) -> None:
    draw_title(canvas, board.name, "how to play")
    sections = {
        "Before you begin": _preparing,
        "Your turn": _turn,
        "Starting a marble": _starts,
        "When it has stopped": _stops,
    }
    y = 28.0
    for heading, rules_of in sections.items():
        y = draw_list(canvas, y, heading, (("•", rule) for rule in rules_of(board)))


def _preparing(board: Board) -> Iterator[str]:
    rules = board.rules
    special = f", with {counted(rules.special_marbles, 'special one')} among them"
    yield (
        f"Two to four people play, clockwise from the youngest. Each takes "
        f"{counted(rules.marbles, 'marble')} of one colour{special * bool(rules.special_marbles)}. "
        "Those that are off the board are your base."
    )
    yield "Lay each chip beside a ramp of its colour. The ring around a chip is that ramp's planet."
    yield (
        "Bring your marbles down to the Milky Way, at the lower end. The first to have "
        f"{counted(rules.points_to_win, 'point')} wins at once, even in another player's turn."
    )


def _turn(board: Board) -> Iterator[str]:
    dice, faces = board.rules.dice, _faces(board)
    thrown = "the die" if len(dice) == 1 else f"all {len(dice)} dice, and keep up to two"
    yield f"Throw {thrown}. A die pays for one action, in any order, and need not be used."
    yield "Free starts cost no die, and may come at any point in your turn."
    if "joker" in faces:
        yield "The joker stands for any colour, black and gold included."
    if "exchange" in faces:
        yield (
            "Once a game, the exchange face lets you swap the chips of two empty ramps that "
            "differ in colour, and are neither black nor gold. Marbles that have moved in this "
            "turn then start only for a die."
        )
    yield "Let all marbles come to rest before the next action."


def _starts(board: Board) -> Iterator[str]:
    rules, colors = board.rules, {ramp.color for ramp in ramp_pockets(board)}
    cost = "A launch costs a die of your colour"
    if rules.launch_cost == "free":
        cost = (
            "Your first launch in a turn is free, and each further one costs a die of your colour"
        )
    owned = " A coloured start is only for that player." * any(
        s.color for s in primitives(board, Pad)
    )
    yield f"To launch a marble, send it off from a free start on Earth. {cost}.{owned}"
    yield "To open a ramp, send off the marble that sits in it. One that waits behind cannot start."
    yield (
        "Your marble starts free from a ramp whose chip and planet are both your colour, as often "
        "as that happens. One that falls back into the same ramp has no second free start there "
        "in that turn. A ramp without a planet counts as matching."
    )
    yield "From another ramp whose chip matches its planet, a die of the marble's colour starts it."
    yield (
        "That goes for anyone's marble, so a die of another player's colour starts one of theirs."
        if rules.die_starts == "any"
        else "You start only your own marbles, so a die of another player's colour is of no use."
    )
    yield "Where chip and planet differ, a marble is trapped until it is pushed out."
    if "black" in colors:
        yield (
            "The black ramps are the Black Hole. A black die opens it at once, and from your next "
            "turn on it opens free. You may open it too if yours waits there behind another."
        )
    if "gold" in colors:
        yield "Only a gold die opens a gold ramp."


def _stops(board: Board) -> Iterator[str]:
    rules, double = board.rules, ", and a special one scores double"
    yield "A marble may roll over empty ramps, and push others on. All of that counts."
    yield (
        "In the Milky Way, a marble scores its compartment's points for its owner"
        f"{double * bool(rules.special_marbles)}. Lift it off for good."
        + " From a compartment worth 0, it goes back to its base instead."
        * any(not compartment.points for compartment in primitives(board, ScoringArea))
    )
    yield "If a marble stalls, tap the board. If that fails, or it jumps off, it goes back to base."
    yield (
        f"After {counted(rules.idle_rounds, 'round')} without a point, the highest score wins, "
        "and a tie shares the win."
    )


def _faces(board: Board) -> set[str]:
    return {face for die in board.rules.dice for face in die}
