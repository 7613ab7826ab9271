"""Trains networks. `train.py` starts a run, and `trainer.py` carries it out."""
