"""What `playfield bench` times, and how."""
