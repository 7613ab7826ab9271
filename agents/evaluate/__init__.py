"""Scores agents over fixed seeds, and checks submitted scores."""
