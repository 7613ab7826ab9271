"""Gem Defense on screen and as text."""
