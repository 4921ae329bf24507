"""The stepper that replays a trace in a browser, for the HTML file and for the laboratory."""

import base64
import hashlib
import html
import json
from functools import cache
from importlib.resources import files
from typing import Any, Final

_PARTS: Final = ("dom", "replay", "camera", "gestures", "glyph", "scene", "panels", "stepper")
"""Joined into one classic script, because browsers load no modules from file://."""

_START: Final = """
Plywise.stepper(document.getElementById("tree"),
  JSON.parse(document.getElementById("trace").textContent),
  { position: Number(document.getElementById("tree").dataset.step) });
// In a notebook's frame, this would take the keys from the cell being edited.
if (window === window.top) document.querySelector(".pw-stage").focus({ preventScroll: true });
"""


def _read(name: str) -> str:
    return files(__name__).joinpath(name).read_text(encoding="utf-8")


@cache
def script() -> str:
    """JavaScript that defines `Plywise.stepper(element, trace, options)`."""
    body = "\n".join(_read(f"{part}.js") for part in _PARTS)
    return f'(() => {{\n"use strict";\n{body}\nwindow.Plywise = {{ stepper }};\n}})();\n'


@cache
def style() -> str:
    return _read("viewer.css")


def page(trace: dict[str, Any], step: int = 0) -> str:
    """One HTML file that steps through an explanation's JSON form, and may load nothing else."""
    code, sheet = script() + _START, _read("page.css") + style()
    # With no "<" in it, no label can end the element that holds the data.
    data = json.dumps(trace, separators=(",", ":"), allow_nan=False).replace("<", "\\u003c")
    title = html.escape(trace["title"])
    policy = (
        f"default-src 'none'; img-src data:; script-src {_digest(code)}; style-src {_digest(sheet)}"
    )
    return f"""<!doctype html>
<html lang="en">
<head>
<meta charset="utf-8">
<meta name="viewport" content="width=device-width, initial-scale=1">
<meta http-equiv="Content-Security-Policy" content="{policy}">
<link rel="icon" href="data:,">
<title>{title}</title>
<style>{sheet}</style>
</head>
<body>
<main>
<h1>{title}</h1>
<noscript>Stepping through the search needs JavaScript.</noscript>
<div id="tree" data-step="{step:d}"></div>
</main>
<script type="application/json" id="trace">{data}</script>
<script>{code}</script>
</body>
</html>
"""


def _digest(source: str) -> str:
    return f"'sha256-{base64.b64encode(hashlib.sha256(source.encode()).digest()).decode()}'"
