"""A UCI engine that plays the first legal move, or misbehaves: `mock_engine.py LOG [FAULT]`.

The fault strikes only in the first process to write to the log, unless it ends in `!`.
"""

import os
import sys
import time

import chess

log_path, fault = [*sys.argv[1:], ""][:2]
if os.path.exists(log_path) and not fault.endswith("!"):
    fault = ""
fault = fault.rstrip("!")
board = chess.Board()

with open(log_path, "a", buffering=1) as log:
    print("started", os.getpid(), file=log)
    if fault == "crashes":
        sys.exit("no network file")
    for line in sys.stdin:
        log.write(line)
        command, *words = line.split()
        if command == "uci" and fault != "mute":
            print("A banner\noption name Skill Level type spin default 20 min 0 max 20")
            print("option name OwnBook type check default true\nuciok")
        elif command == "isready":
            print("readyok")
        elif command == "position":
            board = chess.Board() if words[0] == "startpos" else chess.Board(" ".join(words[1:7]))
            for move in words[words.index("moves") + 1 :] if "moves" in words else []:
                board.push_uci(move)
        elif command == "go" and fault == "hangs":
            time.sleep(600)
        elif command == "go" and fault == "dies":
            sys.exit(3)
        elif command == "go" and fault in ("a1a1", "0000"):
            print("bestmove", fault)
        elif command == "go":
            score = {"white-wins": 900 if board.turn else -900, "boasts": 900}.get(fault, 0)
            print(f"info depth 3 nodes 10 score cp {score}")
            print("bestmove", next(iter(board.legal_moves)))
        elif command == "quit":
            break
        sys.stdout.flush()
