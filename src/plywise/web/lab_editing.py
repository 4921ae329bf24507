"""Changes to a typed tree. A path gives the place of each branch on the way to a node."""

from collections.abc import Callable, Sequence
from dataclasses import replace

from plywise.core.errors import PlywiseError
from plywise.explanations.reading import parse_tree
from plywise.explanations.tree import Tree, format_tree


def with_leaf(tree: Tree, path: Sequence[int], text: str) -> Tree:
    """The tree with a leaf replaced by what was typed: a value, or a whole subtree."""
    typed = parse_tree(text, tuples=True)

    def change(leaf: Tree) -> Tree:
        if leaf.children:
            raise PlywiseError("Only a leaf has a value of its own to edit.")
        return replace(typed, name=typed.name or leaf.name, probability=leaf.probability)

    # Read it again, as a leaf that is sound by itself may not suit the others.
    return parse_tree(format_tree(_changed(tree, path, change)))


def moved(tree: Tree, path: Sequence[int], to: int) -> Tree:
    """The tree with a branch moved to another place among its siblings."""
    if not path:
        raise PlywiseError("The root cannot be moved.")

    def change(parent: Tree) -> Tree:
        children = list(parent.children)
        children.insert(_place(parent, to), children.pop(_place(parent, path[-1])))
        return replace(parent, children=tuple(children))

    return _changed(tree, path[:-1], change)


def _changed(tree: Tree, path: Sequence[int], change: Callable[[Tree], Tree]) -> Tree:
    if not path:
        return change(tree)
    children = list(tree.children)
    place = _place(tree, path[0])
    children[place] = _changed(children[place], path[1:], change)
    return replace(tree, children=tuple(children))


def _place(parent: Tree, place: object) -> int:
    if type(place) is not int or not 0 <= place < len(parent.children):
        raise PlywiseError("The tree has no such branch.")
    return place
