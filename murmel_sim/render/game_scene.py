"""A game as a scene: its flights one after another, with pauses to read the dice."""

from collections import Counter
from dataclasses import replace
from itertools import islice

import numpy as np

from murmel_sim.board.layout import XY, Layout
from murmel_sim.common.drawing import theme
from murmel_sim.common.drawing.scene import Die, Effect, Entry, Piece, Scene, Score, Status
from murmel_sim.common.games.record import game_title, steps_of, turn_span
from murmel_sim.common.wording import sentence
from murmel_sim.game import choices
from murmel_sim.game.actions import Action, EndTurn, Exchange, Keep, Landing, Launch, Roll
from murmel_sim.game.commentary import label_of, narrate, result
from murmel_sim.game.record import Game
from murmel_sim.game.state import GameState, Marble
from murmel_sim.physics.events import Pushed, Scored
from murmel_sim.render.board_drawing import backdrop_of
from murmel_sim.render.effects import effects_of, ramp_ring
from murmel_sim.render.flight_scene import track_of

# Seconds for which each step is shown.
_ROLL, _KEEP, _START, _EXCHANGE = 0.9, 0.5, 0.35, 1.4
# A caught marble rocks for seconds. So long after a flight's last event, it glides to its rest.
_ROCKING, _GLIDE = 0.55, 0.2


def game_scene(game: Game, turns: tuple[int, int] | None = None) -> Scene:
    """``turns`` are the first and the last to show."""
    first, last = turn_span(game, turns)
    director = _Director(game, next(state for state in game.states if state.turn == first))
    for before, action, after in steps_of(game):
        if first <= before.turn <= last:
            director.show(before, action, after)
    return director.scene()


def scene_since(game: Game, step: int) -> Scene:
    """What has happened since the position ``game.states[step]``, which may be in mid-turn."""
    kept = next((a.faces for a in reversed(game.actions[:step]) if isinstance(a, Keep)), ())
    director = _Director(game, game.states[step], kept)
    for before, action, after in islice(steps_of(game), step, None):
        director.show(before, action, after)
    return director.scene()


class _Director:
    def __init__(self, game: Game, state: GameState, kept: tuple[str, ...] = ()) -> None:
        self._game, self._time = game, 0.0
        self._boards: list[tuple[float, Layout]] = [(0.0, _recolored(state))]
        self._pieces: list[Piece] = []
        self._effects: list[Effect] = []
        self._entries: list[Entry] = []
        self._statuses: list[Status] = []
        self._kept = kept
        self._keyframes = {m.number: [(0.0, m.x, m.y, m.z)] for m in state.on_board}
        self._put_on_earth(state)
        self._note_status(state)

    def scene(self) -> Scene:
        for number in list(self._keyframes):
            self._take_off(self._game.state.marbles[number], None)
        return Scene(
            subtitle=game_title(self._game),
            duration=self._time,
            boards=[(time, backdrop_of(board)) for time, board in self._boards],
            pieces=self._pieces,
            effects=self._effects,
            entries=self._entries,
            statuses=self._statuses,
        )

    def show(self, before: GameState, action: Action, after: GameState) -> None:
        pause, label, cue = 0.0, "", None
        match action:
            case Roll():
                pause, label = _ROLL, f"Turn {before.turn}"
            case Keep(faces):
                pause, self._kept = _KEEP * choices.can_act(before), faces
            case Exchange(ramps):
                pause, board = _EXCHANGE, _recolored(after)
                self._boards.append((self._time, board))
                self._effects += [
                    ramp_ring(board, r, self._time, theme.PUSH, "swap") for r in ramps
                ]
            case Landing():
                # A flight is told at its end, but its sentence leads to the push.
                pushes = (event.time for event in action.events if isinstance(event, Pushed))
                cue = min((self._time + time for time in pushes), default=None)
                pause = self._fly(before, action, after)
            case _ if after.flying:
                pause = _START
                self._put_on_earth(after)
        for text in narrate(before, action, after):
            self._entries.append(Entry(self._time, label, text, cue))
            cue = None  # A second sentence tells who has won.
        if after.winners or not isinstance(action, EndTurn):
            self._note_status(after)
        self._time += pause

    def _put_on_earth(self, state: GameState) -> None:
        if isinstance(start := state.flying, Launch):
            (x, y), z = state.board.earth[start.lane].at.xy, state.board.marble.diameter / 2
            self._keyframes[state.marble_of(start).number] = [(self._time, x, y, z)]

    def _fly(self, before: GameState, landing: Landing, after: GameState) -> float:
        """Moves on to the flight's last event, and returns how long the rest of it takes."""
        begin, last = self._time, max((event.time for event in landing.events), default=0.0)
        cut = min(last + _ROCKING, landing.duration)
        end, paths = begin + cut + _GLIDE, {path.marble: path.points for path in landing.paths}
        for rest in landing.marbles:
            frames = self._keyframes[rest.marble]
            frames.append((begin, *frames[-1][1:]))
            if points := paths.get(rest.marble):
                times, *columns = zip(*points, strict=True)
                frames += [(begin + t, x, y, z) for t, x, y, z in points if t < cut]
                x, y, z = (float(np.interp(cut, times, column)) for column in columns)
                frames.append((begin + cut, x, y, z))
            frames.append((end, rest.x, rest.y, rest.z))

        def where(marble: int, time: float) -> XY:
            times, xs, ys, _ = zip(*self._keyframes[marble], strict=True)
            return float(np.interp(time, times, xs)), float(np.interp(time, times, ys))

        for event in landing.events:
            marble = after.marbles[event.marble]
            if isinstance(event, Scored):
                if marble.place:
                    continue  # The game was won before it.
                event = replace(event, points=marble.worth(event.points))
            shifted = replace(event, time=begin + event.time)
            self._effects += effects_of(shifted, self._boards[-1][1], where)
        for rest in landing.marbles:
            if not after.marbles[rest.marble].place:
                self._take_off(before.marbles[rest.marble], end)
        self._time = begin + last
        return end - self._time

    def _take_off(self, marble: Marble, time: float | None) -> None:
        frames = np.array(self._keyframes.pop(marble.number))
        self._pieces.append(
            Piece(
                label=label_of(marble).replace("*", "★"),
                color=theme.MARBLE_COLORS[marble.color],
                times=frames[:, 0],
                track=track_of(self._game.board, frames[:, 1:]),
                edge="#ffffff",
                translucent=marble.special,
                appears=float(frames[0, 0]) or -1.0,
                vanishes=time,
            )
        )

    def _note_status(self, state: GameState) -> None:
        title = result(state) if state.winners else f"turn {state.turn}: {state.color}"
        scores = tuple(self._score(state, seat) for seat in range(len(state.colors)))
        self._statuses.append(Status(self._time, sentence(title)[:-1], self._dice(state), scores))

    def _dice(self, state: GameState) -> tuple[Die, ...]:
        uses = {"kept": Counter(state.dice), "spent": Counter(self._kept) - Counter(state.dice)}
        dice = []
        for face in state.rolled:
            use = "rolled"
            if state.phase != "keep":
                use = next((use for use, faces in uses.items() if faces[face] > 0), "dropped")
                uses.get(use, Counter())[face] -= 1
            dice.append(Die(face, theme.GLYPHS[face], theme.DIE_COLORS[face], use))
        return tuple(dice)

    def _score(self, state: GameState, seat: int) -> Score:
        color, waiting = state.colors[seat], _in_base(state, seat)
        return Score(
            name=f"{color.capitalize()} ({self._game.players[seat]})",
            symbol=theme.GLYPHS[color],
            color=theme.COLORS[color],
            points=state.scores[seat],
            detail=f"{len(waiting)} in base{' ★' * any(m.special for m in waiting)}",
            active=seat in (state.winners or (state.seat,)),
        )


def _in_base(state: GameState, seat: int) -> list[Marble]:
    flying = state.flying and state.marble_of(state.flying)
    return [m for m in state.marbles if (m.seat, m.state) == (seat, "base") and m is not flying]


def _recolored(state: GameState) -> Layout:
    colors = state.ramp_colors
    ramps = {
        n: ramp.model_copy(update={"color": colors[n]}) for n, ramp in state.board.ramps.items()
    }
    return replace(state.board, ramps=ramps)
