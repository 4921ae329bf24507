"""The rules of chess, on bitboards."""

import random
from collections.abc import Iterator

from plywise import Bits
from plywise.games.chess.attacks import (
    BACK_RANKS,
    BISHOP_RAYS,
    DARK_SQUARES,
    EVERYWHERE,
    KING_ATTACKS,
    KNIGHT_ATTACKS,
    LINE,
    NOWHERE,
    PAWN_ATTACKS,
    RANKS,
    ROOK_RAYS,
    between,
    bishop_attacks,
    bit,
    east,
    forward,
    rook_attacks,
    west,
)
from plywise.games.chess.pieces import (
    BISHOP,
    BLACK,
    EMPTY,
    KING,
    KNIGHT,
    LETTERS,
    ONTO_ROOK,
    PAWN,
    QUEEN,
    ROOK,
    WHITE,
    encode,
    is_castling,
    mover_of,
    origin_of,
    piece_of,
    promoting,
    promotion_of,
    target_of,
    victim_of,
)
from plywise.games.draw_rules import DrawRules

CASTLING_SQUARES = ((4, 7), (4, 0), (60, 63), (60, 56))
"""The king's and the rook's square for each bit of `Board.castling`, in FEN's order: KQkq."""

_STANDARD_RIGHTS = 0b1111
_RIGHTS_KEPT = [
    sum(1 << right for right, homes in enumerate(CASTLING_SQUARES) if square not in homes)
    for square in range(64)
]
_THIRD_RANKS = [RANKS[2], RANKS[5]]
_CHECKING_SQUARES = [
    [
        {
            PAWN: PAWN_ATTACKS[piece >> 3 ^ 1][king],
            KNIGHT: KNIGHT_ATTACKS[king],
            BISHOP: BISHOP_RAYS[king],
            ROOK: ROOK_RAYS[king],
            QUEEN: BISHOP_RAYS[king] | ROOK_RAYS[king],
        }.get(piece & 7, NOWHERE)
        for piece in range(16)
    ]
    for king in range(64)
]
"""By the enemy king's square and by piece, where it would give check on an empty board."""

_dice = random.Random(64)
_PIECE_KEYS = [[Bits(_dice.getrandbits(64)) for _ in range(64)] for _ in LETTERS]
_CASTLING_KEYS = [Bits(_dice.getrandbits(64)) for _ in range(16)]
_EN_PASSANT_KEYS = [Bits(_dice.getrandbits(64)) for _ in range(64)]
_TURN_KEY = Bits(_dice.getrandbits(64))


def chess960_right(right: int, rook: int) -> int:
    """The bits of `Board.castling` for a right with the rook on this square."""
    return 1 << right | (8 | rook & 7) << 4 + 4 * right


def _castled(king: int, rook: int) -> tuple[int, int]:
    """Where the two end up."""
    rank = king & 56
    return (rank + 6, rank + 5) if rook > king else (rank + 2, rank + 3)


def _castling_key(castling: int) -> Bits:
    return _CASTLING_KEYS[castling & _STANDARD_RIGHTS] ^ _CASTLING_KEYS[0] * (castling >> 4)


class Board(DrawRules):
    """A position and its legal moves. `Chess` adds notation, search hints and an estimate."""

    squares: list[int] = [
        LETTERS.index(letter) for letter in "RNBQKBNR" + "P" * 8 + "." * 32 + "p" * 8 + "rnbqkbnr"
    ]
    castling: int = _STANDARD_RIGHTS
    """A bit for each right. In Chess960, four more for each then give its rook's file, plus 8."""
    en_passant: int = 0
    """The square on which a pawn can legally take in passing, or 0."""
    move_number: int = 1

    # These follow from the fields above.
    kinds: list[Bits]
    sides: list[Bits]
    checkers: Bits
    key: Bits

    def __post_init__(self) -> None:
        self.kinds, self.sides = [NOWHERE] * (KING + 1), [NOWHERE] * 2
        self.key = _TURN_KEY * self.player ^ _castling_key(self.castling)
        for square, piece in enumerate(self.squares):
            if piece:
                self._put(piece & 7, piece >> 3, square)
        self.checkers = self.checks_on(self.player)
        if self.en_passant and not self._passing_takers(self.en_passant):
            self.en_passant = 0
        self.key ^= _EN_PASSANT_KEYS[self.en_passant]

    def occupied(self) -> Bits:
        return self.sides[WHITE] | self.sides[BLACK]

    def king(self, side: int) -> int:
        return (self.kinds[KING] & self.sides[side]).lowest() & 63

    def is_chess960(self) -> bool:
        """Once nobody can castle, there is no difference."""
        return self.castling > _STANDARD_RIGHTS

    def castling_rook(self, right: int) -> int:
        if self.is_chess960():
            return 56 * (right >> 1) + (self.castling >> 4 + 4 * right & 7)
        return CASTLING_SQUARES[right][1]

    def diagonal_sliders(self) -> Bits:
        return self.kinds[BISHOP] | self.kinds[QUEEN]

    def straight_sliders(self) -> Bits:
        return self.kinds[ROOK] | self.kinds[QUEEN]

    def attackers(self, side: int, square: int, occupied: Bits) -> Bits:
        """The pieces of a side that attack a square, if only `occupied` stood in their way."""
        return self.sides[side] & (
            PAWN_ATTACKS[side ^ 1][square] & self.kinds[PAWN]
            | KNIGHT_ATTACKS[square] & self.kinds[KNIGHT]
            | KING_ATTACKS[square] & self.kinds[KING]
            | bishop_attacks(square, occupied) & self.diagonal_sliders()
            | rook_attacks(square, occupied) & self.straight_sliders()
        )

    def checks_on(self, side: int) -> Bits:
        return self.attackers(side ^ 1, self.king(side), self.occupied())

    def gives_direct_check(self, move: int) -> bool:
        """Whether the piece that moves will attack the enemy king. Discovered checks are missed."""
        target, king = target_of(move), self.king(self.player ^ 1)
        if not _CHECKING_SQUARES[king][piece_of(mover_of(move), self.player) & 15] & bit(target):
            return False
        return not between(king, target) & self.occupied()

    def moves(self) -> Iterator[int]:
        return self.generate(with_quiet=True)

    def generate(self, with_quiet: bool) -> Iterator[int]:
        """The legal captures and promotions to a queen, and if asked all other legal moves."""
        us = self.player & 1
        own, enemy = self.sides[us], self.sides[us ^ 1]
        occupied, king, squares = own | enemy, self.king(us), self.squares
        wanted = ~own if with_quiet else enemy
        answers, pinned = self._answers_to_check(king), self._pinned(king)
        goals = wanted & answers

        for origin in (self.kinds[KNIGHT] & own & ~pinned).indices():
            for target in (KNIGHT_ATTACKS[origin] & goals).indices():
                yield encode(KNIGHT, origin, target, squares[target])
        for origin in (self.diagonal_sliders() & own).indices():
            rail = LINE[king][origin] if pinned & bit(origin) else EVERYWHERE
            for target in (bishop_attacks(origin, occupied) & goals & rail).indices():
                yield encode(squares[origin], origin, target, squares[target])
        yield from self._pawn_moves(king, answers, pinned, with_quiet)
        for origin in (self.straight_sliders() & own).indices():
            rail = LINE[king][origin] if pinned & bit(origin) else EVERYWHERE
            for target in (rook_attacks(origin, occupied) & goals & rail).indices():
                yield encode(squares[origin], origin, target, squares[target])

        steps = KING_ATTACKS[king] & wanted
        if with_quiet and self.castling >> 2 * us & 3 and not self.checkers:
            if self.is_chess960():
                for rook in self._castling_rooks(king).indices():
                    yield encode(KING, king, rook) | ONTO_ROOK
            else:
                steps |= self._castling_targets(king)
        for target in steps.indices():
            # The king is lifted off the board, since it cannot hide in its own shadow.
            if not self.attackers(us ^ 1, target, occupied ^ bit(king)):
                yield encode(KING, king, target, squares[target])

    def _pawn_moves(
        self, king: int, answers: Bits, pinned: Bits, with_quiet: bool
    ) -> Iterator[int]:
        us = self.player & 1
        empty, prey = ~self.occupied(), self.sides[us ^ 1] & answers
        ahead, step = forward(self.kinds[PAWN] & self.sides[us], us), 8 - 16 * us
        pushes = ahead & empty & (EVERYWHERE if with_quiet else BACK_RANKS)
        for targets, stride in (
            (west(ahead) & prey, step - 1),
            (east(ahead) & prey, step + 1),
            (forward(pushes & _THIRD_RANKS[us], us) & empty & answers, 2 * step),
            (pushes & answers, step),
        ):
            for target in targets.indices():
                origin = (target - stride) & 63
                if pinned & bit(origin) and not LINE[king][origin] & bit(target):
                    continue
                move = encode(PAWN, origin, target, self.squares[target])
                if not BACK_RANKS & bit(target):
                    yield move
                    continue
                least = KNIGHT if with_quiet or victim_of(move) else QUEEN
                for kind in range(QUEEN, least - 1, -1):
                    yield promoting(move, kind)
        if self.en_passant:
            for origin in self._passing_takers(self.en_passant).indices():
                yield encode(PAWN, origin, self.en_passant & 63, PAWN)

    def _answers_to_check(self, king: int) -> Bits:
        """Where a piece other than the king may go. Nothing blocks or takes two checkers."""
        if not self.checkers:
            return EVERYWHERE
        if self.checkers & (self.checkers - 1):
            return NOWHERE
        return self.checkers | between(king, self.checkers.lowest())

    def _pinned(self, king: int) -> Bits:
        """The pieces that stand alone between the mover's king and an enemy slider."""
        snipers = BISHOP_RAYS[king] & self.diagonal_sliders()
        snipers |= ROOK_RAYS[king] & self.straight_sliders()
        pinned = NOWHERE
        for sniper in (snipers & self.sides[self.player ^ 1]).indices():
            shield = between(king, sniper) & self.occupied()
            if not shield & (shield - 1):
                pinned |= shield
        return pinned

    def _castling_targets(self, king: int) -> Bits:
        """Where the king may castle to, unless it would be in check there."""
        us, occupied, targets = self.player, self.occupied(), NOWHERE
        for right in range(2 * us, 2 * us + 2):
            rook = CASTLING_SQUARES[right][1]
            if self.castling >> right & 1 and not between(king, rook) & occupied:
                step = 1 if rook > king else -1
                if not self.attackers(us ^ 1, king + step, occupied):
                    targets |= bit(king + 2 * step)
        return targets

    def _castling_rooks(self, king: int) -> Bits:
        """Those that the king may castle with in Chess960. Either may have hidden an attack."""
        us, rooks = self.player & 1, NOWHERE
        for right in range(2 * us, 2 * us + 2):
            if self.castling >> right & 1:
                rook = self.castling_rook(right)
                kings_goal, rooks_goal = _castled(king, rook)
                others = self.occupied() ^ bit(king) ^ bit(rook)
                path = between(king, kings_goal) | bit(kings_goal)
                if not others & (path | between(rook, rooks_goal) | bit(rooks_goal)) and not any(
                    self.attackers(us ^ 1, square, others) for square in path.indices()
                ):
                    rooks |= bit(rook)
        return rooks

    def _rights_after(self, origin: int, target: int, kind: int) -> int:
        if not self.is_chess960():
            return self.castling & _RIGHTS_KEPT[origin] & _RIGHTS_KEPT[target]
        rights = self.castling
        for right in range(4):
            rook = self.castling_rook(right)
            if rook in (origin, target) or (kind == KING and right >> 1 == self.player):
                rights &= ~chess960_right(right, 7)
        return rights

    def _passing_takers(self, target: int) -> Bits:
        """The pawns that can take in passing. Two pawns leave a rank, so pins do not tell."""
        us, victim = self.player, bit(target ^ 8)
        takers = PAWN_ATTACKS[us ^ 1][target] & self.kinds[PAWN] & self.sides[us]
        for origin in takers.indices():
            occupied = self.occupied() ^ bit(origin) ^ bit(target) ^ victim
            if self.attackers(us ^ 1, self.king(us), occupied) & ~victim:
                takers ^= bit(origin)
        return takers

    def play(self, move: int) -> None:
        us, before = self.player & 1, self.key
        origin, target = origin_of(move), target_of(move)
        kind, victim = mover_of(move), victim_of(move)
        if victim:
            self._lift(victim, us ^ 1, target if self.squares[target] else target ^ 8)
        self._lift(kind, us, origin)
        if is_castling(move):
            self._lift(ROOK, us, rook := self.castling_rook(2 * us + (target < origin)))
            kings_goal, rooks_goal = _castled(origin, rook)
            self._put(KING, us, kings_goal)
            self._put(ROOK, us, rooks_goal)
        else:
            self._put(promotion_of(move) or kind, us, target)

        if self.castling:
            rights = self._rights_after(origin, target, kind)
            self.key ^= _castling_key(self.castling) ^ _castling_key(rights)
            self.castling = rights
        self.move_number += us
        self.hand_over()
        if kind == PAWN and origin ^ target == 16 and self._passing_takers(target ^ 8):
            self._set_en_passant(target ^ 8)
        self.checkers = self.checks_on(us ^ 1)
        self.note(before, self.key, progress=kind == PAWN or victim != EMPTY)

    def hand_over(self) -> None:
        self.player ^= 1
        self.key ^= _TURN_KEY
        self._set_en_passant(0)

    def _set_en_passant(self, square: int) -> None:
        self.key ^= _EN_PASSANT_KEYS[self.en_passant & 63] ^ _EN_PASSANT_KEYS[square]
        self.en_passant = square

    def _put(self, kind: int, side: int, square: int) -> None:
        self._toggle(kind, side, square)
        self.squares[square] = piece_of(kind, side)

    def _lift(self, kind: int, side: int, square: int) -> None:
        self._toggle(kind, side, square)
        self.squares[square] = EMPTY

    def _toggle(self, kind: int, side: int, square: int) -> None:
        self.kinds[kind] ^= bit(square)
        self.sides[side] ^= bit(square)
        self.key ^= _PIECE_KEYS[piece_of(kind, side)][square]

    def outcome(self) -> int | None:
        """Draws that a player may claim are taken as claimed. Mate on the fiftieth move stands."""
        if not self._has_free_pawn() and not self.can_move():
            return (1 if self.player == BLACK else -1) if self.checkers else 0
        return 0 if self.is_drawn() else None

    def _has_free_pawn(self) -> bool:
        """A quick proof of a legal move: no check, and room for a pawn that nothing could pin."""
        us = self.player & 1
        king = self.king(us)
        pawns = self.kinds[PAWN] & self.sides[us] & ~(BISHOP_RAYS[king] | ROOK_RAYS[king])
        return not self.checkers and forward(pawns, us) & ~self.occupied() != 0

    def can_move(self) -> bool:
        for _ in self.generate(with_quiet=True):
            return True
        return False

    def is_drawn(self) -> bool:
        return super().is_drawn() or self.lacks_material()

    def lacks_material(self) -> bool:
        """Whether no mate can be set up: one knight alone, or only bishops of one colour."""
        if self.kinds[PAWN] | self.straight_sliders():
            return False
        knights, bishops = self.kinds[KNIGHT], self.kinds[BISHOP]
        if knights:
            return (knights | bishops).bit_count() == 1
        return not bishops & DARK_SQUARES or not bishops & ~DARK_SQUARES
