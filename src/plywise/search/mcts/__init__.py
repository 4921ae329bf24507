"""Monte Carlo tree search."""

from plywise.search.deepening import run_pvs as run_with_proofs

__all__ = ["run_with_proofs"]
