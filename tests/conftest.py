import matplotlib
import pytest
from helpers import HOSTILE, SMALL
from hypothesis import settings

import murmel_sim as ms

matplotlib.use("Agg")
settings.register_profile("seeded", derandomize=True, deadline=None, database=None)
settings.load_profile("seeded")


@pytest.fixture(scope="session")
def murmel7():
    return ms.load_board("murmel7")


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
