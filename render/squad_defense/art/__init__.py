"""How Squad Defense's characters, enemies and ground look."""
