"""What the page may ask. It sends its text each time, and never a path."""

import asyncio
import json
from collections.abc import AsyncIterator
from contextlib import suppress
from dataclasses import replace
from typing import Annotated, Literal
from uuid import UUID
from weakref import WeakValueDictionary

from fastapi import FastAPI, Request, Response
from fastapi.concurrency import run_in_threadpool
from fastapi.responses import StreamingResponse
from pydantic import Base64Bytes, Field

from murmel_sim.board import cell
from murmel_sim.board.board import MURMEL7
from murmel_sim.board.whole_game import read_size, whole_game
from murmel_sim.common.drawing.player import scene_data, solid_data
from murmel_sim.common.files.fields import parse_number
from murmel_sim.common.files.file_versions import version_of
from murmel_sim.common.files.problems import InputError, Problem, unknown
from murmel_sim.common.files.text_files import read_text
from murmel_sim.common.files.tracks import bundled_tracks
from murmel_sim.render.board.drawing import backdrop_of
from murmel_sim.render.scenes.flight import flight_scene
from murmel_sim.studio.actions import Form, PartAction
from murmel_sim.studio.page_data import (
    draft_data,
    palette_data,
    problems_data,
    shares_data,
    why_data,
)
from murmel_sim.studio.photos import add_photos
from murmel_sim.studio.planets import with_planets_in_step
from murmel_sim.studio.sampling import FlightSetup, FlightsOfGames, SampleRun
from murmel_sim.studio.tuner import TuningRun, TypedTask
from murmel_sim.studio.workspace import Workspace
from murmel_sim.workshop.drawings.reading import NoUnitsError, board_from_drawing

Game = Literal["murmel7", "rotar"]


class _Text(Form):
    text: Annotated[str, Field(max_length=10**6)]


class _Edit(_Text):
    """``typed_over`` is the last readable text, if this one was typed in its place."""

    values: dict[str, float | str | None] = Field(default_factory=dict)
    action: PartAction | None = None
    typed_over: str | None = None


class _Template(Form):
    track: str | None = None


class _Wood(Form):
    size: str


class _Drawing(Form):
    name: Annotated[str, Field(max_length=255)]
    content: Base64Bytes
    width: str | None = None


class _Number(_Text):
    label: str
    unit: str


class _Slot(Form):
    slot: UUID


class _Keep(_Slot):
    """An unsaved text and the file's version that it was made from, or None to empty the slot."""

    text: str | None
    version: str


class _Discard(_Slot, _Text):
    pass


class _Save(_Text):
    version: str
    overwrite: bool = False


class _Flights(_Text):
    setup: FlightSetup = FlightSetup()


class _Run(_Flights):
    """With ``games``, ``flights`` counts those. ``saved`` is a text to compare with."""

    flights: Annotated[int, Field(ge=1, le=100_000)]
    games: FlightsOfGames | None = None
    saved: Annotated[str, Field(max_length=10**6)] | None = None


class _Flight(_Flights):
    """One of the shares' flights, by its ``number`` among all, or among those to a ``place``."""

    number: Annotated[int, Field(ge=0)]
    place: str | None = None
    games: FlightsOfGames | None = None


class _Why(_Flights):
    ramp: str


class _Tuning(_Text):
    task: TypedTask


class _Stop(Form):
    run: int


class _NewGame(_Text):
    players: list[str]


class _Advance(Form):
    position: str
    choice: int | None = None


def add_routes(app: FastAPI, workspace: Workspace) -> None:
    _add_editing(app, workspace)
    add_photos(app, workspace)
    _add_saving(app, workspace)
    _add_flying(app, workspace)
    _add_tuning(app, workspace)
    _add_playing(app, workspace)


def _add_editing(app: FastAPI, workspace: Workspace) -> None:
    storage = workspace.storage

    @app.post("/api/open")
    def open_page() -> Response:
        games = {
            name: {
                "title": match.playable.title,
                "save": str(match.path_of_next_game),
                "bots": list(match.playable.commands.kind._bots),
                "begun": match.game is not None,
            }
            for name, match in workspace.matches.items()
        }
        files = {"target": str(storage.target), "bundled": storage.is_bundled, "games": games}
        spacing = (cell.ACROSS, cell.DOWN)
        offers = {"palette": palette_data(), "tracks": MURMEL7.tracks, "spacing": spacing}
        first = {"saved": storage.saved(), "firstEdit": storage.first_edit}
        return _json(first | files | offers)

    @app.post("/api/template")
    def template(form: _Template) -> Response:
        if form.track not in (None, *MURMEL7.tracks):
            raise InputError(unknown("track", str(form.track), MURMEL7.tracks))
        return _json(
            read_text(bundled_tracks()[form.track], form.track) if form.track else cell.BLANK
        )

    @app.post("/api/whole-game")
    def game_for_wood(form: _Wood) -> Response:
        game = whole_game(*read_size(form.size))
        return _json({"text": game.board, "notes": game.notes})

    @app.post("/api/drawing")
    def drawing(form: _Drawing) -> Response:
        try:
            return _json(board_from_drawing(form.content, form.name, form.width))
        except NoUnitsError as error:
            return _json({"question": str(error)})

    @app.post("/api/draft")
    def draft(form: _Edit) -> Response:
        before = after = workspace.draft(form.text)
        made: list[str] = []
        if form.action:
            text, made = before.text_after(form.action)
            after = workspace.draft(text)
        elif form.values:
            after = before.with_values(form.values)
        elif form.typed_over is not None:
            before = workspace.draft(form.typed_over)
        after = with_planets_in_step(before, after, is_typed=form.typed_over is not None)
        return _json(draft_data(after) | {"made": made})

    @app.post("/api/number")
    def number(form: _Number) -> Response:
        try:
            return _json(parse_number(form.text, "degrees" if form.unit == "°" else form.unit))
        except ValueError as error:
            raise InputError(Problem(str(error), form.label)) from None

    @app.post("/api/warnings")
    def warnings(form: _Text) -> Response:
        return _json(problems_data(workspace.draft(form.text).checked().warnings))

    @app.post("/api/picture")
    def picture(form: _Text) -> Response:
        board = workspace.draft(form.text).checked()
        return _svg(workspace.painter.svg(backdrop_of(board, levers=False)))

    @app.post("/api/solid")
    def solid(form: _Text) -> Response:
        return _json(
            solid_data(backdrop_of(workspace.draft(form.text).checked()), workspace.painter.svg)
        )


def _add_saving(app: FastAPI, workspace: Workspace) -> None:
    storage = workspace.storage

    @app.post("/api/save")
    def save(form: _Save) -> Response:
        return _json(storage.save(form.text, form.version, form.overwrite))

    @app.post("/api/reread")
    def reread() -> Response:
        return _json(storage.saved(from_target=True))

    @app.post("/api/disk")
    def disk(form: _Slot) -> Response:
        unsaved = storage.unsaved.on_offer(form.slot)
        return _json({"version": version_of(storage.target), "unsaved": unsaved})

    @app.post("/api/keep")
    def keep(form: _Keep) -> None:
        if form.text is None:
            storage.unsaved.release(form.slot)
        else:
            storage.unsaved.keep(form.slot, form.text, form.version)

    @app.post("/api/discard")
    def discard(form: _Discard) -> None:
        storage.unsaved.discard(form.text, spared_slot=form.slot)


def _add_flying(app: FastAPI, workspace: Workspace) -> None:
    @app.post("/api/resting")
    def resting(form: _Flights) -> Response:
        marbles = workspace.sample(form.text, form.setup).resting
        return _json([(marble.x, marble.y) for marble in marbles])

    @app.post("/api/shares")
    def shares(form: _Run, request: Request) -> Response:
        """Stream a line for each round, also of the saved board's, until the page hangs up."""

        def run_of(text: str) -> SampleRun:
            if form.games:
                return SampleRun(workspace.games(text), form.flights, form.games)
            return SampleRun(workspace.sample(text, form.setup), form.flights)

        now, saved = run_of(form.text), None
        if form.saved not in (None, form.text):
            with suppress(InputError):  # It has errors, or lacks a place of the setup.
                saved = run_of(str(form.saved))

        def next_line() -> str:
            (saved if saved and now.is_whole else now).go_on()
            assert now.stops
            data = shares_data(now.stops, saved.stops if saved else None) | {
                "isWhole": now.is_whole
            }
            return json.dumps(data) + "\n"

        async def rounds() -> AsyncIterator[str]:
            while not await request.is_disconnected():
                if workspace.first_flight.is_alive():
                    await asyncio.sleep(0.05)  # Or each edit would hold a thread until then.
                    continue
                yield await run_in_threadpool(next_line)
                if now.is_whole and (not saved or saved.is_whole):
                    return

        return StreamingResponse(rounds(), media_type="application/x-ndjson")

    @app.post("/api/why")
    def why(form: _Why) -> Response:
        return _json(why_data(workspace.sample(form.text, form.setup).why(form.ramp)))

    @app.post("/api/flight")
    def flight(form: _Flight) -> Response:
        if form.games and form.place is not None:
            game, step = workspace.games(form.text).flight_to(form.place, form.number, form.games)
            scene = replace(game._scene(range(step - 1, step + 1)), statuses=[])
            title = f"Turn {game.states[step].turn} of the game with seed {game.seed}"
            return _json({"title": title, "scene": scene_data(scene), "resting": []})
        sample, number = workspace.sample(form.text, form.setup), form.number
        number = number if form.place is None else sample.flight_to(form.place, number)
        scene = flight_scene(sample.flight(number))
        shown = {"title": scene.subtitle, "scene": scene_data(scene)}
        return _json(shown | {"resting": sample.indices})


def _add_tuning(app: FastAPI, workspace: Workspace) -> None:
    runs: WeakValueDictionary[int, TuningRun] = WeakValueDictionary()

    @app.post("/api/tune")
    def tune(form: _Tuning, request: Request) -> Response:
        """Stream the search's progress, and then its result. It ends if the page hangs up."""
        board = workspace.draft(form.text).checked()
        run = TuningRun(board, form.task, workspace.seed, workspace.jobs)
        runs[id(run)] = run

        async def reports() -> AsyncIterator[str]:
            result = asyncio.ensure_future(run_in_threadpool(run.result))
            try:
                while not result.done() and not await request.is_disconnected():
                    yield json.dumps(run.progress | {"run": id(run)}) + "\n"
                    await asyncio.wait([result], timeout=0.25)
            finally:
                run.abandon.set()
            yield json.dumps(run.progress | {"result": await result}, default=vars) + "\n"

        return StreamingResponse(reports(), media_type="application/x-ndjson")

    @app.post("/api/tune/stop")
    def stop(form: _Stop) -> None:
        if run := runs.get(form.run):
            run.stop.set()

    @app.post("/api/tune/save")
    def save_goals(form: _Tuning) -> Response:
        board = workspace.draft(form.text).checked()
        return _json(str(workspace.goals_file.save(form.task, board)))


def _add_playing(app: FastAPI, workspace: Workspace) -> None:
    matches = workspace.matches

    @app.post("/api/{game}/report")
    def report(game: Game) -> Response:
        return _json(matches[game].report())

    @app.post("/api/{game}/begin")
    def begin(game: Game, form: _NewGame) -> Response:
        board = workspace.board_for(game, form.text)
        return _json(matches[game].begin(board, form.players))

    @app.post("/api/{game}/advance")
    def advance(game: Game, form: _Advance) -> Response:
        return _json(matches[game].advance(form.position, form.choice))

    @app.post("/api/{game}/picture")
    def picture(game: Game, form: _Text) -> Response:
        backdrop = matches[game].backdrop(lambda: workspace.board_for(game, form.text))
        return _svg(workspace.painter.svg(backdrop))

    @app.post("/api/{game}/solid")
    def solid(game: Game, form: _Text) -> Response:
        backdrop = matches[game].backdrop(lambda: workspace.board_for(game, form.text))
        return _json(solid_data(backdrop, workspace.painter.svg))


def _json(data: object) -> Response:
    """Return a JSON response, without FastAPI's encoder, which is slower than the flights."""
    return Response(json.dumps(data, default=vars), media_type="application/json")


def _svg(picture: bytes) -> Response:
    return Response(picture, media_type="image/svg+xml")
