"""Agents that plan: the simulator that they are given, and the agent `search`."""

SEARCH_FILE = "search.toml"  # in a game's folder, with its settings for `search`
PEEKS = "peeks"  # in the result of an agent that looked at hidden things
