"""A game's position as lines of text, laid out as the board is."""

from collections.abc import Iterator, Sequence
from dataclasses import dataclass
from functools import partial

from rich.text import Text

from murmel_sim.common.files.wording import counted, shortened
from murmel_sim.common.terminal import dialogue
from murmel_sim.game.commentary import label_of
from murmel_sim.game.situation import Marble
from murmel_sim.game.state import GameState

STYLES = dialogue.STYLES | {"black": "magenta", "gold": "dark_orange"}

_GAP = 2
_LONGEST_NAME = 28


@dataclass(frozen=True)
class _Cell:
    x: float
    y: float
    lines: tuple[Text, Text]

    @property
    def width(self) -> int:
        return max(line.cell_len for line in self.lines)


def position_lines(state: GameState, players: Sequence[str], width: int) -> Iterator[Text]:
    cells = list(_cells(state))
    left, right = min(cell.x for cell in cells), max(cell.x for cell in cells)
    margin = min(max(cell.width for cell in cells), width) / 2

    def column(cell: _Cell) -> int:
        share = (cell.x - left) / (right - left) if right > left else 0
        return round(margin + share * (width - 2 * margin) - cell.width / 2)

    for row in _rows(cells, state.board.marble.diameter):
        lines = (Text(), Text())
        for cell in row:
            used = max(line.cell_len for line in lines)
            start = max(column(cell), used + _GAP * bool(used))
            if used and start + cell.width > width:
                yield from lines
                lines, start = (Text(), Text()), max(column(cell), 0)
            for line, part in zip(lines, cell.lines, strict=True):
                line.pad_right(start + (cell.width - part.cell_len) // 2 - line.cell_len)
                line.append(part)
        yield from lines

    legend = "(R3) is seated, +R3 waits behind it, * is special"
    yield Text(legend + (", nothing starts at !" if state.mismatched else ""), "dim")
    for seat, player in enumerate(players):
        color = state.colors[seat]
        base = [m for m in state.marbles if (m.seat, m.state) == (seat, "base")]
        yield Text.assemble(
            ">" if seat == state.seat else " ",
            (f" {color:7}", STYLES[color]),
            f"{player:9}{counted(state.scores[seat], 'point'):>10}   base: ",
            " ".join(map(label_of, base)) or "empty",
            "   has exchanged" * state.exchanged[seat],
        )


def rules_in_brief(state: GameState) -> list[str]:
    rules = state.board.rules
    return [
        f"Bring marbles to the Milky Way, at the bottom. {counted(rules.points_to_win, 'point')} "
        "win, and a special marble scores double.",
        "Keep up to two dice. Each pays for one start, and the joker stands for any colour.",
        "Your own colour launches a marble from your base, or opens a coloured ramp that holds one."
        + " One launch a turn is free." * (rules.launch_cost == "free")
        + " Another colour starts a marble of that colour." * (rules.die_starts == "any"),
        "A ramp of your own colour opens free, so a marble can go on in a chain.",
        "Gold opens a gold ramp. Black opens the Black Hole, which is free from your next turn.",
        "Exchange swaps the colours of two empty ramps, once a game. A ramp that then differs from "
        "its planet is marked !, and only a push frees a marble from it.",
    ]


def _cells(state: GameState) -> Iterator[_Cell]:
    board, short = state.board, partial(shortened, letters=_LONGEST_NAME)
    for name, start in board.earth.items():
        owner = Text(f"{start.color} only", STYLES[start.color]) if start.color else Text()
        yield _Cell(*start.at.xy, (Text(short(name)), owner))
    for name, ramp in board.ramps.items():
        color = state.ramp_colors[name]
        title = Text(f"{short(name)} {color}{'!' * (name in state.mismatched)}", STYLES[color])
        yield _Cell(*ramp.at.xy, (title, _marbles([m for m in state.on_board if m.place == name])))
    for name, part in board.milky_way.items():
        yield _Cell(*part.at.xy, (Text(short(name)), Text(f"{part.points} pt", "bold")))


def _marbles(marbles: list[Marble]) -> Text:
    def label(marble: Marble) -> tuple[str, str]:
        return label_of(marble), f"bold {STYLES[marble.color]}"

    seated = Text(" ").join(Text(*label(m)) for m in marbles if m.state == "seated")
    queue = sorted((m for m in marbles if m.state == "waiting"), key=lambda marble: -marble.y)
    return Text.assemble(
        "(", seated or "  ", ")", *(part for m in queue for part in ("+", label(m)))
    )


def _rows(cells: list[_Cell], tolerance: float) -> list[list[_Cell]]:
    rows: list[list[_Cell]] = []
    for cell in sorted(cells, key=lambda cell: cell.y):
        if not rows or cell.y - rows[-1][0].y > tolerance:
            rows.append([])
        rows[-1].append(cell)
    return [sorted(row, key=lambda cell: cell.x) for row in rows]
