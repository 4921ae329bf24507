"""The errors that Plywise raises on purpose."""


class PlywiseError(Exception):
    """Bad input. The message names the cause and is fit to show to a user."""


class RulesError(PlywiseError):
    """A game's own code failed, or broke the `Game` contract."""


class IllegalMove(PlywiseError):
    """A move that the position does not allow."""
