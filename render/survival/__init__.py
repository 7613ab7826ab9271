"""Survival's text board and its scene."""
