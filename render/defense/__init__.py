"""What the two tower defences share on screen."""
