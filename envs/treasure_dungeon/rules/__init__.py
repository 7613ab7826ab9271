"""The rules. `step.py` has the order in which they run."""
