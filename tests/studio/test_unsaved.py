"""No version of the board is lost, and the page says truly what is on disk."""

import re
from pathlib import Path

import pytest
from playwright.sync_api import expect

FOLDER = Path(".murmel-unsaved")


def click(where, name):
    where.get_by_role("button", name=name, exact=True).click()


def set_tilt(page, tilt):
    """Returns the new text, once the studio has been asked to keep it."""
    expect(page.locator("#yaml")).to_have_value(re.compile("tilt"))
    text = re.sub(r"tilt: \d+", f"tilt: {tilt}", page.locator("#yaml").input_value())
    with page.expect_response(
        lambda r: r.url.endswith("keep") and f"tilt: {tilt}" in r.request.post_data
    ):
        page.fill("#yaml", text)
    return text


def offer(page, tilt):
    return page.locator("#unsaved li", has_text=f"tilt: {tilt}")


def save(page, name="board.yaml"):
    click(page, "Save")
    expect(page.locator("#file-state")).to_have_text(f"Saved in {name}")


def test_the_edits_of_two_closed_tabs_are_offered_by_the_next_studio(visit, board_path):
    first = visit()
    second = visit(beside=first)
    four, five = set_tilt(first, 4), set_tilt(second, 5)
    first.reload()
    expect(first.locator("#yaml")).to_have_value(four)
    first.close()
    second.close()
    board_path.write_text(board_path.read_text() + "# from an editor\n")
    (FOLDER / "damaged.json").write_text("{")

    page = visit()
    expect(page.locator("#unsaved li")).to_have_count(2)
    click(offer(page, 4), "Restore")
    expect(page.locator("#yaml")).to_have_value(four)
    click(offer(page, 5), "Restore")
    expect(page.locator("#yaml")).to_have_value(five)
    expect(offer(page, 4)).to_be_visible()
    click(page, "Save")
    click(page, "Overwrite it")
    expect(page.locator("#unsaved li", has_text="# from an editor")).to_be_visible()
    assert board_path.read_text() == five

    click(offer(page, 4), "Discard")
    click(page, "Discard it")
    expect(page.locator("#unsaved li")).to_have_count(1)
    assert (FOLDER / "damaged.json").exists()


def test_the_version_that_load_it_replaced_is_offered_by_the_next_studio(visit, board_path):
    page = visit()
    mine = set_tilt(page, 4)
    board_path.write_text(theirs := mine.replace("tilt: 4", "tilt: 5"))
    click(page, "Save")
    click(page, "Load it")
    expect(page.locator("#yaml")).to_have_value(theirs)
    set_tilt(page, 6)
    save(page)
    page.close()

    page = visit()
    click(offer(page, 4), "Restore")
    expect(page.locator("#yaml")).to_have_value(mine)


def test_edits_of_a_bundled_track_are_offered_though_its_target_is_another(visit):
    page = visit(board="single-ramp")
    four = set_tilt(page, 4)
    save(page, "single-ramp.yaml")
    five = set_tilt(page, 5)
    page.close()

    page = visit(board="single-ramp")
    click(offer(page, 5), "Restore")
    expect(page.locator("#yaml")).to_have_value(five)
    save(page, "single-ramp-2.yaml")
    assert [Path(f"single-ramp{n}.yaml").read_text() for n in ("", "-2")] == [four, five]


def test_the_page_says_when_edits_cannot_be_kept(visit):
    FOLDER.write_text("in the way")
    page = visit()
    set_tilt(page, 4)
    expect(page.locator("#file-state")).to_contain_text(".murmel-unsaved: cannot be written")
    save(page)


def test_a_file_that_was_changed_or_deleted_is_not_called_saved(visit, board_path):
    page, text = visit(), board_path.read_text()
    state = page.locator("#file-state")
    expect(state).to_have_text("Saved in board.yaml")
    board_path.unlink()
    expect(state).to_have_text("board.yaml is no longer on disk")
    board_path.write_text(theirs := text + "# from an editor\n")
    expect(state).to_have_text("board.yaml has changed on disk")
    click(page, "Load from disk")
    expect(page.locator("#yaml")).to_have_value(theirs)
    expect(state).to_have_text("Saved in board.yaml")
    click(page, "Restore")
    expect(page.locator("#yaml")).to_have_value(text)
    expect(state).to_have_text("Unsaved changes · board.yaml has changed on disk")


@pytest.mark.parametrize("slot", ["../board", ""])
def test_a_slot_cannot_name_a_file(start, slot):
    form = {"slot": slot, "text": "mine", "version": ""}
    assert start().post("api/keep", json=form).status_code == 400
    assert not FOLDER.exists()
