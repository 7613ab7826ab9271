"""What the two tower defences share: maps, routes, waves, orders by click and the score."""
