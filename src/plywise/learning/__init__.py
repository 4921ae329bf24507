"""Learning an estimate from games."""
