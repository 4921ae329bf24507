"""How Python's values lie in flat memory, and how a layout is chosen from examples."""
