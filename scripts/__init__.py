"""The `playfield` command: a thin file for each verb."""
