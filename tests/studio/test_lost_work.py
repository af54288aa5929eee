"""What was typed outlasts a replaced board, a reload and a rename, and so does another's save."""

import re
from pathlib import Path

import yaml
from page_helpers import button, expect_yaml
from playwright.sync_api import expect

SVG = """<svg xmlns="http://www.w3.org/2000/svg" width="100mm" height="200mm" viewBox="0 0 100 200">
<path d="M50,10 V190" fill="none" stroke="black" stroke-width="22"/></svg>"""
DROP = """(svg) => {
  const dataTransfer = new DataTransfer();
  dataTransfer.items.add(new File([svg], "lane.svg"));
  document.body.dispatchEvent(new DragEvent("drop", { dataTransfer, bubbles: true }));
}"""


def set_tilt(page, tilt):
    page.get_by_label("Tilt, exactly", exact=True).fill(str(tilt))
    page.keyboard.press("Enter")
    expect_yaml(page, f"tilt: {tilt}  # gentle")
    return page.locator("#yaml").input_value()


def retype(page, old, new):
    """Types over the first ``old`` in the YAML."""
    box = page.locator("#yaml")
    start = box.input_value().index(old)
    box.evaluate(
        "(box, [a, b]) => (box.focus(), box.setSelectionRange(a, b))", [start, start + len(old)]
    )
    page.keyboard.type(new, delay=30)


def offer(page, part):
    return page.locator("#unsaved li", has_text=part)


def step(page, name, text):
    button(page, name).click()
    expect(page.locator("#yaml")).to_have_value(text)


def expect_save_to_ask(page):
    button(page, "Save").click()
    expect(page.locator("#dialog")).to_contain_text("board.yaml has changed on disk")
    button(page, "Cancel").click()


def expect_save_not_to_ask(page):
    button(page, "Save").click()
    expect(page.locator("#file-state")).to_have_text("Saved in board.yaml")
    assert Path("board.yaml").read_text() == page.locator("#yaml").input_value()


def test_edits_that_another_board_replaces_stay_on_offer_and_in_the_history(visit, board_path):
    page = visit(flies=False)
    four = set_tilt(page, 4)
    page.evaluate(DROP, SVG)
    expect(page.locator("#board-notes")).to_be_visible()
    drawn = page.locator("#yaml").input_value()
    page.reload()
    expect(offer(page, "tilt: 4")).to_be_visible()
    step(page, "Undo", four)
    page.reload()
    step(page, "Redo", drawn)
    step(page, "Undo", four)

    set_tilt(page, 5)
    page.fill("#yaml", board_path.read_text())  # pasted over all
    expect(page.locator("#file-state")).to_have_text("Saved in board.yaml")
    six = set_tilt(page, 6)
    page.locator("#yaml").press("Control+a")
    page.keyboard.press("Delete")
    button(page, "single-ramp").click()
    expect_yaml(page, "pocket")
    offer(page, "tilt: 6").get_by_text("Restore").click()
    expect(page.locator("#yaml")).to_have_value(six)
    button(page, "Undo").click()  # The restored version must go back on offer.
    expect(offer(page, "tilt: 6")).to_be_visible()

    later = visit(beside=page, flies=False)
    page.close()
    expect(later.locator("#unsaved li")).to_have_count(4)
    for part in ("tilt: 5", "tilt: 6", "pocket", "lane.svg"):
        expect(offer(later, part)).to_be_visible()


def test_save_asks_for_each_text_that_was_not_made_from_the_other_tabs_save(visit, board_path):
    original, page = board_path.read_text(), visit(flies=False)
    other = visit(beside=page, flies=False)
    mine, theirs = set_tilt(page, 4), set_tilt(other, 5)
    expect_save_not_to_ask(other)
    step(page, "Load from disk", theirs)
    step(page, "Undo", mine)
    expect_save_to_ask(page)
    page.reload()
    step(page, "Undo", original)
    expect_save_to_ask(page)
    step(page, "Redo", mine)
    step(page, "Redo", theirs)
    six = set_tilt(page, 6)
    expect_save_not_to_ask(page)
    step(page, "Undo", theirs)
    step(page, "Undo", mine)
    expect_save_to_ask(page)

    # This tab has no edits, so a reload shows the file.
    other.reload()
    expect(other.locator("#yaml")).to_have_value(six)
    step(other, "Undo", theirs)
    expect_save_to_ask(other)
    assert board_path.read_text() == six

    step(page, "Redo", theirs)  # Going back over one's own save is no conflict.
    expect_save_not_to_ask(page)


def test_a_version_that_was_replaced_unedited_asks_when_it_is_restored(visit, board_path):
    original, page = board_path.read_text(), visit(flies=False)
    expect(page.locator("#yaml")).to_have_value(original)
    board_path.write_text(theirs := original + "# from an editor\n")
    step(page, "Load from disk", theirs)
    step(page, "Restore", original)
    expect_save_to_ask(page)


def saved_goals(page):
    with page.expect_response("**/tune/save") as answer:
        button(page, "Save goals").click()
    assert answer.value.ok, answer.value.text()
    return yaml.safe_load(Path("board.goals.yaml").read_text())


def test_goals_outlast_a_reload_and_follow_their_parts(visit):
    page = visit("watch", flies=False)
    page.check("#placing")
    button(page, "Ramp right").click()
    expect(page.locator("#resting g")).to_have_count(1)
    page.select_option("#origin", "top")
    button(page, "Design").click()
    page.get_by_text("Tune", exact=True).click()
    page.check("#mirror")
    button(page, "Ramp left").press("Enter")
    button(page, "Set its share").click()
    page.keyboard.type("31")
    page.locator("#part").get_by_label("Let Depth change").check()
    page.get_by_label("Highest ramps.left.depth").fill("3.5")
    page.uncheck("#mirror")
    button(page, "Lane 2").press("Enter")
    page.locator("#part").get_by_label("Let Bend radius change").check()

    def expect_goals(left, right, top, lane):
        assert saved_goals(page) == {
            "format": 1,
            "vary": {
                f"ramps.{left}.depth": {"between": [1.05, 3.5], "mirror": f"ramps.{right}.depth"},
                f"lanes.{lane}.bend_radius": [0, 30],
            },
            "goals": [
                {"measure": f"stops_at:{left}", "target": "31%", "within": "3%"}
                | {"start": top, "resting": [right]}
            ],
        }

    page.reload()
    expect(page.get_by_label("Share of left from top")).to_be_visible()
    expect_goals("left", "right", "top", 2)

    for part, name in (("Ramp left", "port"), ("Start top", "peak")):
        button(page, part).press("F2")
        page.keyboard.type(f"{name}\n")
        expect_yaml(page, f"{name}: {{at")
    for _ in range(2):
        retype(page, "right", "lee")
    expect_yaml(page, "[peak, lee,")
    expect(page.locator("#problems .error")).to_have_count(0)
    expect(page.locator("#origin")).to_have_value("peak")
    expect(page.locator("#resting g")).to_have_count(1)
    expect_goals("port", "lee", "peak", 2)

    for part in ("Lane 1", "Ramp port"):
        button(page, part).press("Delete")
    expect(page.locator("#goals li")).to_have_class(re.compile("missing"))
    expect(page.locator("#ranges li:not(.missing)")).to_contain_text(["lanes.1.bend_radius"])
    page.reload()
    for _ in range(2):
        button(page, "Undo").click()
    expect(page.get_by_label("Lowest lanes.2.bend_radius")).to_be_visible()
    expect_goals("port", "lee", "peak", 2)


def test_a_planet_follows_a_colour_that_is_typed(visit, board_path):
    text, page = board_path.read_text(), visit(flies=False)
    expect(page.locator("#yaml")).to_have_value(text)
    retype(page, "red", "gold")
    expect_yaml(page, "#off Mars")
    retype(page, "gold", "green")
    expect(page.locator("#yaml")).to_have_value(text.replace("red", "green"))
