"""The processes that share a run's work, on this machine or on Ray."""
