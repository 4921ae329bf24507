"""Python's built-in functions and containers, written in the subset that compiles.

Python runs next to nothing here. A function named with a final underscore stands in for the one
named without it. A test on a type, such as `key is None`, costs nothing: only its true side is
compiled. A `raise` is a guard, after which the interpreter raises the real error.
"""
