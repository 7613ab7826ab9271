"""Plague Doctor from above."""
