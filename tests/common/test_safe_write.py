import sys
from itertools import count
from pathlib import Path

import pytest

from murmel_sim import InputError, load_board, save
from murmel_sim.common.files import safe_write
from murmel_sim.common.files.safe_write import (
    check_writable,
    discard_unfinished,
    new_folder,
    replacing,
    unused_path,
)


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


def tree(folder):
    return {
        path.relative_to(folder).as_posix(): path.is_file() and path.read_text()
        for path in folder.rglob("*")
    }


def write_folder(path):
    with new_folder(path) as temporary:
        for name in "ab":
            (temporary / name).write_text("new")


def write_file(path):
    with replacing(path) as temporary:
        temporary.write_text("new")


def interrupted(write, path, line, interrupt):
    """Write, with Ctrl-C before that line. Returns whether so many lines were run."""
    lines = count()

    def trace(frame, event, _):
        if event == "line" and next(lines) == line:
            interrupt()
        return trace if frame.f_code.co_filename in (safe_write.__file__, __file__) else None

    earlier = sys.gettrace()
    sys.settrace(trace)
    try:
        write(path)
    except KeyboardInterrupt:
        return True
    finally:
        sys.settrace(earlier)
    return False


@pytest.mark.parametrize("unwinds", [True, False], ids=["in Python", "in a command"])
@pytest.mark.parametrize(
    ("write", "prepare", "whole"),
    [
        (write_folder, lambda _: None, {"x": False, "x/a": "new", "x/b": "new"}),
        (write_folder, Path.mkdir, {"x": False, "x/a": "new", "x/b": "new"}),
        (write_file, lambda path: path.write_text("old"), {"x": "new"}),
    ],
    ids=["new folder", "empty folder", "file"],
)
def test_ctrl_c_at_any_line_leaves_all_or_nothing(
    tmp_path, monkeypatch, write, prepare, whole, unwinds
):
    def interrupt():
        if not unwinds:
            discard_unfinished()
            left.append(tree(folder))  # A command's process ends here.
        raise KeyboardInterrupt

    for line in count():
        (folder := tmp_path / str(line)).mkdir()
        monkeypatch.setattr("tempfile.tempdir", str(folder))
        prepare(folder / "x")
        before, left = tree(folder), []
        if not interrupted(write, folder / "x", line, interrupt):
            break
        assert [*left, tree(folder)][0] in (before, whole), line
    assert line > 10
    assert tree(folder) == whole


@pytest.mark.parametrize("is_there", [False, True])
def test_a_folder_that_is_filled_meanwhile_is_left_alone(tmp_path, is_there):
    def write_second():
        with new_folder(tmp_path / "x") as temporary:
            (temporary / "a").write_text("second")
            (temporary / "b").write_text("second")
            (tmp_path / "x").mkdir(exist_ok=True)
            (tmp_path / "x" / "b").write_text("first")

    if is_there:
        (tmp_path / "x").mkdir()
    with pytest.raises(InputError, match="x: cannot be written: it is no empty folder"):
        write_second()
    assert tree(tmp_path) == {"x": False, "x/b": "first"}


def test_the_working_folder_can_be_filled_and_missing_parents_are_made(tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)
    write_folder(Path())
    write_folder(Path("c/d"))
    assert set(tree(Path())) == {"a", "b", "c", "c/d", "c/d/a", "c/d/b"}
    assert Path("c/d").stat().st_mode == Path("c").stat().st_mode
