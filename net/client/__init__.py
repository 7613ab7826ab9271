"""A guest's side of a lobby."""
