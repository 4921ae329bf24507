"""Python's operators and attributes, on each kind of value."""
