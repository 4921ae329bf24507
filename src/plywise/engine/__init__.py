"""The `Engine`: its options, and its plan for each search."""
