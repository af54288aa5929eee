"""A person at the terminal, as a player."""

from collections.abc import Iterator
from random import Random

from rich.text import Text

from murmel_sim.common.terminal.dialogue import STYLES, Person
from rotar.board.track import START, Move
from rotar.game.commentary import as_offered
from rotar.game.state import GameState

_CELL = 6
_INDENT = 8


class Human(Person[GameState]):
    def __call__(self, state: GameState, rng: Random) -> Move:
        if len(state.moves) == 1:
            return state.moves[0]
        self.show(state)
        menu = {move: as_offered(state, move) for move in state.moves}
        return self.ask(state, f"{state.color.capitalize()} rolled {state.rolled}, and:", menu)

    def position(self, state: GameState) -> Iterator[Text]:
        owners = {
            f: color for color, own in zip(state.colors, state.pieces, strict=True) for f in own
        }
        in_a_line = max((self.dialogue.width - _INDENT) // _CELL, 1)
        for number, sector in enumerate(state.setting.track.sectors):
            for heading, fields in ((f"{number} brown", sector.brown), ("  blue", sector.blue)):
                for first in range(0, len(fields), in_a_line):
                    cells = (_cell(f, owners.get(f)) for f in fields[first : first + in_a_line])
                    line = Text.assemble(f"{heading * (not first):{_INDENT}}", *cells)
                    line.rstrip()
                    yield line
        yield Text("b4:r is a red piece; G is the clover and R the horseshoe", "dim")
        for seat, (color, own) in enumerate(zip(state.colors, state.pieces, strict=True)):
            turn = f"{state.setting.track.homes[color]}E"
            yield Text.assemble(
                ">" if seat == state.seat else " ",
                (f" {color:7}", STYLES[color]),
                f"{self.players[seat]:9}{state.scores[seat]} home   turns in at {turn}   ",
                " ".join(sorted(own, key=lambda field: (field != START, field))),
            )

    def rules(self, state: GameState) -> list[str]:
        rules = state.board.rules
        return [
            "Take each piece from A once round the brown circle, and past your E onto an F.",
            "A piece that passes C goes round the blue circle until it lands on C or D.",
            "From C, a 3 may instead lead onto the clover G.",
            "From a clover or a horseshoe, a piece jumps to the same ring in the next circle.",
            "A 6 or a lucky ring earns another roll."
            + " Both together earn two." * rules.stack_extra_rolls
            + " So does a 6 that moves nothing." * rules.reroll_unplayable_six,
            "Landing on another colour sends it back to A."
            + " You must capture if you can." * rules.must_capture,
        ]


def _cell(field: str, owner: str | None) -> tuple[str, str]:
    if owner:
        return f"{field[1:]}:{owner[0]}".ljust(_CELL), f"bold {STYLES[owner]}"
    return field[1:].ljust(_CELL), "dim"
