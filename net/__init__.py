"""The lobby: an authoritative server and its clients. `messages.py` has the protocol."""
