"""The window, its stack of pages, and what the app saves."""
