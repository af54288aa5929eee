"""A game as a scene: its flights one after another, with pauses to read the dice."""

import math
from collections import Counter, defaultdict
from dataclasses import replace
from functools import lru_cache, partial

import numpy as np

from murmel_sim.board.board import Board
from murmel_sim.board.geometry import seat_of
from murmel_sim.board.layout import Layout, by_name
from murmel_sim.board.primitives import Pocket, Rotor
from murmel_sim.board.values import XY
from murmel_sim.common.drawing import theme
from murmel_sim.common.drawing.scene import Caption, Die, Effect, GamePiece, Scene, Score, Status
from murmel_sim.common.files.wording import sentence
from murmel_sim.common.tabletop.record import game_title
from murmel_sim.game import choices
from murmel_sim.game.actions import (
    Action,
    EndTurn,
    Exchange,
    Keep,
    Landing,
    Launch,
    Open,
    Roll,
    Swing,
)
from murmel_sim.game.commentary import label_of, narrate, result
from murmel_sim.game.record import Game
from murmel_sim.game.situation import Marble
from murmel_sim.game.state import GameState
from murmel_sim.physics.record.events import Launched, Pushed, Scored
from murmel_sim.render import palette
from murmel_sim.render.board.drawing import backdrop_of
from murmel_sim.render.board.levers import swivel_of
from murmel_sim.render.board.plungers import likely_riser
from murmel_sim.render.scenes.effects import effects_of, ramp_ring
from murmel_sim.render.scenes.marbles import rolling_motion, track_of

# Seconds for which each step is shown.
_ROLL, _KEEP, _START, _EXCHANGE = 0.9, 0.5, 0.35, 1.4
# A caught marble rocks for seconds. So long after a flight's last event, it glides to its rest.
_ROCKING, _GLIDE = 0.55, 0.2
_HALO, _MOMENT = 2.0, 1e-3  # radii of a marble, and seconds
_LOOK_EVERY = 0.02  # seconds, for whether a marble has left its plunger


_backdrop = partial(backdrop_of, levers=False, in_play=True)


def game_scene(game: Game, steps: range) -> Scene:
    """What happened in these steps, which may begin in mid-turn."""
    keeps = (a.faces for a in reversed(game.actions[: steps.start]) if isinstance(a, Keep))
    director = _Director(game, game.states[steps.start], next(keeps, ()))
    for step in steps:
        director.show(game.states[step], game.actions[step], game.states[step + 1])
    return director.scene()


class _Director:
    def __init__(self, game: Game, state: GameState, kept: tuple[str, ...]) -> None:
        self._game, self._kept, self._time = game, kept, 0.0
        self._scene = Scene(game_title(game), [(0.0, _backdrop(_recolored(state)))])
        self._keyframes = {m.number: [(0.0, m.x, m.y, m.z)] for m in state.on_board}
        self._starts: defaultdict[int, list[float]] = defaultdict(list)
        self._rotors = by_name(game.board, Rotor)
        self._angles = {name: [(0.0, angle)] for name, angle in state.levers.items()}
        self._put_on_earth(state)
        self._note_status(state)
        self._state = state

    def scene(self) -> Scene:
        if not self._time:
            self._mark_movable(self._state, 0.0, _MOMENT)
        for number in list(self._keyframes):
            self._take_off(self._game.state.marbles[number], None)
        swivels = [swivel_of(self._rotors[n], *np.array(f).T) for n, f in self._angles.items()]
        return replace(self._scene, duration=self._time, swivels=swivels)

    def show(self, before: GameState, action: Action, after: GameState) -> None:
        pause, label, cue = 0.0, "", None
        match action:
            case Roll():
                pause, label = _ROLL, f"Turn {before.turn}"
            case Keep(faces):
                pause, self._kept = _KEEP * choices.can_act(before), faces
            case Exchange(ramps):
                pause, board = _EXCHANGE, _recolored(after)
                self._scene.boards.append((self._time, _backdrop(board)))
                self._scene.effects += [
                    ramp_ring(board, r, self._time, theme.PINK, "swap") for r in ramps
                ]
            case Landing():
                # A flight is told at its end, but its sentence leads to the push.
                pushes = (event.time for event in action.events if isinstance(event, Pushed))
                cue = min((self._time + time for time in pushes), default=None)
                pause = self._fly(before, action, after)
            case _ if after.flying:
                pause = _START
                self._starts[after.marble_of(after.flying).number].append(self._time)
                self._put_on_earth(after)
        for text in narrate(before, action, after):
            self._scene.captions.append(Caption(self._time, label, text, cue))
            cue = None  # A second sentence tells who has won.
        if after.winners or not isinstance(action, EndTurn):
            self._note_status(after)
        if isinstance(action, Keep) and pause:
            self._mark_movable(after, self._time, self._time + pause)
        self._time += pause

    def _mark_movable(self, state: GameState, begin: float, end: float) -> None:
        dice = {"keep": state.rolled, "act": state.dice}.get(state.phase)
        starts = choices.starts(state, dice) if dice is not None else ()
        radius = _HALO * state.board.marble.diameter / 2
        for m in dict.fromkeys(state.marble_of(s) for s in starts if isinstance(s, Open)):
            self._scene.effects.append(Effect("halo", begin, end, m.x, m.y, radius, theme.TEXT))

    def _put_on_earth(self, state: GameState) -> None:
        if isinstance(start := state.flying, Launch):
            seat = seat_of(state.board, start.lane)
            self._keyframes[state.marble_of(start).number] = [(self._time, *seat)]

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
        for swing in landing.levers:
            self._turn(swing, begin, cut)

        def where(marble: int, time: float) -> XY:
            times, xs, ys, _ = zip(*self._keyframes[marble], strict=True)
            return float(np.interp(time, times, xs)), float(np.interp(time, times, ys))

        for event in landing.events:
            marble = after.marbles[event.marble]
            if isinstance(event, Launched):
                self._lift(_recolored(before), event, begin)
            if isinstance(event, Scored):
                if marble.place:
                    continue  # The game was won before it.
                event = replace(event, points=marble.worth(event.points))
            shifted = replace(event, time=begin + event.time)
            self._scene.effects += effects_of(shifted, _recolored(before), where)
        for rest in landing.marbles:
            if not after.marbles[rest.marble].place:
                self._take_off(before.marbles[rest.marble], end)
        self._time = begin + last
        return end - self._time

    def _lift(self, board: Layout, opened: Launched, begin: float) -> None:
        pocket = by_name(board, Pocket).get(opened.place)
        if pocket and pocket.lift:
            frames, start = np.array(self._keyframes[opened.marble]), begin + opened.time
            times = np.arange(start, frames[-1, 0], _LOOK_EVERY)
            x, y = (np.interp(times, frames[:, 0], frames[:, 1 + k]) - pocket.at[k] for k in (0, 1))
            clear = times[np.hypot(x, y) > pocket.radius + board.marble.diameter / 2]
            cleared = min(clear, default=frames[-1, 0])
            self._scene.risers.append(likely_riser(pocket, opened.lean, start, cleared))

    def _turn(self, swing: Swing, begin: float, cut: float) -> None:
        frames, end = self._angles[swing.lever], begin + cut + _GLIDE
        frames.append((begin, frames[-1][1]))
        if swing.points:
            times, angles = zip(*swing.points, strict=True)
            frames += [(begin + time, angle) for time, angle in swing.points if time < cut]
            frames.append((begin + cut, float(np.interp(cut, times, angles))))
        if not self._rotors[swing.lever].swing:  # A spinner skips the whole turns that were cut.
            frames.append((end, frames[-1][1] + math.remainder(swing.angle - frames[-1][1], 360)))
        frames.append((end, swing.angle))

    def _take_off(self, marble: Marble, time: float | None) -> None:
        frames = np.array(self._keyframes.pop(marble.number))
        self._scene.pieces.append(
            GamePiece(
                label=label_of(marble).replace("*", "★"),
                color=palette.MARBLE_COLORS[marble.color],
                times=frames[:, 0],
                track=track_of(self._game.board, frames[:, 1:]),
                edge="#ffffff",
                translucent=marble.special,
                appears=float(frames[0, 0]) or -1.0,
                vanishes=time,
                motion=rolling_motion(self._game.board, frames[:, 0], frames[:, 1:]),
                leads=tuple(self._starts.pop(marble.number, ())),
            )
        )

    def _note_status(self, state: GameState) -> None:
        title = result(state) if state.winners else f"turn {state.turn}: {state.color}"
        scores = tuple(self._score(state, seat) for seat in range(len(state.colors)))
        self._scene.statuses.append(
            Status(self._time, sentence(title)[:-1], self._dice(state), scores)
        )

    def _dice(self, state: GameState) -> tuple[Die, ...]:
        uses = {"kept": Counter(state.dice), "spent": Counter(self._kept) - Counter(state.dice)}
        dice = []
        for face in state.rolled:
            use = "rolled"
            if state.phase != "keep":
                use = next((use for use, faces in uses.items() if faces[face] > 0), "dropped")
                uses.get(use, Counter())[face] -= 1
            dice.append(Die(face, palette.GLYPHS[face], palette.DIE_COLORS[face], use))
        return tuple(dice)

    def _score(self, state: GameState, seat: int) -> Score:
        color, waiting = state.colors[seat], _in_base(state, seat)
        detail = f"{len(waiting)} in base{' ★' * any(m.special for m in waiting)}"
        is_active = seat in (state.winners or (state.seat,))
        return Score.of(color, self._game.players[seat], state.scores[seat], detail, is_active)


def _in_base(state: GameState, seat: int) -> list[Marble]:
    flying = state.flying and state.marble_of(state.flying)
    return [m for m in state.marbles if (m.seat, m.state) == (seat, "base") and m is not flying]


def _recolored(state: GameState) -> Layout:
    if not any(state.exchanged):
        return state.board
    colors = {f"ramps.{name}.color": color for name, color in state.ramp_colors.items()}
    return _with_colors(state.board, tuple(colors.items()))


@lru_cache(maxsize=8)
def _with_colors(board: Board, colors: tuple[tuple[str, str], ...]) -> Board:
    return board.with_values(dict(colors))
