"""Principal variation search: the engine for strong play."""
