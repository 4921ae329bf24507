"""How a finished game ended, in words."""

from collections.abc import Iterable

from plywise.core.blame import running_rules
from plywise.core.game import Game
from plywise.core.inheritance import offers
from plywise.core.playing import utilities_of
from plywise.core.simultaneous import unsequenced
from plywise.pictures.terminal import player_name


def final_scores(state: Game) -> list[float] | None:
    """Each player's utility as people count it, if the game is over."""
    scores, state = utilities_of(state), unsequenced(state)
    if scores is None or not offers(state, "agreed_outcome"):
        return scores
    with running_rules(state):
        agreed = state.copy().agreed_outcome()
        return list(agreed) if isinstance(agreed, Iterable) else [agreed, -agreed][: state.players]


def describe_ending(state: Game, scores: list[float], people: Iterable[int] = ()) -> str:
    """Who has won, told to the people who played these seats."""
    if state.players == 1:
        return f"Game over. The score is {scores[0]:.10g}."
    leaders = [seat for seat, score in enumerate(scores) if score == max(scores)]
    if scores in ([0, 0], [1, -1], [-1, 1]):
        detail = ""
    elif len(scores) == 2 and sum(scores) == 0:
        detail = f" by {max(scores):.10g}"
    else:
        detail = f" (scores: {', '.join(f'{score:g}' for score in scores)})"
    if len(leaders) > 1:
        return f"Game over: a draw{detail}."
    if set(people) == set(leaders):
        return f"Game over: you win{detail}."
    return f"Game over: {player_name(state, leaders[0])} wins{detail}."


def reason_for_ending(state: Game) -> str:
    """By the game's hook, or else by what any game shows. Nothing if its `outcome` alone knows."""
    with running_rules(state := unsequenced(state)):
        if offers(state, "format_ending"):
            return str(state.copy().format_ending())
        if state.outcome() is None:
            return f"{player_name(state, state.player)} has no move."
        if offers(state, "plies_to_draw") and state.plies_to_draw() == 0:
            is_repeated = offers(state, "repeats") and state.repeats()
            return "The position is repeated." if is_repeated else "No progress has been made."
    return ""
