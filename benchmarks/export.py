"""Exported engines in Node, against the same search in this process.

python benchmarks/export.py [GAME:DEPTH...]
"""

import json
import shutil
import subprocess
import sys
import tempfile
from pathlib import Path

from plywise import Engine, load
from plywise.export import export_engine
from plywise.export.schema import json_of

SEARCHES = ["connect-four:16", "chess:13", "checkers:17", "othello:12", "kalah:17"]
ROUNDS = 3

SCRIPT = """
import { load } from "./engine.js";
const began = performance.now();
const game = await load();
await game.search(game.start(), { depth: 2 });
const first = (performance.now() - began) / 1000;
const results = [];
while (results.length < 3) results.push(await game.search(game.start(), { depth: DEPTH }));
console.log(JSON.stringify({ first, ...results.sort((a, b) => a.seconds - b.seconds)[0] }));
"""


def compare(game, depth, folder):
    node = shutil.which("node") or sys.exit("This benchmark needs Node.")
    sizes = export_engine(state := load(game), folder)
    (folder / "run.js").write_text(SCRIPT.replace("DEPTH", str(depth)))
    theirs, ours = [], []
    for _ in range(ROUNDS):
        theirs.append(json.loads(subprocess.check_output([node, folder / "run.js"])))
        ours.append(Engine(depth=depth).search(state))
    exported, native = min(theirs, key=lambda r: r["seconds"]), min(ours, key=lambda r: r.seconds)
    is_same = (exported["move"], exported["nodes"]) == (json_of(native.move), native.nodes)
    print(
        f"{game:<14}{depth:>6}{native.nodes:>12,}{'yes' if is_same else 'NO':>6}"
        f"{native.seconds / exported['seconds']:>8.0%}{sizes['engine.wasm'] / 1000:>8.0f}"
        f"{sum(sizes.values()) / 1000:>8.0f}{min(r['first'] for r in theirs):>8.2f}",
        flush=True,
    )


if __name__ == "__main__":
    print(f"{'':<14} depth       nodes  same   speed wasm KB  all KB first s")
    for search in sys.argv[1:] or SEARCHES:
        game, _, depth = search.rpartition(":")
        with tempfile.TemporaryDirectory() as folder:
            compare(game, int(depth), Path(folder))
