"""Writes the raw results behind docs/performance.md. Run it while nothing else does."""

from tasks import playfield, write_results

RUNS = {"speed": ["--rounds", 3], "scaling": ["--scaling", "--rounds", 3], "lobby": ["--lobby"]}

if __name__ == "__main__":
    for name, options in RUNS.items():
        write_results(name, playfield("bench", *options))
