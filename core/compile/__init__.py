"""Turns rules and records into machine code. See docs/compiling.md."""
