"""The host's side of a lobby."""
