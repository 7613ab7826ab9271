"""Squad Defense on screen."""
