"""`plywise bench`."""

from collections import Counter
from typing import Annotated, Any, NamedTuple

import typer

from plywise.cli import options, output
from plywise.cli.engine_flags import engine_flags


class Case(NamedTuple):
    name: str
    """The algorithm, or the method that `auto` or `solve` comes to."""
    game: str
    moves: str
    options: dict[str, Any]
    solves: bool = False


SUITE = (
    # Together these take extra turns, a wide board and all heuristics.
    Case("pvs", "connect-four", "", {"depth": 16}),
    Case("pvs", "connect-four", "4 4 5 3", {"depth": 16}),
    Case("pvs", "kalah", "", {"depth": 16}),
    Case("pvs", "kalah", "2 5 10 3", {"depth": 16}),
    Case("pvs", "mnk:m=6,n=6,k=4", "c3 d4", {"depth": 6}),
    Case("pvs", "chess", "e4 c5 Nf3 d6 d4 cxd4", {"depth": 13}),
    Case("minimax", "tic-tac-toe", "", {"algorithm": "minimax", "depth": 9}),
    Case("alphabeta", "kalah", "", {"algorithm": "alphabeta", "depth": 9}),
    Case("levels", "kalah", "", {"level": 6, "seed": 1}),
    Case("proof", "connect-four", "4 4 4 4 4 3 2 5 3 3", {}, solves=True),
    Case("expectimax", "pig", "", {"depth": 14}),
    Case("expectation", "pig:goal=30", "", {}, solves=True),
    Case("maxn", "pig:players=3", "", {"algorithm": "maxn", "depth": 9}),
    Case("paranoid", "pig:players=3", "", {"algorithm": "paranoid", "depth": 9}),
    Case("opponent", "tic-tac-toe", "", {"opponent": 0.2, "depth": 9}),
    # These count simulations or iterations. Where a limit sets the count, the value is the sign.
    Case("mcts", "tic-tac-toe", "", {"algorithm": "mcts", "nodes": 1_000_000}),
    Case("bestfirst", "connect-four", "", {"algorithm": "bestfirst", "nodes": 200_000}),
    Case("ismcts", "kuhn-poker", "Q K", {"algorithm": "ismcts", "nodes": 50_000}),
    Case("cfr", "leduc-poker", "", {"algorithm": "cfr"}, solves=True),
)
OWN_GAME_DEPTH = 6


@engine_flags("depth", "compiled")
def bench(
    game: Annotated[
        str | None, typer.Argument(metavar="[GAME]", help="Search this game, not the fixed suite.")
    ] = None,
    json: options.Json = False,
    **settings: Any,
) -> None:
    """Search fixed positions. Each node count is a signature: it changes only if a search does."""
    from plywise import Engine, load

    cases = SUITE if game is None else [Case("auto", game, "", {"depth": OWN_GAME_DEPTH})]
    if (depth := settings.pop("depth", None)) is not None:
        deepened = (case for case in cases if "depth" in case.options)
        cases = [case._replace(options=case.options | {"depth": depth}) for case in deepened]
    signatures, values = Counter[str](), Counter[str]()
    seconds, compiled = 0.0, True
    with output.json_output(json) as write:
        for case in cases:
            engine = Engine(**settings, **case.options)
            state = load(case.game, moves=case.moves)
            result = engine.solve(state) if case.solves else engine.search(state)
            signatures[case.name] += result.nodes
            values[case.name] += round(result.value * 1_000_000)
            seconds, compiled = seconds + result.seconds, compiled and result.compiled
            if not json:
                effort = output.effort(result.nodes, result.seconds)
                value = output.format_value(result.value, 6)
                typer.echo(f"{case.name:<12}{case.game:<16}{value:>12}  {effort}")
        nodes = signatures.total()
        rate = round(nodes / seconds) if seconds else 0
        if json:
            totals = {"nodes": nodes, "seconds": seconds, "nodes_per_second": rate}
            details = {"signatures": signatures, "values": values}
            write(totals | {"compiled": compiled} | details)
        else:
            mode = "compiled" if compiled else "interpreted"
            typer.echo(f"\nSignature  {nodes}\nSpeed      {rate:,} nodes a second, {mode}")
