"""Monte Carlo counterfactual regret minimisation, for games too large to list."""
