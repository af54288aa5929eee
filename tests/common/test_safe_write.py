from pathlib import Path

import pytest

from murmel_sim import InputError, load_board, save
from murmel_sim.common.files.safe_write import check_writable, replacing, unused_path


def test_a_failed_write_leaves_the_old_file_and_nothing_else(tmp_path):
    target = tmp_path / "a.csv"
    target.write_text("old")

    def write_half():
        with replacing(target) as temporary:
            temporary.write_text("half")
            raise OSError(28, "No space left on device")

    with pytest.raises(InputError, match=r"a\.csv: cannot be written: No space left"):
        write_half()
    assert target.read_text() == "old"
    assert list(tmp_path.iterdir()) == [target]


def test_a_link_is_written_through(tmp_path):
    (tmp_path / "real.csv").write_text("old")
    (tmp_path / "link.csv").symlink_to("real.csv")
    with replacing(tmp_path / "link.csv") as temporary:
        temporary.write_text("new")
    assert (tmp_path / "real.csv").read_text() == "new"


def test_unused_path_counts_up(tmp_path):
    for name in ("a.png", "a-2.png"):
        (tmp_path / name).touch()
    assert unused_path(tmp_path / "a.png").name == "a-3.png"


def test_a_read_only_file_is_not_replaced(tmp_path):
    (target := tmp_path / "a.png").write_text("old")
    target.chmod(0o444)
    with pytest.raises(InputError, match=r"a\.png: cannot be written: it is read-only"):
        save(load_board("single-ramp"), target)
    assert target.read_text() == "old"


@pytest.mark.skipif(not Path("/proc/self").is_dir(), reason="needs a folder that takes no file")
def test_a_folder_is_tried_and_not_only_asked(monkeypatch):
    monkeypatch.setattr("os.access", lambda *_: True)  # as on Windows
    with pytest.raises(InputError, match="cannot be written"):
        check_writable(Path("/proc/self/a.png"))
