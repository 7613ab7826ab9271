"""Runs a network as machine code, one observation at a time.

The layers are called once with a `Recorder` in the place of NumPy. That gives a `Program`, which
one kernel runs for every game. So no layer is written a second time.
"""
