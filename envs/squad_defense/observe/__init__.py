"""What an agent observes as a vector, with hints and without.

The hints are the routes, `unguarded`, `unblocked`, `prospect` and `facings`. The waves in view are
the one that is entering and the next. Without hints there is no route, and only the next wave. An
amount with no upper limit is then given as `amount / (amount + typical)`, and `x` and `y` go from 0
to 1 across the board.

With hints:
    board: Planes.
    board.ground: Free cells, as in `high_ground`. A barrier is -1.
    board.distance: Steps to a base on foot. It is 0 where nobody can walk.
    board.route: Each gate's route, brighter with its share of the waves in view. So is `air_route`.
    board.unguarded: Each gate's route on foot, dimmer with each attacker that reaches it.
    board.unblocked: The same route, dimmer with each place of block on it.
    board.cover: How many attackers have the cell in range. `care` counts the Medics.
    board.character: A character's share of health. `block` has its free places of block.
    board.enemies: Enemies on foot, brighter with number and health. So are `flyers`.
    board.chosen: 1 at the cell clicked in this order, and -1 where the chosen character stands.
    board.prospect: While a cell is chosen, the most that the character would have in range from
        each. That is allies for a Medic, and else unguarded route. A blocker's cell counts
        fourfold.
    battle: The player's means, and how far the battle has come.
    stage: What the next click is for, one-hot.
    facings: While a facing is chosen, what each would have in range. One column is 1 if enemies
        come from that side, and -1 if they leave by it.
    squad: A row for each character. The cooldown is -1 if it is not in this level, and the charge
        is negative while the ability runs.
    present: The count of each kind of enemy on the board.
    coming: The same in the waves in view.

Without hints:
    board: Planes. `barrier` is its time left, and `gate` a quarter of the gate's number. The last
        four are the chosen character's range for each facing.
    status: The player's means, and how far the battle has come.
    stage: As with hints.
    enemies: A row for each, in order of entering, with the traits of its kind. The rest are zeros.
    squad: A row for each character, in the pool or on the board.
    next_wave: A row for each kind, with how many come from each gate.
"""
