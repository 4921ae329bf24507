"""How smoothly the stepper steps, pans and zooms a tree of 2,000 nodes, in headless Chromium.

Each frame gets one action. "Page" is the processor time of the page's thread for a frame, and "all"
that of the whole browser, which here paints with no GPU. "Frame" is the time between frames: it
cannot be under 16.7 ms, and means little on a busy machine.
"""

import shutil
import statistics
import tempfile
from pathlib import Path

from common import CHROMIUM_FLAGS
from playwright.sync_api import sync_playwright

from plywise import explain
from plywise.explanations.random_trees import random_tree

FRAMES = 40

ANIMATE = """async ([action, frames]) => {
  const stage = document.querySelector(".pw-stage");
  const wheel = (init) => stage.firstChild.dispatchEvent(
    new WheelEvent("wheel", { clientX: 600, clientY: 300, ...init }));
  const act = {
    idle: () => {},
    step: () => stage.dispatchEvent(new KeyboardEvent("keydown", { key: "ArrowRight" })),
    pan: (frame) => wheel({ deltaX: frame < frames / 2 ? 12 : -12 }),
    zoom: (frame) => wheel({ deltaY: frame < frames / 2 ? -15 : 15 }),
  }[action];
  const times = [];
  for (let frame = 0; frame <= frames; frame++) {
    times.push(await new Promise(requestAnimationFrame));
    act(frame);
  }
  return times.slice(1).map((time, frame) => time - times[frame]);
}"""


def processor_seconds(tab, system):
    metrics = tab.send("Performance.getMetrics")["metrics"]
    processes = system.send("SystemInfo.getProcessInfo")["processInfo"]
    thread = next(each["value"] for each in metrics if each["name"] == "ThreadTime")
    return thread, sum(process["cpuTime"] for process in processes)


def measure(page, devtools, name, action):
    page.evaluate(ANIMATE, ["idle", 3])
    before = processor_seconds(*devtools)
    gaps = page.evaluate(ANIMATE, [action, FRAMES])
    after = processor_seconds(*devtools)
    thread, whole = ((end - start) * 1000 / FRAMES for start, end in zip(before, after))
    frame = statistics.median(gaps)
    print(f"{name:18} page {thread:4.1f} ms   all {whole:4.1f} ms   frame {frame:4.1f} ms")


def main():
    explanation = explain(random_tree(2, 10, seed=1), show=2047)
    print(f"{len(explanation.to_json()['nodes']):,} nodes")
    with tempfile.TemporaryDirectory() as folder, sync_playwright() as driver:
        path = Path(folder) / "search.html"
        path.write_text(explanation.html(), encoding="utf-8")
        program = shutil.which("chromium")
        with driver.chromium.launch(executable_path=program, args=CHROMIUM_FLAGS) as browser:
            page = browser.new_page(viewport={"width": 1280, "height": 800})
            page.goto(path.as_uri())
            devtools = page.context.new_cdp_session(page), browser.new_browser_cdp_session()
            devtools[0].send("Performance.enable")
            measure(page, devtools, "Idle", "idle")
            page.get_by_role("slider").fill("600")
            measure(page, devtools, "Step, following", "step")
            measure(page, devtools, "Pan, close", "pan")
            page.get_by_role("button", name="Fit the whole tree").click()
            measure(page, devtools, "Step, whole tree", "step")
            measure(page, devtools, "Pan, whole tree", "pan")
            measure(page, devtools, "Zoom in and out", "zoom")


if __name__ == "__main__":
    main()
