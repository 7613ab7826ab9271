"""Plague Doctor's text board and scene."""
