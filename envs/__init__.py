"""The games, and the adapters that offer them to other libraries."""
