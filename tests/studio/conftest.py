from contextlib import ExitStack
from pathlib import Path

import httpx
import pytest
from playwright.sync_api import expect

from murmel_sim.cli.studio import Opening, open_workspace
from murmel_sim.studio.painter import Painter
from murmel_sim.studio.server import serving

expect.set_options(timeout=30_000)  # Flights and drawing share the cores with other tests.

# Small, so that it flies and draws quickly, and mirrored about x = 0.
FORK = """\
# A fork, for the tests.
name: Fork
tilt: 3  # gentle
earth:
  top: {at: [0, 0]}
ramps:
  left: {at: [-30, 80], color: red}  # the left one
  right: {at: [30, 80], color: blue}
planets:
  Mars: {ramp: left, color: red}
milky_way:
  west: {at: [-30, 200], points: 1}
  east: {at: [30, 200], points: 2}
lanes:
  - [top, left, [-40, 140], west]
  - [top, right, [40, 140], east]
floor: {rolling_resistance: 0.02}
"""


@pytest.fixture
def board_path(empty_folder):
    path = Path("board.yaml")
    path.write_text(FORK)
    return path


@pytest.fixture(scope="session")
def painter():
    """One for all studios, as each would take a second to import matplotlib."""
    painter = Painter()
    close, painter.close = painter.close, lambda: None
    yield painter
    close()


@pytest.fixture
def start(board_path, painter):
    """Starts a studio on board.yaml. Returns a client for its address."""
    with ExitStack() as stack:

        def start(board="board.yaml", **options):
            workspace = open_workspace(Opening(board, seed=7, **options))
            workspace.painter = painter
            address = stack.enter_context(serving(workspace))
            client = stack.enter_context(
                httpx.Client(base_url=address, trust_env=False, timeout=60)
            )
            client.workspace = workspace
            return client

        yield start


@pytest.fixture
def visit(browser, start):
    """Opens a studio in Chromium. The test fails on a script's error, or a request elsewhere."""
    context, faults = browser.new_context(viewport={"width": 1366, "height": 768}), []

    def visit(view="", beside=None, flies=True, **options):
        """``beside`` is a page whose studio gets a further tab. It is quicker without flights."""
        address = beside.url.partition("#")[0] if beside else str(start(**options).base_url)
        page = context.new_page()
        own = (address, "blob:", "data:")
        page.on("pageerror", lambda error: faults.append(error))
        page.on("request", lambda request: request.url.startswith(own) or faults.append(request))
        if not flies:
            page.route("**/api/shares", lambda route: route.abort())
        page.goto(f"{address}#{view}")
        return page

    yield visit
    context.close()
    assert faults == []
