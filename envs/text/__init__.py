"""Games in words. This is the part that all share; each game adds a module named `words`."""
