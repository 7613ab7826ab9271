"""What an agent observes as a vector, with hints and without."""
