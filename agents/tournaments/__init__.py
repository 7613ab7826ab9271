"""Tournaments: agents play one another on the same seeds, and are rated."""
