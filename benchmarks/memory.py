"""Peak memory of a whole process, beyond its table, as a search runs longer. Unix only."""

import os
import subprocess
import sys
import tempfile

PROGRAM = """
import resource, sys
import plywise
getattr(plywise, sys.argv[1])(
    plywise.load("connect-four"), time=int(sys.argv[2]), memory=int(sys.argv[3]), threads=2
)
peak = resource.getrusage(resource.RUSAGE_SELF).ru_maxrss
print(peak >> (20 if sys.platform == "darwin" else 10))
"""

# The cache starts empty, so the first run of each kind also holds the compiler.
RUNS = [
    ("search", 10, 128),
    ("search", 3, 128),
    ("search", 30, 128),
    ("search", 10, 16),
    ("solve", 10, 128),
    ("solve", 10, 16),
]


def main():
    with tempfile.TemporaryDirectory() as cache:
        for kind, seconds, table in RUNS:
            command = [sys.executable, "-c", PROGRAM, kind, str(seconds), str(table)]
            peak = int(subprocess.check_output(command, env=os.environ | {"PLYWISE_CACHE": cache}))
            print(
                f"{kind} for {seconds} s: {peak} MB, which is the table's {table} {peak - table:+}"
            )


if __name__ == "__main__":
    main()
