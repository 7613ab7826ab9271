"""`playfield compare`: groups of runs, beside the published baselines."""
