"""Other libraries: Stable-Baselines3, Minari and Ray."""
