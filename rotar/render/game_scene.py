"""A game as a scene: pieces hop from field to field, with pauses to read the die."""

from dataclasses import replace

import numpy as np

from murmel_sim.common.drawing import theme
from murmel_sim.common.drawing.scene import Caption, Die, Effect, GamePiece, Scene, Score, Status
from murmel_sim.common.files.wording import sentence
from murmel_sim.common.tabletop.record import begins_turn, game_title
from rotar.board.track import START, Move
from rotar.game.commentary import narrate, result
from rotar.game.record import Game
from rotar.game.state import Action, GameState, Roll
from rotar.render.board_drawing import INK, backdrop_of
from rotar.render.plan import FIELD_RADIUS, plan_of, xy

# Seconds for which each is shown.
_ROLL, _HOP, _LEAP, _REST, _RING = 0.6, 0.13, 0.5, 0.2, 0.7
_PIECE_RADIUS = 0.95 * FIELD_RADIUS
_PIPS = dict(enumerate("⚀⚁⚂⚃⚄⚅", 1))


def game_scene(game: Game, steps: range) -> Scene:
    """What happened in these steps, which may begin in mid-turn."""
    director = _Director(game, game.states[steps.start])
    for step in steps:
        before, after = game.states[step : step + 2]
        label = f"Turn {before.turn}" * begins_turn(game, step)
        director.show(before, game.actions[step], after, label)
    return director.scene()


class _Director:
    def __init__(self, game: Game, state: GameState) -> None:
        self._game, self._time = game, 0.0
        self._plan = plan_of(state.setting.track, game.board.pieces)
        self._scene = Scene(game_title(game), [(0.0, backdrop_of(game.board))])
        self._keyframes = {
            (color, piece): [(0.0, self._plan.at(color, piece, field), 1.0)]
            for color, own in zip(state.colors, state.pieces, strict=True)
            for piece, field in enumerate(own)
        }
        die = _die(state.rolled, "rolled") if state.phase == "move" else None
        self._note_status(state, state.seat, state.turn, die)

    def scene(self) -> Scene:
        pieces = [
            GamePiece(
                label=theme.GLYPHS[color],
                color=theme.COLORS[color],
                times=np.array([time for time, _, _ in frames]),
                track=np.round([(*xy(at), size * _PIECE_RADIUS) for _, at, size in frames], 2),
                edge=INK,
            )
            for (color, _), frames in self._keyframes.items()
        ]
        return replace(self._scene, duration=self._time, pieces=pieces)

    def show(self, before: GameState, action: Action, after: GameState, label: str) -> None:
        told, *ending = narrate(before, action, after)
        self._scene.captions.append(Caption(self._time, label, told))
        match action:
            case Roll(face):
                self._note_status(after, before.seat, before.turn, _die(face, "rolled"))
                self._time += _ROLL
            case Move():
                self._move(before, action)
                self._note_status(after, before.seat, before.turn, _die(before.rolled, "spent"))
                self._scene.captions += [Caption(self._time, "", text) for text in ending]
                self._time += _REST
            case _:
                self._note_status(after, after.seat, after.turn, None)
                self._time += _ROLL

    def _move(self, state: GameState, move: Move) -> None:
        color, piece = state.color, state.pieces[state.seat].index(move.start)
        steps = state.setting.track.steps_of(color, state.rolled, move)
        for field in steps:
            self._hop(color, piece, field, _HOP, 1.12)
        if steps[-1] in state.setting.track.rings:
            self._ring(steps[-1], theme.GOLD, "lucky")
        if steps[-1] != move.end:
            self._time += _REST
            self._hop(color, piece, move.end, _LEAP, 1.6)
        if (victim := state.victim_of(move)) is not None:
            self._ring(move.end, theme.PINK, "captured")
            self._hop(state.colors[victim], state.pieces[victim].index(move.end), START, _LEAP, 1.3)

    def _hop(self, color: str, piece: int, field: str, seconds: float, size: float) -> None:
        """Move a piece to the field, enlarged to ``size`` while it is lifted."""
        frames, end = self._keyframes[color, piece], self._plan.at(color, piece, field)
        last, start, _ = frames[-1]
        if last < self._time:
            frames.append((self._time, start, 1.0))
        frames.append((self._time + seconds / 2, (start + end) / 2, size))
        self._time += seconds
        frames.append((self._time, end, 1.0))

    def _ring(self, field: str, color: str, label: str) -> None:
        at = xy(self._plan.shared[field])
        self._scene.effects.append(
            Effect("ring", self._time, self._time + _RING, *at, FIELD_RADIUS, color, label)
        )

    def _note_status(self, state: GameState, seat: int, turn: int, die: Die | None) -> None:
        title = f"turn {turn}: {state.colors[seat]}"
        if state.winners or state.phase == "lots":
            title = result(state) if state.winners else "drawing lots"
        active = state.colors[seat] if state.phase != "lots" else None
        seats = zip(state.colors, self._game.players, state.scores, state.pieces, strict=True)
        scores = tuple(
            Score.of(color, player, home, f"{own.count(START)} on A, home:", color == active)
            for color, player, home, own in seats
        )
        self._scene.statuses.append(
            Status(self._time, sentence(title)[:-1], (die,) if die else (), scores)
        )


def _die(face: int, use: str) -> Die:
    return Die(str(face), _PIPS[face], "#ffffff", use)
