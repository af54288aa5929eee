"""How soon the studio shows shares after an edit: python -m benchmarks.studio [--picture PNG]

It drives Chromium, and times in the page, from the key of an edit to the painted shares.
Exits with status 1 if a target is missed. With --picture, it takes the manual's screenshot instead.
"""

import argparse
import shutil
import sys
import tempfile
from contextlib import chdir, contextmanager
from pathlib import Path
from statistics import median

from playwright.sync_api import expect, sync_playwright

from benchmarks.measuring import report
from murmel_sim.cli.studio import Opening, open_workspace
from murmel_sim.studio.server import serving

SEED = 7
EDITS = 9
BOARDS = {
    "murmel7": "murmel7",
    "Test board": str(Path(__file__).parents[1] / "tests" / "boards" / "murmel7.yaml"),
}
PATIENCE = 120_000  # ms

STOPWATCH = """() => {
  window.laps = new Promise((resolve) => {
    const [run, laps] = [document.getElementById("run"), {}];
    let pressed;
    addEventListener("keydown", (event) => (pressed ??= event.timeStamp), true);
    const lap = (name) => requestAnimationFrame(() => setTimeout(() => {
      laps[name] ??= (performance.now() - pressed) / 1000;
      if (name === "all") resolve(laps);
    }));
    const observer = new MutationObserver(() => {
      if (/^\\d/.test(run.textContent)) lap("first");
      if (!run.textContent.startsWith("2,000")) return;
      observer.disconnect();
      lap("all");
    });
    observer.observe(run, { childList: true });
  });
}"""


def wait_until_idle(page):
    expect(page.locator("#run")).to_contain_text("2,000 flights", timeout=PATIENCE)
    expect(page.locator("#stage")).not_to_have_class("outlined", timeout=PATIENCE)


def measure(page, title, keys):
    laps = []
    for key in keys:
        before = page.locator("#yaml").input_value()
        page.evaluate(STOPWATCH)
        page.keyboard.press(key)
        laps.append(page.evaluate("laps"))
        expect(page.locator("#yaml")).not_to_have_value(before)
        wait_until_idle(page)
    results = []
    for label, name, target in (("first shares", "first", 0.4), ("2,000 flights", "all", 3)):
        times = [lap[name] for lap in laps]
        figure = f"{median(times):.2f} s, worst {max(times):.2f}"
        met = median(times) <= target
        results.append(report(f"{title}, to {label}", figure, f"{target} s", met))
    return all(results)


def take_picture(page, path):
    page.evaluate("document.getElementById('mirror').click()")
    for key in ("Shift+ArrowLeft", "Shift+ArrowDown"):
        page.keyboard.press(key)
    expect(page.locator("#lines .changed").first).to_be_attached()
    wait_until_idle(page)
    page.screenshot(path=path)


@contextmanager
def opened(browser, board):
    """Yields the page of a studio in an empty folder, with the second ramp taken up."""
    with (
        tempfile.TemporaryDirectory() as folder,
        chdir(folder),
        serving(
            open_workspace(Opening(board, seed=SEED, jobs=2, output=Path("a.yaml")))
        ) as address,
        browser.new_page(viewport={"width": 1366, "height": 768}) as page,
    ):
        page.goto(address)
        wait_until_idle(page)
        page.locator(".handle.ramp").nth(1).focus()
        yield page


def main():
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--picture", type=lambda typed: Path(typed).resolve())
    picture = parser.parse_args().picture
    chromium = shutil.which("chromium") or shutil.which("chromium-browser")
    with sync_playwright() as playwright:
        browser = playwright.chromium.launch(executable_path=chromium)
        if picture:
            with opened(browser, "murmel7") as page:
                take_picture(page, picture)
            return 0
        results = []
        for title, board in BOARDS.items():
            with opened(browser, board) as page:
                results.append(measure(page, f"{title}, a move", ["ArrowDown"] * EDITS))
                page.get_by_role("radio", name="Peg").check()
                page.keyboard.press("b")
                for _ in range(4):
                    page.keyboard.press("ArrowUp")  # off the lanes, where any number can stand
                results.append(measure(page, f"{title}, a new peg", ["ArrowLeft+Enter"] * EDITS))
        return 0 if all(results) else 1


if __name__ == "__main__":
    sys.exit(main())
