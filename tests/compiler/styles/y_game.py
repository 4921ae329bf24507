"""The game of Y, judged by a union-find class, with neighbours in a dict keyed by tuples."""

from plywise import Game

SIDE = 5
CELLS = [(x, y) for x in range(SIDE) for y in range(SIDE - x)]
INDEX = {cell: i for i, cell in enumerate(CELLS)}
AROUND = {
    (x, y): frozenset(
        (x + dx, y + dy)
        for dx, dy in [(1, 0), (0, 1), (-1, 1), (-1, 0), (0, -1), (1, -1)]
        if (x + dx, y + dy) in INDEX
    )
    for x, y in CELLS
}


class DisjointSets:
    def __init__(self, size):
        self.parent = list(range(size))
        self.__rank = [0] * size

    def __len__(self):
        return sum(i == parent for i, parent in enumerate(self.parent))

    def find(self, item):
        if self.parent[item] != item:
            self.parent[item] = self.find(self.parent[item])
        return self.parent[item]

    def union(self, a, b):
        a, b = self.find(a), self.find(b)
        if a == b:
            return False
        if self.__rank[a] < self.__rank[b]:
            a, b = b, a
        self.parent[b] = a
        self.__rank[a] += self.__rank[a] == self.__rank[b]
        return True


class YGame(Game):
    stones: list[int] = [-1] * len(CELLS)

    def moves(self):
        return [cell for cell, i in INDEX.items() if self.stones[i] < 0]

    def play(self, move):
        self.stones[INDEX[move]] = self.player
        self.player = 1 - self.player

    def groups(self, side):
        sets = DisjointSets(len(CELLS))
        for cell, neighbours in AROUND.items():
            for other in neighbours:
                if self.stones[INDEX[cell]] == self.stones[INDEX[other]] == side:
                    sets.union(INDEX[cell], INDEX[other])
        return sets

    def outcome(self):
        last = 1 - self.player
        sets, edges = self.groups(last), {}
        for (x, y), stone in zip(CELLS, self.stones):
            if stone == last:
                touched = edges.setdefault(sets.find(INDEX[x, y]), set())
                touched.update(i for i, z in enumerate((x, y, SIDE - 1 - x - y)) if z == 0)
        if any(touched >= {0, 1, 2} for touched in edges.values()):
            return (-1) ** last

    def evaluate(self):
        return len(self.groups(1)) - len(self.groups(0))
