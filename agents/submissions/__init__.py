"""Submissions: a result on a track, with the evidence by which anyone can check it."""
