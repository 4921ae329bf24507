"""A duel between objects: mutable dataclass fields, floats, words for moves and dispatch."""

import math
from dataclasses import dataclass
from typing import NamedTuple

from plywise import Game


class Vector(NamedTuple):
    x: float
    y: float

    def __add__(self, other):
        return Vector(self.x + other.x, self.y + other.y)

    def scaled(self, factor):
        return self._replace(x=self.x * factor, y=self.y * factor)


@dataclass
class Fighter:
    place: Vector
    health: float = 10.0
    guarding: bool = False

    def hurt(self, damage):
        self.health = max(0, self.health - (damage / 2 if self.guarding else damage))


WEAPONS = {
    "sword": {"range": 1.5, "damage": 4},
    "bow": {"range": 6.0, "damage": 1.25},
}


class Duel(Game):
    fighters: list[Fighter] = [Fighter(Vector(0.0, 0.0)), Fighter(Vector(4.0, 3.0))]
    daylight: float = 1

    def gap(self):
        return math.dist(*(fighter.place for fighter in self.fighters))

    def moves(self):
        yield from ("advance", "guard")
        for name, weapon in WEAPONS.items():
            if self.gap() <= weapon["range"]:
                yield name

    def advance(self, me, foe):
        angle = math.atan2(foe.place.y - me.place.y, foe.place.x - me.place.x)
        me.place += Vector(math.cos(angle), math.sin(angle)).scaled(min(1.0, self.gap() / 2))

    def guard(self, me, foe):
        me.guarding = True

    def play(self, move):
        me, foe = self.fighters[self.player], self.fighters[1 - self.player]
        me.guarding = False
        if move in WEAPONS:
            foe.hurt(round(WEAPONS[move]["damage"] * self.daylight, 2))
        else:
            action = {"advance": self.advance, "guard": self.guard}[move]
            action(me, foe)
        self.daylight *= 0.97
        self.player = 1 - self.player

    def evaluate(self):
        first, second = self.fighters
        return first.health - second.health

    def outcome(self):
        if self.daylight < 0.4 or any(math.isclose(f.health, 0) for f in self.fighters):
            return math.floor(self.evaluate() + 0.5)
