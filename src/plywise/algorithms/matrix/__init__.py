"""Solving games of simultaneous moves that hide nothing else."""
