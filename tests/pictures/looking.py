"""Reading pictures back."""

import random
from xml.etree import ElementTree

from plywise.core.playing import after, legal_moves
from plywise.pictures import board_svg, gestures


def spots(svg):
    """Each spot's label. Parsing also shows that the SVG is well-formed."""
    found = [e for e in ElementTree.fromstring(svg).iter() if "data-spot" in e.attrib]
    labels = {element.get("data-spot"): element.get("aria-label") for element in found}
    assert len(labels) == len(found) and all(labels.values())
    return labels


def marked(svg):
    return {name for name, label in spots(svg).items() if label.endswith("last move")}


def texts(svg):
    found = ElementTree.fromstring(svg).iter("{http://www.w3.org/2000/svg}text")
    return [(element.text or "").replace("\xa0", " ") for element in found]


def random_game(state, seed=0, plies=300):
    """Each position, with the move that led to it."""
    dice, line = random.Random(seed), [(state, None)]
    while (legal := legal_moves(state)) and len(line) <= plies:
        move = dice.choice(legal)
        state = after(state, move)
        line.append((state, move))
    return line


def checked_gestures(state):
    found = gestures(state)
    drawn = spots(board_svg(state, viewer=max(state.player, 0)))
    assert len(found) == len(legal_moves(state))
    assert {name for names in found.values() for name in names} <= set(drawn)
    return found
