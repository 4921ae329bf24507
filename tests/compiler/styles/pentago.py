"""Pentago with 2x2 quadrants: a three-level grid, rotation by zip and assignment to slices."""

import copy
from collections import Counter

from plywise import Game


def rotated(square, clockwise=True):
    if clockwise:
        return [list(row) for row in zip(*square[::-1])]
    return [list(row) for row in zip(*square)][::-1]


class Pentago(Game):
    quadrants: list[list[list[str]]] = [[[" "] * 2 for _ in range(2)] for _ in range(4)]

    weights = {"pairs": 1.0, "triples": 4.5}

    def rows(self):
        nw, ne, sw, se = self.quadrants
        return [left + right for left, right in zip(nw + sw, ne + se)]

    def lines(self):
        rows = self.rows()
        lines = copy.deepcopy(rows)
        lines += [list(column) for column in zip(*rows)]
        lines.append([rows[i][i] for i in range(4)])
        lines.append([row[~i] for i, row in enumerate(rows)])
        return lines

    def moves(self):
        for q, quadrant in enumerate(self.quadrants):
            for cell in range(4):
                if quadrant[cell // 2][cell % 2].isspace():
                    for turned in (q, 3 - q):
                        yield q, cell, turned, True
                        yield q, cell, turned, False

    def play(self, move):
        q, cell, turned, clockwise = move
        self.quadrants[q][cell >> 1][cell & 1] = "XO"[self.player]
        self.quadrants[turned][:] = rotated(self.quadrants[turned], clockwise=clockwise)
        self.player = 1 - self.player

    def outcome(self):
        winners = {line[0] for line in self.lines() if len(set(line)) == 1} - {" "}
        if winners:
            return ("X" in winners) - ("O" in winners)
        if not any(" " in row for row in self.rows()):
            return 0
        return None

    def features(self):
        totals = [0] * 5
        for line in self.lines():
            marks = Counter(line)
            if not (marks["X"] and marks["O"]):
                totals[marks["X"]] += 1
                totals[marks["O"]] -= 1
        return totals[2:4]
