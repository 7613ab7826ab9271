"""Reads and writes files: snapshots, replays, and what all formats share."""
