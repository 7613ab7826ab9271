"""Gymnasium and PettingZoo faces, written once for all games."""
