"""Who plays each seat, and how each is asked for its actions."""
