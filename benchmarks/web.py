"""How soon a warm page of `plywise serve` is usable, and how soon its Stop button answers.

python benchmarks/web.py [GAME...]

It needs Playwright and Chromium. Both times are taken inside the page, beside the time that the
same browser takes to fetch one small file, which shows how busy the machine is.
"""

import re
import shutil
import subprocess
import sys
from statistics import median

from common import CHROMIUM_FLAGS
from playwright.sync_api import expect, sync_playwright

ROUNDS = 5
SERVE = [sys.executable, "-m", "plywise", "serve", "--port", "0", "--no-browser"]

WATCH = """
window.once = (test) => new Promise((resolve) => {
  new MutationObserver(() => test() && resolve(performance.now()))
    .observe(document, { subtree: true, childList: true, attributes: true });
});
window.usable = once(() => document.querySelector(".usable, #choices button"));
"""
STOP = """async () => {
  const button = document.getElementById("analyse");
  const stopped = once(() => button.textContent === "Analyse");
  const began = performance.now();
  button.click();
  return (await stopped) - began;
}"""
FETCH = """async () => {
  const began = performance.now();
  await fetch("/static/icon.svg");
  return performance.now() - began;
}"""


def one_round(page, url):
    """Milliseconds until the page takes a move, until Stop has its result, and for one file."""
    page.goto(url)
    usable = page.evaluate("() => usable")
    page.click("#analyse")
    expect(page.locator("#report")).to_be_visible(timeout=300_000)
    page.wait_for_timeout(500)
    expect(page.locator("#analyse")).to_have_text("Stop")
    return usable, page.evaluate(STOP), page.evaluate(FETCH)


def measure(site, games):
    with sync_playwright() as driver:
        program = shutil.which("chromium") or sys.exit("This benchmark needs Chromium.")
        page = driver.chromium.launch(executable_path=program, args=CHROMIUM_FLAGS).new_page()
        page.add_init_script(WATCH)
        print(f"{'median (worst), s':<18}{'usable':>14}{'stop':>14}{'one file':>14}")
        for game in games:
            _, *rounds = (one_round(page, f"{site}?game={game}") for _ in range(ROUNDS + 1))
            cells = (f"{median(ms) / 1000:.2f} ({max(ms) / 1000:.2f})" for ms in zip(*rounds))
            print(f"{game:<18}" + "".join(f"{cell:>14}" for cell in cells))


def main():
    with subprocess.Popen(SERVE, stdout=subprocess.PIPE, text=True) as server:
        try:
            site = re.search(r"http://\S+", server.stdout.readline())[0]
            measure(site, sys.argv[1:] or ["chess"])
        finally:
            server.terminate()


if __name__ == "__main__":
    main()
