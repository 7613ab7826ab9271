"""Training with RLlib. The result is an ordinary run folder, which plays without Ray."""
