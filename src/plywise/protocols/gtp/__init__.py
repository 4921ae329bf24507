"""The Go Text Protocol, version 2, from the engine's side.

Importing this loads neither Go nor the compiler, so that `name` and the like are answered at once.
"""

from plywise.protocols.gtp.session import serve

__all__ = ["serve"]
