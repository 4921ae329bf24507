"""Python functions to the typed IR, by specialising each on the types that it is called with.

The front end is a partial evaluator. Globals, class constants and tables are the real Python
objects, and a branch on one is never compiled. The rest becomes instructions and guards.

Its layers, from the top, are `translation`, `syntax`, `calling`, `control`, `operations`, `data`,
`building` and `model`. Each imports only those below it, and calls back up only through the
abstract methods of `building.flow.Flow`.
"""
