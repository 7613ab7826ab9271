"""Agents that plan: the simulator that they are given, and the agent `search`."""
