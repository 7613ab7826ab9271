"""The lobby: an authoritative server and its clients. `docs/lobby.md` has the protocol."""
