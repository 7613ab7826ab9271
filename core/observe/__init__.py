"""Writes observations: their kinds and layouts, int8 rows and pixels."""
