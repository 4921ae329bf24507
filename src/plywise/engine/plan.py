"""Which algorithms run for a request, and in what order."""

from typing import TYPE_CHECKING, NamedTuple

from plywise.algorithms.catalogue import ALGORITHMS, METHODS
from plywise.core.errors import PlywiseError
from plywise.core.simultaneous import Sequenced
from plywise.engine import stages
from plywise.engine.options import Options, either
from plywise.engine.stages import Stage
from plywise.runtime.profile import GameProfile
from plywise.runtime.traits import Traits

if TYPE_CHECKING:
    from plywise.evaluators.network.model import Network

_STUDIED = {"depth", "nodes", "level", "exact", "without", "cutoff", "opponent", "exploration"}


class Plan(NamedTuple):
    """Its stages run in turn, until one of them gives a result. The last always does."""

    stages: tuple[Stage, ...]

    @property
    def algorithm(self) -> str:
        """The one that has the last word."""
        return self.stages[-1].algorithm

    @property
    def samples(self) -> bool:
        """Whether it draws random numbers, and so needs a seed to repeat."""
        return METHODS[self.algorithm].samples


def plan_search(profile: GameProfile, options: Options, traits: Traits | None = None) -> Plan:
    """`traits` replaces the profile's, once a search has shown that the game is a general sum."""
    traits = traits or profile.traits
    _check_fit(profile, options, traits)
    plan = _plan_search(profile, options, traits)
    if options.endgames and not options.level and plan.samples:
        # Samples would know every winning move, but not which of them gets anywhere.
        return Plan((Stage("pvs", stages.if_in_endgames), *plan.stages))
    return plan


def _plan_search(profile: GameProfile, options: Options, traits: Traits) -> Plan:
    if options.opponent is not None:
        return _only("opponent")
    if options.algorithm == "mccfr":
        return Plan((Stage("mccfr"), Stage("ismcts")))
    if options.algorithm != "auto":
        return _only(_method(options.algorithm, options, traits))
    if traits.hidden:
        return _plan_hidden(profile, options, traits)
    selects = bool(options.given & {"lines", "among"})
    if sampling := _networks_sampling(profile, options, needed=selects and not traits.is_plain()):
        return _only(sampling)
    if options.given & {"exploration", "playout"} or (selects and not traits.is_plain()):
        options.check_taken_by("mcts")
        return _only("mcts")
    if not _prefers_playouts(profile, options, traits):
        return _only(_method(usual_search(traits), options, traits))
    if "playout_move" in profile.hooks:  # In such a game, a few plies show little.
        return _only("mcts")
    # A small game comes back proven, a short win is played, and a short loss is avoided.
    solving = [] if traits.is_plain() else [Stage("expectation", stages.solve_if_small)]
    return Plan(
        (*solving, Stage(usual_search(traits), stages.look_ahead), Stage("mcts", stages.sample))
    )


def plan_solve(profile: GameProfile, options: Options, traits: Traits, fastest: bool) -> Plan:
    """An algorithm that deepens, if it is asked for, goes on until it has a proof."""
    _check_fit(profile, options, traits)
    algorithm = options.algorithm
    if algorithm == "auto" and options.given & {"exploration", "playout"}:
        algorithm = "ismcts" if traits.hidden else "mcts"
    if algorithm == "ismcts":
        raise PlywiseError("ismcts only samples, so it cannot solve a game. Use cfr or mccfr.")
    if options.opponent is not None:
        return _only("opponent")
    if traits.hidden:
        options.check_taken_by("mccfr")
        if algorithm == "auto" and _has_matrix_games(profile, traits) and not options.checkpoint:
            return Plan((Stage("matrix"), Stage("ismcts", stages.sample_briefly)))
        listing = Stage(
            "cfr", stages.solve_hidden if algorithm == "cfr" else stages.solve_if_listable
        )
        sampling = Stage("mccfr", stages.solve_hidden), Stage("ismcts", stages.sample_briefly)
        return Plan({"cfr": (listing,), "mccfr": sampling}.get(algorithm, (listing, *sampling)))
    if traits.is_plain() and algorithm in ("auto", "pvs"):
        # The prover's table cannot tell apart the histories that draw rules do.
        if profile.hooks & {"repeats", "plies_to_draw"}:
            return Plan((Stage("pvs", stages.deepen_to_a_proof),))
        return _only("proof" if options.depth is None else "pvs")
    if fastest and traits.is_plain():
        raise PlywiseError(f"{algorithm} cannot find the fastest win. Use pvs.")
    usual = usual_search(traits) if algorithm == "auto" else algorithm
    if usual not in ("expectimax", "maxn") or options.depth is not None:
        return _only(_method(usual, options, traits))
    if not options.limits:
        return _only("expectation")
    return Plan(
        (Stage("expectation", stages.solve_if_in_time), Stage(_method(usual, options, traits)))
    )


def _plan_hidden(profile: GameProfile, options: Options, traits: Traits) -> Plan:
    """A strategy for the whole game where there can be one, and otherwise a search from here."""
    options.check_taken_by("ismcts", "checkpoint")
    exact = [Stage("cfr", stages.if_suited), Stage("mccfr", stages.if_suited)]
    if _has_matrix_games(profile, traits):
        exact = [Stage("matrix", stages.solve_if_quick)] * (not options.given & {"depth", "level"})
    elif _is_open(profile):  # A sampled strategy would serve for one position only.
        exact.pop()
    if options.refused_by("mccfr") or network_for(profile, options, to_play=True):
        exact = []
    return Plan((*exact, Stage("ismcts")))


def _has_matrix_games(profile: GameProfile, traits: Traits) -> bool:
    return _is_open(profile) and traits.players == 2 and traits.zero_sum


def _is_open(profile: GameProfile) -> bool:
    """Whether all that the game hides is the moves that are being made at once."""
    return issubclass(profile.game, Sequenced) and profile.game.is_open


def _only(algorithm: str) -> Plan:
    return Plan((Stage(algorithm),))


def usual_search(traits: Traits) -> str:
    """The search to a depth that suits a game."""
    return "pvs" if traits.is_plain() else "expectimax" if traits.zero_sum else "maxn"


def _method(algorithm: str, options: Options, traits: Traits) -> str:
    if algorithm in ("maxn", "paranoid") and traits.is_plain():
        return "ranking"
    return "misjudging" if algorithm == "pvs" and options.level else algorithm


def network_for(profile: GameProfile, options: Options, to_play: bool) -> "Network | None":
    """The one that was given, or else the game's own.

    A game that also has an estimate keeps that wherever values are meant to be checked or repeated.
    """
    if options.network or options.given & {"evaluate", "weights"}:
        return options.network  # type: ignore[no-any-return]
    is_for_strength = to_play and options.algorithm == "auto" and not options.given & _STUDIED
    return profile.network() if is_for_strength or not profile.has_estimate else None


def _networks_sampling(profile: GameProfile, options: Options, needed: bool) -> str | None:
    """The sampling search that a network plays by. A depth, or a level, asks for another kind."""
    if (network := network_for(profile, options, to_play=True)) is None:
        return None
    samples = ALGORITHMS[network.search].samples
    algorithm = network.search if samples else "bestfirst"
    is_wanted = samples and not options.given & {"depth", "level"}
    is_wanted |= needed or "exploration" in options.given
    return algorithm if is_wanted and not options.refused_by(algorithm) else None


def _prefers_playouts(profile: GameProfile, options: Options, traits: Traits) -> bool:
    """With no estimate, a search that stops short of the end learns nothing, and playouts do."""
    if options.level and traits.is_plain() and "playout_move" not in profile.hooks:
        return False  # Seeing less far makes a more human opponent than sampling less does.
    estimates = profile.has_estimate or profile.network()
    return not (
        estimates or options.given & {"evaluate", "weights", "network", "depth", "exact", "without"}
    )


def _check_fit(profile: GameProfile, options: Options, traits: Traits) -> None:
    game = profile.game.__name__
    if traits.hidden and options.given & {"lines", "among"}:
        raise PlywiseError(f"lines and among are not for {game}, which hides information.")
    if options.opponent is not None and traits.hidden:
        raise PlywiseError(f"A model of the opponent would see what {game} hides.")
    if options.opponent is not None and traits.players == 1:
        raise PlywiseError(f"{game} has one player, and so no opponent.")
    if options.algorithm != "auto":
        check_suits(options.algorithm, list(ALGORITHMS), traits, game)


def check_suits(algorithm: str, choices: list[str], traits: Traits, subject: str) -> None:
    """Refuse an algorithm that does not fit a game, and name those of the `choices` that do."""
    if not ALGORITHMS[algorithm].fits(traits):
        needs_secrets = ALGORITHMS[algorithm].fits(traits._replace(hidden=True))
        nature = "no hidden information" if needs_secrets else traits.describe()
        fitting = [name for name in choices if ALGORITHMS[name].fits(traits)]
        raise PlywiseError(
            f"{algorithm} does not suit {subject}, which has {nature}. Use {either(fitting)}."
        )
