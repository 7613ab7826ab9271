"""The networks. Each is written once, and runs in NumPy to play and in torch to learn."""
