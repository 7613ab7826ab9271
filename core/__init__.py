"""The deterministic core that every game runs on. It knows no game."""
