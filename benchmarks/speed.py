"""Writes the raw results behind docs/results.md. Run it while nothing else does.

python benchmarks/speed.py [speed] [interfaces] [scaling] [lobby]
"""

import sys

from tasks import chosen, playfield, write_results

QUICK = ["--rounds", 3, "--seconds", 0.05]
RUNS = {
    "speed": QUICK,
    "interfaces": ["--interfaces", *QUICK],
    "scaling": ["--scaling", "--rounds", 3],
    "lobby": ["--lobby"],
}

if __name__ == "__main__":
    for (name,) in chosen(sys.argv[1:], list(RUNS)):
        write_results(name, playfield("bench", *RUNS[name]))
