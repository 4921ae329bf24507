"""`plywise games`."""

from plywise.cli.options import Json
from plywise.cli.output import console, json_output


def games(json: Json = False) -> None:
    """List the built-in games and their options."""
    from plywise.games.registry import BUILT_INS

    rows = []
    for name, built_in in BUILT_INS.items():
        rules = built_in.rules()
        options = {option: getattr(rules, option) for option in built_in.options}
        rows.append((name, rules.players, options, built_in.summary))

    if json:
        with json_output(json) as write:
            for row in rows:
                write(dict(zip(("name", "players", "options", "summary"), row)))
        return

    from rich.table import Column, Table

    names = Column("Game", style="bold", no_wrap=True)
    table = Table(names, "Players", Column("Options", no_wrap=True), "", box=None, pad_edge=False)
    for name, players, options, summary in rows:
        defaults = ",".join(f"{option}={value}" for option, value in options.items())
        table.add_row(name, str(players), defaults, summary)
    console().print(table)
