"""Serve a workspace on loopback."""

import os
import secrets
import socket
import threading
from collections.abc import Iterator
from contextlib import closing, contextmanager

import uvicorn

from murmel_sim.common.files.problems import InputError
from murmel_sim.studio.app import create_app
from murmel_sim.studio.guard import Guard
from murmel_sim.studio.workspace import Workspace

_LOOPBACK = "127.0.0.1"


@contextmanager
def serving(workspace: Workspace, port: int = 0) -> Iterator[str]:
    """Yields the page's address. The server has a thread, so that Ctrl-C stays the caller's."""
    with _listening(port) as listener, closing(workspace.painter):
        workspace.warm_up()
        port, token = listener.getsockname()[1], secrets.token_urlsafe(24)
        config = uvicorn.Config(
            Guard(create_app(workspace), port, token),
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
