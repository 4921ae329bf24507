from plywise import Game, search


class Nim(Game):
    heaps: list[int] = [3, 4, 5]

    def moves(self):
        for heap, size in enumerate(self.heaps):
            for take in range(1, size + 1):
                yield heap, take

    def play(self, move):
        heap, take = move
        self.heaps[heap] -= take
        self.player = 1 - self.player

    def outcome(self):
        if not any(self.heaps):
            return 1 if self.player == 1 else -1


if __name__ == "__main__":
    print(search(Nim(), time=1).move)  # (0, 2)
