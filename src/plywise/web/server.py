"""Listening on a port, and leaving promptly."""

import errno
import os
import socket

import uvicorn
from starlette.applications import Starlette

from plywise.core.errors import PlywiseError

_MOST_CONNECTIONS = 256


def listen(host: str, port: int) -> socket.socket:
    """A listening socket. A browser may connect at once, and waits until the app is running."""
    try:
        family, *_, address = socket.getaddrinfo(host, port, type=socket.SOCK_STREAM)[0]
        listener = socket.create_server(address, family=family)
    except UnicodeError:
        raise PlywiseError(f"{host!r} is not a host's name or address.") from None
    except OSError as error:
        if error.errno == errno.EADDRINUSE:
            raise PlywiseError(
                f"Port {port} is in use. Choose another with --port, or any free one with --port 0."
            ) from None
        reason = os.strerror(error.errno) if error.errno and error.errno > 0 else error.strerror
        raise PlywiseError(f"Cannot listen on {host}, port {port}: {reason}.") from None
    # Connections inherit this. Without it an answer's body waits 40 ms behind its head.
    listener.setsockopt(socket.IPPROTO_TCP, socket.TCP_NODELAY, 1)
    return listener


def url_of(listener: socket.socket) -> str:
    host, port, *_ = listener.getsockname()
    host = {"0.0.0.0": "127.0.0.1", "::": "::1"}.get(host, host)
    return f"http://[{host}]:{port}/" if ":" in host else f"http://{host}:{port}/"


class Server(uvicorn.Server):
    """Run it with `run([listener])`. Ctrl-C ends it, as does setting `should_exit`."""

    def __init__(self, app: Starlette) -> None:
        config = uvicorn.Config(
            app,
            log_level="warning",
            loop="asyncio",
            ws="none",
            proxy_headers=False,
            server_header=False,
            limit_concurrency=_MOST_CONNECTIONS,
            timeout_graceful_shutdown=1,
        )
        super().__init__(config)
        self._app = app

    async def shutdown(self, sockets: list[socket.socket] | None = None) -> None:
        """Searches are ended first, or their open connections would be waited for."""
        await self._app.state.engines.close()
        await super().shutdown(sockets)
