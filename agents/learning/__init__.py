"""How networks learn. `agents/training.py` carries out a run with these parts."""
