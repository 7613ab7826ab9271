"""Policies, and the training and evaluation of them."""
