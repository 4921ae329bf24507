"""Reading endgame databases. `analysis.endgames` builds them."""
