"""The page on which replays and agents are watched."""
