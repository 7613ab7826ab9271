"""The pages that lead to a game: the main menu, set-up, campaigns and settings."""
