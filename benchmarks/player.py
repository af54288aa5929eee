"""What a frame of the player costs: python -m benchmarks.player [--film WEBP]

It times the page's script in Chromium, for a pour of 200 marbles. Exits with status 1 if a target
is missed. With --film, it records the README's film of the 3D view instead.
"""

import argparse
import io
import shutil
import sys
import tempfile
from itertools import count
from pathlib import Path

import numpy as np
from PIL import Image
from playwright.sync_api import sync_playwright

import murmel_sim as ms
from benchmarks.measuring import report

TARGET = 8  # ms
FRAMES = 60
RATE = 20  # of the film's frames a second

SEEK = """(time) => new Promise((resolve) => requestAnimationFrame(() => {
  const [bar, began] = [document.getElementById("scrub"), performance.now()];
  bar.value = time;
  bar.dispatchEvent(new Event("input"));
  resolve(performance.now() - began);
}))"""
STAGE_ALONE = "#panel, #cameras { display: none } body { grid-template: 100% / 100% }"


def measure(page, folder):
    pour = ms.fly(ms.load_board("galton"), marbles=200, every=0.05, seed=7)
    ms.save(pour, folder / "pour.html")
    page.set_viewport_size({"width": 800, "height": 500})
    page.goto((folder / "pour.html").as_uri())
    last_launch = max(event.time for event in pour.events if isinstance(event, ms.Launched))
    times, results = last_launch - 1 + np.arange(FRAMES) / 60, []
    for label in ("flat", "in 3D"):
        page.evaluate(SEEK, times[0])  # builds the meshes
        costs = [page.evaluate(SEEK, time) for time in times]
        usual, slow = np.percentile(costs, (50, 95))
        figure = f"{usual:.1f} ms, 95% {slow:.1f}"
        results.append(report(f"Script a frame, {label}", figure, f"{TARGET} ms", usual <= TARGET))
        page.keyboard.press("3")
    return all(results)


def film(page, folder, path):
    """A turn around the board, and then the first seconds of a journey that pushes others."""
    board, resting = ms.load_board(), ["a2", "a4", "b2", "b4", "c2", "c4", "e2", "e4"]
    journeys = (ms.fly(board, resting=resting, seed=7, flight=k, journey=True) for k in count())
    flight = next(f for f in journeys if sum(isinstance(e, ms.Pushed) for e in f.events[:5]) > 1)
    ms.save(flight, folder / "flight.html")
    page.set_viewport_size({"width": 720, "height": 450})
    page.goto((folder / "flight.html").as_uri())
    page.add_style_tag(content=STAGE_ALONE)
    page.keyboard.press("3")
    frames = []

    def shoot():
        frames.append(Image.open(io.BytesIO(page.screenshot())).convert("RGB"))

    page.mouse.move(300, 200)
    page.mouse.down()
    for step in range(1, 31):
        page.mouse.move(300 + 4 * step, 200 + step)
        page.mouse.wheel(0, -4)
        shoot()
    page.mouse.up()
    page.keyboard.press("f")
    page.keyboard.press("-")
    launches = [event.time for event in flight.events if isinstance(event, ms.Launched)]
    # A caught marble rocks for seconds, which the film leaves out.
    for time in np.concatenate(
        [np.arange(max(t - 0.1, 0), t + 1.6, 0.8 / RATE) for t in launches[:2]]
    ):
        page.evaluate(SEEK, time)
        shoot()
    frames[0].save(path, save_all=True, append_images=frames[1:], duration=1000 // RATE, quality=35)
    return True


def main():
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--film", type=Path)
    path = parser.parse_args().film
    with tempfile.TemporaryDirectory() as name, sync_playwright() as playwright:
        browser = playwright.chromium.launch(executable_path=shutil.which("chromium"))
        page, folder = browser.new_page(reduced_motion="reduce"), Path(name)
        return int(not (film(page, folder, path) if path else measure(page, folder)))


if __name__ == "__main__":
    sys.exit(main())
