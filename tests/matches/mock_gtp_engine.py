"""A GTP engine that follows a script: `mock_gtp_engine.py LOG EXTRA_COMMANDS ANSWER...`.

Each request for a move takes the next answer, and after the last it passes.
"""

import sys
import time

log, extras, *answers = sys.argv[1:]
script, dead = iter(answers), extras.partition("dead=")[2]
print("A banner, which is no reply", flush=True)
for line in sys.stdin:
    with open(log, "a") as file:
        file.write(line)
    name, reply = line.split()[0], "="
    if name == "list_commands":
        reply = "= " + "\r\n".join(["play", "genmove", *extras.split()])
    elif name == "final_status_list":
        reply = f"= {dead}"
    elif "genmove" in name:
        reply = f"= {next(script, 'PASS')}"
    if reply == "= hang":
        time.sleep(600)
    if reply == "= crash":
        sys.exit("out of cheese")
    if reply == "= refuse" or line.strip() in ("boardsize 4", "level 99"):
        reply = "? no"
    print(f"{reply}\r\n\r", flush=True)
    if name == "quit":
        break
