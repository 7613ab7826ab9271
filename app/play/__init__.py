"""A game that people play on this machine, and the library that keeps it."""
