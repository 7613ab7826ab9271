"""What an agent observes as a vector, with hints and without.

It holds only what the player knows. The hints remember enough of the map that a policy needs no
memory of its own. Without them, it has only this room. A count `n` with no upper bound is given as
`n / (n + k)`, for a fixed `k`. Distances run through visited rooms. An unexplored room is one that
was seen through a door, and is not an exit.

With hints:
    doors: A row of zeros and ones for each door, in the order of the actions.
    fight: The monster, and a strike's chance now and after preparing.
    journey: The exit, what is left to explore, the points, and the turns to spare beyond the way
        out.

Without hints:
    doors: A row for each door. Its direction is `east` and `south`, each -1, 0 or 1.
    room: What this room holds or held, one-hot, and whether it is an exit.
    fight: The monster, and the might now and after preparing.
    hero: The points, the share of the torch that is left, and the turns left.
"""
