"""What an agent observes as a vector, with hints and without.

It holds what the seat sees, and what its map shows. The hints are `lead`, `trail` and what the seat
remembers having seen. Without them, each table but `others` lists the nearest first, and then has
rows of zeros. Directions are in the village's frame, as moves and aims are. A bearing is a unit
vector, east and south, and a nearness that falls from 1. The dead have only the score and
everyone's health. A doctor has zeros from `slots` on.

With hints:
    body: The seat's own state, and the tasks done by all.
    lead: The nearest thing worth going to, by what the seat knows, and the route there.
    trail: Where an enemy was last located, how lately, and whether a blow would reach.
    others: For each other seat, its health. In sight or on the map, also its bearing and facing.
    lights: Each burning light on the map. It starts with 1 if just lit or moved, and otherwise 0.5.
    ground: The tiles around. 0 is open, -0.5 under cover, 0.5 solid but seen over, and 1 a wall or
        a tree.
    slots: The item in each, and whether it is in hand, needed for the lead, or spare.
    items: The bearing of the nearest of each kind that it has seen lying about.
    task_list: For each kind of task, how much is left to do.
    flags: Each of its open tasks. The kind is there once the prop has been seen.

Without hints:
    body: As with hints, then the time used, how far it sees, and whether light falls on it.
    others: For each other seat, its role and health. On the map, also its bearing. In sight, all.
    ground: The tiles around. It reaches 4 tiles further than `view_radius`.
    items: For each kind, four that are in sight on the ground.
    props: Those in sight.
    skulls: Those of its nearest open group in sight.
    lights: Each burning light on the map.
    places: The bearings of plinths, and of points in the pumpkin patches, as the map shows them.
    slots: The item in each.
    task_list: For each kind of task, how many are open, and the best progress.
    flags: The bearing of each of its open tasks.
"""
