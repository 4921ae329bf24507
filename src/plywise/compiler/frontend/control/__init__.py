"""Function bodies and loops: inlined, called out of line, or fed by a generator."""
