"""`plywise uci`."""


def uci() -> None:
    """Be a chess engine for a GUI, speaking UCI on standard input and output."""
    from plywise.protocols.uci import main

    main()
