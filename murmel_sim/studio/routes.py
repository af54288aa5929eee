"""What the page may ask. It sends its text each time, and never a path."""

import asyncio
import json
from collections.abc import AsyncIterator
from typing import Annotated, Literal
from uuid import UUID

from fastapi import FastAPI, Request, Response
from fastapi.concurrency import run_in_threadpool
from fastapi.responses import StreamingResponse
from pydantic import BaseModel, ConfigDict, Field

from murmel_sim.common.drawing.player import scene_data, solid_data
from murmel_sim.common.files.fields import parse_number
from murmel_sim.common.files.problems import InputError, Problem
from murmel_sim.render.board_drawing import backdrop_of
from murmel_sim.render.flight_scene import flight_scene
from murmel_sim.studio.document import Saved
from murmel_sim.studio.page_data import draft_data, problems_data, shares_data, why_data
from murmel_sim.studio.planets import with_planets_in_step
from murmel_sim.studio.sampling import Setup
from murmel_sim.studio.workspace import Workspace

Game = Literal["murmel7", "rotar"]


class _Form(BaseModel):
    model_config = ConfigDict(extra="forbid")


class _Text(_Form):
    text: Annotated[str, Field(max_length=10**6)]


class _Edit(_Text):
    values: dict[str, float | str | None] = {}


class _Number(_Text):
    label: str
    unit: Literal["", "mm", "mm/s", "°"]


class _Tab(_Form):
    tab: UUID


class _Keep(_Tab):
    """A tab's unsaved text to keep, or None once it has none."""

    text: str | None
    base: Saved


class _Discard(_Tab, _Text):
    pass


class _Save(_Text):
    version: str
    overwrite: bool = False


class _Flights(_Text):
    setup: Setup = Setup()


class _Run(_Flights):
    flights: Annotated[int, Field(ge=1, le=100_000)]


class _Flight(_Flights):
    """Asks for one flight by ``number``, among those that ended at ``place`` if one is given.

    If it ``is_counted``, the number is that of the shares' flights.
    """

    number: Annotated[int, Field(ge=0)]
    place: str | None = None
    is_counted: bool = False


class _Why(_Flights):
    ramp: str


class _NewGame(_Text):
    players: list[str]
    overwrite: bool = False


class _Move(_Form):
    position: str
    choice: int | None = None


def add_routes(app: FastAPI, workspace: Workspace) -> None:
    _add_editing(app, workspace)
    _add_saving(app, workspace)
    _add_flying(app, workspace)
    _add_playing(app, workspace)


def _add_editing(app: FastAPI, workspace: Workspace) -> None:
    document = workspace.document

    @app.post("/api/open")
    def open_page() -> Response:
        games = {
            name: {
                "title": match.kind.title,
                "save": str(match.path),
                "bots": list(match.kind.commands.kind._bots),
                "begun": match.game is not None,
            }
            for name, match in workspace.matches.items()
        }
        files = {"target": str(document.target), "bundled": document.is_bundled, "games": games}
        return _json({"saved": document.saved(), "firstEdit": document.first_edit, **files})

    @app.post("/api/draft")
    def draft(form: _Edit) -> Response:
        before = workspace.draft(form.text)
        after = workspace.draft(before.text_with(form.values)) if form.values else before
        return _json(draft_data(with_planets_in_step(before, after, document.stem)))

    @app.post("/api/number")
    def number(form: _Number) -> Response:
        try:
            return _json(parse_number(form.text, form.unit.replace("°", "degrees")))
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
        return _json(solid_data(backdrop_of(workspace.draft(form.text).checked())))


def _add_saving(app: FastAPI, workspace: Workspace) -> None:
    document = workspace.document

    @app.post("/api/save")
    def save(form: _Save) -> Response:
        return _json(document.save(form.text, form.version, form.overwrite))

    @app.post("/api/reread")
    def reread() -> Response:
        return _json(document.saved(from_target=True))

    @app.post("/api/disk")
    def disk(form: _Tab) -> Response:
        return _json(document.on_disk(form.tab))

    @app.post("/api/keep")
    def keep(form: _Keep) -> None:
        if form.text is None:
            document.unsaved.release(form.tab)
        else:
            document.unsaved.keep(form.tab, form.text, form.base.text, form.base.version)

    @app.post("/api/discard")
    def discard(form: _Discard) -> None:
        document.unsaved.discard(form.text, spared_tab=form.tab)


def _add_flying(app: FastAPI, workspace: Workspace) -> None:
    @app.post("/api/resting")
    def resting(form: _Flights) -> Response:
        marbles = workspace.sample(form.text, form.setup).resting
        return _json([(marble.x, marble.y) for marble in marbles])

    @app.post("/api/shares")
    def shares(form: _Run, request: Request) -> Response:
        """Stream the shares, a line for each round of flights, until the page hangs up."""
        sample = workspace.sample(form.text, form.setup)

        async def rounds() -> AsyncIterator[str]:
            flown = 0
            while flown < form.flights and not await request.is_disconnected():
                if workspace.first_flight.is_alive():
                    await asyncio.sleep(0.05)  # Or each edit would hold a thread until then.
                    continue
                data = await run_in_threadpool(lambda: shares_data(sample.further(form.flights)))
                flown = data["flights"]
                yield json.dumps(data) + "\n"

        return StreamingResponse(rounds(), media_type="application/x-ndjson")

    @app.post("/api/why")
    def why(form: _Why) -> Response:
        return _json(why_data(workspace.sample(form.text, form.setup).why(form.ramp)))

    @app.post("/api/flight")
    def flight(form: _Flight) -> Response:
        board, number = workspace.draft(form.text).checked(), form.number
        setup = form.setup.by_place(board)
        resting = [None, *range(len(setup.resting))]
        if form.place is None and not form.is_counted:
            setup, resting = setup.opened()
        elif form.place is not None:
            number = workspace.sample(form.text, form.setup).flight_to(form.place, number)
        scene = flight_scene(setup.flight(board, workspace.seed, number))
        return _json({"title": scene.subtitle, "scene": scene_data(scene), "resting": resting})


def _add_playing(app: FastAPI, workspace: Workspace) -> None:
    matches = workspace.matches

    @app.post("/api/{game}/report")
    def report(game: Game) -> Response:
        return _json(matches[game].report())

    @app.post("/api/{game}/begin")
    def begin(game: Game, form: _NewGame) -> Response:
        board = workspace.board_for(game, form.text)
        return _json(matches[game].begin(board, form.players, form.overwrite))

    @app.post("/api/{game}/advance")
    def advance(game: Game, form: _Move) -> Response:
        return _json(matches[game].advance(form.position, form.choice))

    @app.post("/api/{game}/picture")
    def picture(game: Game, form: _Text) -> Response:
        backdrop = matches[game].backdrop(lambda: workspace.board_for(game, form.text))
        return _svg(workspace.painter.svg(backdrop))

    @app.post("/api/{game}/solid")
    def solid(game: Game, form: _Text) -> Response:
        backdrop = matches[game].backdrop(lambda: workspace.board_for(game, form.text))
        return _json(solid_data(backdrop))


def _json(data: object) -> Response:
    """Return a JSON response, without FastAPI's encoder, which is slower than the flights."""
    return Response(json.dumps(data, default=vars), media_type="application/json")


def _svg(picture: bytes) -> Response:
    return Response(picture, media_type="image/svg+xml")
