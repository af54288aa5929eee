from random import Random

import matplotlib
import pytest
from helpers import FLICKED, HOSTILE, SMALL, STARTER, program
from hypothesis import settings
from playwright.sync_api import sync_playwright

import murmel_sim as ms

matplotlib.use("Agg")
settings.register_profile("seeded", derandomize=True, deadline=None, database=None)
settings.load_profile("seeded")


def pytest_collection_modifyitems(items):
    for item in items:
        if {"playwright", "firefox"} & set(getattr(item, "fixturenames", ())):
            item.add_marker("browser")


@pytest.fixture(autouse=True)
def repeatable_seeds(request, monkeypatch):
    """Calls without a seed get the same ones in every run. Commands still need `--seed`."""
    monkeypatch.setattr("secrets.randbelow", Random(request.node.nodeid).randrange)


@pytest.fixture(scope="session")
def flicked():
    """It never changes, and its games are quicker than those of the bundled one."""
    return ms.load_board(FLICKED)


@pytest.fixture(scope="session", params=["flicked", "bundled"])
def game_board(request):
    """Two whole games. The bundled one lifts, with play, and has sanded edges and rough walls."""
    return ms.load_board(FLICKED if request.param == "flicked" else "murmel7")


@pytest.fixture(scope="session")
def starter():
    """A game board with the default sizes, whose rims catch flicked marbles."""
    return ms.load_board(STARTER)


@pytest.fixture
def empty_folder(tmp_path, monkeypatch):
    """To run commands in, without a screen."""
    monkeypatch.chdir(tmp_path)
    for name in ("DISPLAY", "WAYLAND_DISPLAY", "BROWSER"):
        monkeypatch.delenv(name, raising=False)


@pytest.fixture
def load(tmp_path, monkeypatch):
    """Save text or bytes as board.yaml in the working folder, and load it."""
    monkeypatch.chdir(tmp_path)

    def load(content):
        data = content.encode() if isinstance(content, str) else content
        (tmp_path / "board.yaml").write_bytes(data)
        return ms.load_board("board.yaml")

    return load


@pytest.fixture
def errors(load):
    def errors(content):
        with pytest.raises(ms.InputError) as caught:
            load(content)
        return [str(problem) for problem in caught.value.problems]

    return errors


@pytest.fixture
def hostile_board(load):
    text = SMALL.replace("Café", f"'{HOSTILE}'").replace("end", f"'{HOSTILE}!'")
    return load(
        text.replace("a2", f"'{HOSTILE}'") + f"planets: {{'{HOSTILE}': {{ramp: a1, color: red}}}}"
    )


@pytest.fixture(scope="module")
def playwright():
    with sync_playwright() as playwright:
        yield playwright


@pytest.fixture(scope="module")
def browser(playwright):
    path = program("chromium", "chromium-browser", "google-chrome")
    return playwright.chromium.launch(executable_path=path)


@pytest.fixture
def page(browser):
    context = browser.new_context(offline=True, reduced_motion="reduce")
    page, faults = context.new_page(), []
    page.on("pageerror", lambda error: faults.append(error))
    page.on("request", lambda r: r.url.startswith(("file:", "data:")) or faults.append(r.url))
    yield page
    context.close()
    assert faults == []
