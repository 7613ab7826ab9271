"""Steps games: a batch of them in one kernel call, or one with its history."""
