"""Writes the raw results behind docs/performance.md. Run it while nothing else does."""

from tasks import playfield, write_results

RUNS = {"speed": ["--rounds", 7], "scaling": ["--scaling"], "lobby": ["--lobby"]}

if __name__ == "__main__":
    for name, options in RUNS.items():
        write_results(name, playfield("bench", *options))
