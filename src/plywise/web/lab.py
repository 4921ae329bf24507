"""The tree laboratory's routes. They keep nothing: each request names its own tree or position."""

import asyncio
import json
import threading
from collections.abc import Awaitable, Callable
from html import escape
from pathlib import Path
from typing import Any

from starlette.requests import Request
from starlette.responses import FileResponse, Response
from starlette.routing import Route

from plywise.core.errors import PlywiseError
from plywise.explanations import Explanation, explain, viewer
from plywise.explanations.diagram import Diagram
from plywise.explanations.dot import draw_dot
from plywise.explanations.moments import after_steps, as_exercise
from plywise.explanations.random_trees import random_tree
from plywise.explanations.reading import TreeError, parse_tree
from plywise.explanations.svg import draw_svg
from plywise.explanations.tree import format_tree
from plywise.notation.json_data import as_json
from plywise.web.bounds import bounded
from plywise.web.guards import Json, choice, field, read_json
from plywise.web.lab_editing import moved, with_leaf
from plywise.web.lab_practice import mark

SECONDS_A_SEARCH = 8.0
"""Less than a request may take, so that the search gives its own advice first."""
LONGEST_TREE = 100_000
MOST_GENERATED_LEAVES = 10_000
DEEPEST = 30

_MEDIA_TYPES = {
    "svg": "image/svg+xml",
    "html": "text/html",
    "dot": "text/vnd.graphviz",
    "json": "application/json",
}

Fields = dict[str, Any]
Search = Callable[[], Explanation]


def routes() -> list[Route]:
    page = Path(__file__).with_name("static") / "lab.html"
    actions = {
        "trace": _trace,
        "check": _check,
        "download": _download,
        "generate": _generate,
        "edit": _edit,
    }
    return [
        Route("/lab", lambda _: FileResponse(page)),
        Route("/lab/viewer.js", lambda _: Response(viewer.script(), media_type="text/javascript")),
        Route("/lab/viewer.css", lambda _: Response(viewer.style(), media_type="text/css")),
        *(
            Route(f"/api/lab/{name}", _endpoint(action), methods=["POST"])
            for name, action in actions.items()
        ),
    ]


def _endpoint(
    action: Callable[[Fields, Search], Response],
) -> Callable[[Request], Awaitable[Response]]:
    """Run an action within the server's bounds. Its search stops if the browser hangs up."""

    async def answer(request: Request) -> Response:
        fields = await read_json(request)
        gone = threading.Event()
        hanging_up = asyncio.ensure_future(request.receive())
        hanging_up.add_done_callback(lambda _: gone.set())
        try:
            return await bounded(lambda: action(fields, lambda: _search(request, fields, gone)))
        except TreeError as error:
            return Json({"error": error.problem, "offset": error.offset}, 400)
        finally:
            hanging_up.cancel()

    return answer


def _search(request: Request, fields: Fields, gone: threading.Event) -> Explanation:
    options: Fields = {
        "algorithm": field(fields, "algorithm", str, "auto"),
        "time": SECONDS_A_SEARCH,
        "stop": gone.is_set,
    }
    if "game" not in fields:
        first = field(fields, "first", str, "") or None
        return explain(_text(fields), first=first, **options)
    game, position = field(fields, "game", str), field(fields, "position", str, "")
    catalogue = request.app.state.catalogue
    state = catalogue.position(game, position)
    depth = None if fields.get("depth") is None else _whole(fields, "depth", 1, DEEPEST)
    return explain(state, depth=depth, **catalogue.estimate(game), **options)


def _text(fields: Fields) -> str:
    return _short_enough(field(fields, "tree", str))


def _short_enough(text: str) -> str:
    if len(text) > LONGEST_TREE:
        raise PlywiseError(
            f"The laboratory takes trees of at most {LONGEST_TREE:,} characters. "
            "Try a smaller one, or give this one to plywise.explain()."
        )
    return text


def _whole(fields: Fields, name: str, least: int, most: int) -> int:
    value = fields.get(name)
    if type(value) is not int or not least <= value <= most:
        raise PlywiseError(f"The {name} must be a whole number from {least} to {most:,}.")
    return value


def _trace(fields: Fields, search: Search) -> Response:
    return Json(search().to_json())


def _check(fields: Fields, search: Search) -> Response:
    values, cuts = field(fields, "values", dict, {}), field(fields, "cuts", list, [])
    return Json(mark(search().to_json(), values, cuts))


def _download(fields: Fields, search: Search) -> Response:
    """As the page shows it: at a step, or as an exercise, which no form gives the answer to."""
    suffix, found = choice(fields, "format", _MEDIA_TYPES), search()
    is_exercise, whole = field(fields, "practising", bool, False), found._picture
    step = max(0, field(fields, "step", int, len(whole.steps)))
    diagram = as_exercise(whole) if is_exercise else after_steps(whole, step)
    writers: dict[str, Callable[[], str]] = {
        "svg": lambda: draw_svg(diagram),
        "html": lambda: _sheet(diagram) if is_exercise else viewer.page(found.to_json(), step),
        "dot": lambda: draw_dot(diagram),
        "json": lambda: json.dumps(as_json(diagram) if is_exercise else found.to_json()),
    }
    name = f"{'exercise' if is_exercise else 'search'}.{suffix}"
    headers = {"Content-Disposition": f'attachment; filename="{name}"'}
    return Response(writers[suffix]().encode(errors="replace"), 200, headers, _MEDIA_TYPES[suffix])


def _sheet(diagram: Diagram) -> str:
    """A page to print."""
    head = f'<meta charset="utf-8"><title>{escape(diagram.title)}</title>'
    return f'<!doctype html>\n<html lang="en">{head}\n{draw_svg(diagram)}</html>\n'


def _generate(fields: Fields, _: Search) -> Response:
    branching, depth = _whole(fields, "branching", 1, 100), _whole(fields, "depth", 1, DEEPEST)
    if branching**depth > MOST_GENERATED_LEAVES:
        raise PlywiseError(
            f"That tree would have {branching**depth:,} leaves, and the laboratory generates at "
            f"most {MOST_GENERATED_LEAVES:,}. Lower the branching or the depth."
        )
    seed = _whole(fields, "seed", 0, 999_999_999)
    tree = random_tree(branching, depth, seed=seed, order=field(fields, "order", str, "random"))
    return Json({"tree": _short_enough(format_tree(tree))})


def _edit(fields: Fields, _: Search) -> Response:
    algorithm, path = field(fields, "algorithm", str, "auto"), field(fields, "path", list)
    tree = parse_tree(_text(fields), tuples=None if algorithm == "auto" else algorithm == "maxn")
    if "value" in fields:
        tree = with_leaf(tree, path, field(fields, "value", str))
    else:
        tree = moved(tree, path, field(fields, "to", int))
    return Json({"tree": format_tree(tree)})
