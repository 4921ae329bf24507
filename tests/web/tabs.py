"""What a page does with the API, and small games to serve."""

import json

# Its use of globals() keeps it in the interpreter, so no test waits for the compiler.
SUBTRACTION = '''
from plywise import Game

MOST = 2

class Subtraction(Game):
    """Take the <b>last</b> stone."""

    stones: int = 7
    player_names = ("<i>Ann</i>", "Bob")

    def moves(self):
        return range(1, min(globals()["MOST"], self.stones) + 1)

    def play(self, move):
        self.stones -= move
        self.player = 1 - self.player

    def outcome(self):
        if self.stones == 0:
            return 1 if self.player == 1 else -1
'''

# Player 1 is dealt a word, which player 0 must never see.
SECRET_WORD = """
from plywise import CHANCE, Game

class SecretWord(Game):
    word: str = ""
    said: list[str] = []
    player: int = CHANCE

    def chances(self):
        return [("walrus", 0.5), ("wombat", 0.5)]

    def moves(self):
        return ["wait", "trip", "end"]

    def play(self, move):
        if self.player == CHANCE:
            self.word, self.player = move, 0
            return
        if move == "trip":
            raise ValueError(self.word)
        self.said.append(move)
        self.player = 1 - self.player

    def outcome(self):
        return 0 if "end" in self.said or len(self.said) == 4 else None

    def observe(self, player):
        return self.word if player == 1 else "", tuple(self.said)

    def evaluate(self):
        return 0.25 if self.word == "walrus" else -0.25
"""


class Tab:
    def __init__(self, client, game, **fields):
        self.client = client
        answer = client.post("/api/tables", json={"game": game, **fields})
        assert answer.status_code == 200, answer.text
        self.heard, self.view = answer.text, answer.json()

    def url(self, action):
        return f"/api/tables/{self.view['table']}/{action}"

    def post(self, action, **fields):
        answer = self.client.post(self.url(action), json=fields)
        self.heard += answer.text
        return answer

    def do(self, action, **fields):
        answer = self.post(action, **fields)
        assert answer.status_code == 200, answer.text
        if "board" in answer.json():
            self.view = answer.json()
        return answer.json()

    def refusal(self, action, **fields):
        answer = self.post(action, **fields)
        assert 400 <= answer.status_code < 500
        return answer.json()["error"]

    def play(self, moves):
        for move in moves.split():
            self.do("move", move=move)

    def think(self, task, strength="level-2"):
        answer = self.post("think", task=task, strength=strength)
        assert answer.status_code == 200, answer.text
        news = [json.loads(line) for line in answer.text.splitlines()]
        self.view = news[-1].get("view", self.view)
        return news

    @property
    def log(self):
        return [turn["shown"] for turn in self.view["log"]]
