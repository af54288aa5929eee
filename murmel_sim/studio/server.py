"""Serve a workspace on loopback, and only to the page whose address was printed."""

import os
import secrets
import socket
import threading
from collections.abc import Iterator
from contextlib import closing, contextmanager
from pathlib import Path
from string import Template

import uvicorn
from fastapi import FastAPI, HTTPException, Request, Response
from fastapi.exceptions import RequestValidationError
from fastapi.responses import FileResponse, HTMLResponse, JSONResponse
from starlette.datastructures import Headers, MutableHeaders
from starlette.responses import PlainTextResponse
from starlette.types import ASGIApp, Message, Receive, Scope, Send

from murmel_sim.common.drawing.player import player_markup
from murmel_sim.common.files.file_versions import ConflictError
from murmel_sim.common.files.problems import InputError
from murmel_sim.studio.routes import add_routes
from murmel_sim.studio.workspace import Workspace

_LOOPBACK = "127.0.0.1"
_HEADERS = {
    "Content-Security-Policy": (
        "default-src 'self'; img-src blob: data:; style-src 'self' 'unsafe-inline'; "
        "frame-ancestors 'none'"
    ),
    "Cache-Control": "no-store",
    "Referrer-Policy": "same-origin",
    "X-Content-Type-Options": "nosniff",
}
_OWN = Path(__file__).parent / "web"
_PLAYER = _OWN.parent.parent / "common" / "drawing" / "web"
# Windows' registry may call a script plain text, which browsers refuse as a module.
_TYPES = {".js": "text/javascript", ".css": "text/css"}


@contextmanager
def serving(workspace: Workspace, port: int = 0) -> Iterator[str]:
    """Yields the page's address. The server has a thread, so that Ctrl-C stays the caller's."""
    with _listening(port) as listener, closing(workspace.painter):
        workspace.warm_up()
        port, token = listener.getsockname()[1], secrets.token_urlsafe(24)
        config = uvicorn.Config(
            _Guard(_app_for(workspace), port, token),
            log_level="warning",
            lifespan="off",
            ws="none",
            proxy_headers=False,
            timeout_graceful_shutdown=2,
        )
        server = uvicorn.Server(config)
        thread = threading.Thread(target=server.run, args=([listener],), daemon=True)
        thread.start()
        try:
            yield f"http://{_LOOPBACK}:{port}/{token}/"
        finally:
            server.should_exit = True
            thread.join()


def _listening(port: int) -> socket.socket:
    try:
        listener = socket.create_server((_LOOPBACK, port))
    except OSError as error:
        reason = os.strerror(error.errno).lower() if error.errno else error
        raise InputError(f"port {port}: {reason}; leave out --port for a free one") from None
    # Connections inherit this. Without it, each answer's body waits some 40 ms behind its head.
    listener.setsockopt(socket.IPPROTO_TCP, socket.TCP_NODELAY, 1)
    return listener


def _app_for(workspace: Workspace) -> FastAPI:
    app = FastAPI(openapi_url=None)
    files = {
        path.relative_to(folder).as_posix(): path
        for folder in (_PLAYER, _OWN)
        for path in folder.rglob("*")
        if path.suffix in _TYPES
    }

    @app.get("/")
    def page() -> Response:
        shell = Template((_OWN / "index.html").read_text(encoding="utf-8"))
        return HTMLResponse(shell.substitute(player_markup()))

    @app.get("/web/{name:path}")
    def file(name: str) -> Response:
        if name not in files:
            raise HTTPException(404)
        return FileResponse(files[name], media_type=_TYPES[files[name].suffix])

    @app.exception_handler(InputError)
    @app.exception_handler(ConflictError)
    def refuse(_: Request, error: Exception) -> Response:
        return JSONResponse({"detail": str(error)}, 400 if isinstance(error, InputError) else 409)

    @app.exception_handler(RequestValidationError)
    def refuse_form(_: Request, error: RequestValidationError) -> Response:
        first = error.errors()[0]
        return JSONResponse(
            {"detail": f"{first['loc'][-1]}: {first['msg'].removeprefix('Value error, ')}"}, 400
        )

    add_routes(app, workspace)
    return app


class _Guard:
    """Refuses paths that do not begin with the token. A cookie would reach other local ports."""

    def __init__(self, app: ASGIApp, port: int, token: str) -> None:
        self._app, self._token = app, token
        suffixes = [f":{port}", *[""] * (port == 80)]
        self._hosts = {name + end for name in ("127.0.0.1", "localhost") for end in suffixes}

    async def __call__(self, scope: Scope, receive: Receive, send: Send) -> None:
        async def send_guarded(message: Message) -> None:
            if message["type"] == "http.response.start":
                MutableHeaders(scope=message).update(_HEADERS)
            await send(message)

        if refusal := self._refusal(scope):
            await PlainTextResponse(refusal, 403)(scope, receive, send_guarded)
        else:
            await self._app({**scope, "root_path": f"/{self._token}"}, receive, send_guarded)

    def _refusal(self, scope: Scope) -> str | None:
        headers = Headers(scope=scope)
        if (host := headers.get("host")) not in self._hosts:
            return "The studio answers only at 127.0.0.1 and localhost."
        if headers.get("origin") not in (None, f"http://{host}"):
            return "The studio answers only its own page."
        given = scope["path"].removeprefix("/").partition("/")[0]
        if not secrets.compare_digest(given.encode(errors="replace"), self._token.encode()):
            return "Open the whole address that `murmel studio` printed. It is new each time."
        return None
