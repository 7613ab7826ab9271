"""How Gem Defense's towers, monsters and ground look."""
