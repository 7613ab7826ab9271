"""Draws Treasure Dungeon."""
