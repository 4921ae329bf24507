"""Monte Carlo tree search."""

from plywise.search.mcts.driver import run_mcts
from plywise.search.mcts.tactics import run_with_proofs

__all__ = ["run_mcts", "run_with_proofs"]
