"""What every request must pass, and what every answer carries."""

import asyncio
import ipaddress
import json
import logging
import re
from collections.abc import Iterable
from typing import Any, TypeVar

from starlette.datastructures import Headers, MutableHeaders
from starlette.requests import ClientDisconnect, Request
from starlette.responses import Response
from starlette.types import ASGIApp, Message, Receive, Scope, Send

from plywise.core.blame import describe_exception
from plywise.core.errors import PlywiseError
from plywise.web.bounds import Refusal

T = TypeVar("T")

MOST_BYTES = 256 * 1024
SECONDS_TO_SEND = 10.0

_HEADERS = {
    "Content-Security-Policy": "default-src 'none'; script-src 'self'; style-src 'self'; "
    "img-src 'self' data:; connect-src 'self'; base-uri 'none'; form-action 'none'; "
    "frame-ancestors 'none'",
    "X-Content-Type-Options": "nosniff",
    "Referrer-Policy": "same-origin",
    "Cross-Origin-Resource-Policy": "same-origin",
    "Cache-Control": "no-cache",
}
_HOST = re.compile(r"(?:\[([0-9a-f:.]+)\]|([\w.-]+))(?::\d+)?")
_KINDS = {str: "text", int: "a whole number", bool: "true or false", list: "a list"}
_REQUIRED: Any = object()

log = logging.getLogger("plywise.web")


class Json(Response):
    """ASCII only, since text from a request may hold a lone surrogate."""

    media_type = "application/json"

    def render(self, content: Any) -> bytes:
        return json.dumps(content, allow_nan=False, separators=(",", ":")).encode()


class Guards:
    """Refuses other sites' requests and large ones, and turns each error into a message."""

    def __init__(self, app: ASGIApp, host: str) -> None:
        self._app = app
        self._names = {"localhost", host.lower()}
        self._is_public = not is_loopback(host)

    async def __call__(self, scope: Scope, receive: Receive, send: Send) -> None:
        if scope["type"] != "http":
            return await self._app(scope, receive, send)
        started = False

        async def send_guarded(message: Message) -> None:
            nonlocal started
            if message["type"] == "http.response.start":
                started = True
                MutableHeaders(scope=message).update(_HEADERS)
            await send(message)

        try:
            self._check_source(scope["path"], Headers(scope=scope))
            body = await _whole_body(Request(scope, receive))
            await self._app(scope, _replaying(body, receive), send_guarded)
        except ClientDisconnect:
            pass
        except Exception as error:
            if started:
                raise
            status = error.status if isinstance(error, Refusal) else 400
            await Json({"error": message_of(error)}, status)(scope, receive, send_guarded)

    def _check_source(self, path: str, headers: Headers) -> None:
        host = headers.get("host", "").lower()
        found = _HOST.fullmatch(host)
        if not (found and self._answers_to(found[1] or found[2])):
            raise Refusal(f"This server does not answer to the name {host!r}.", 403)
        own = f"http://{host}"
        # A link from elsewhere may open a page, but only the page itself may use the API.
        site = headers.get("sec-fetch-site", "none") if path.startswith("/api/") else "none"
        if headers.get("origin", own).lower() != own or site not in ("none", "same-origin"):
            raise Refusal("Requests from other sites are refused.", 403)

    def _answers_to(self, name: str) -> bool:
        """Another site can point a name of its own at this machine, but not an address."""
        if name in self._names:
            return True
        try:
            return ipaddress.ip_address(name).is_loopback or self._is_public
        except ValueError:
            return False


def is_loopback(host: str) -> bool:
    try:
        return ipaddress.ip_address(host).is_loopback
    except ValueError:
        return host.lower() == "localhost"


def message_of(error: Exception) -> str:
    """What to tell the page. A game's hook can fail in any way on a position that was typed."""
    if isinstance(error, PlywiseError):
        return str(error)
    if isinstance(error, MemoryError):
        return "That needs more memory than the server allows."
    log.error("A request failed.", exc_info=error)
    return f"That could not be done. {describe_exception(error)}"


async def read_json(request: Request) -> dict[str, Any]:
    """The object in a request's body."""
    try:
        fields = json.loads(await request.body() or b"{}")
    except (ValueError, RecursionError):
        fields = None
    if not isinstance(fields, dict):
        raise PlywiseError("The request's body must be a JSON object.")
    return fields


def field(fields: dict[str, Any], name: str, kind: type[T], default: T = _REQUIRED) -> T:
    """One of a request's fields, which must have exactly this type."""
    value = fields.get(name)
    if value is None and default is not _REQUIRED:
        return default
    if type(value) is not kind:
        raise PlywiseError(f"The field {name!r} must be {_KINDS.get(kind, kind.__name__)}.")
    return value


def choice(fields: dict[str, Any], name: str, choices: Iterable[str]) -> str:
    """A field that must be one of a few words."""
    if (value := field(fields, name, str)) not in choices:
        raise PlywiseError(f"The field {name!r} must be one of: {', '.join(choices)}.")
    return value


async def _whole_body(request: Request) -> bytes:
    body = b""
    try:
        async with asyncio.timeout(SECONDS_TO_SEND):
            async for chunk in request.stream():
                body += chunk
                if len(body) > MOST_BYTES:
                    raise Refusal(f"A request may have at most {MOST_BYTES // 1024} KB.", 413)
    except TimeoutError:
        raise Refusal("The request took too long to arrive.", 408) from None
    return body


def _replaying(body: bytes, receive: Receive) -> Receive:
    unread: list[Message] = [{"type": "http.request", "body": body}]

    async def replay() -> Message:
        return unread.pop() if unread else await receive()

    return replay
