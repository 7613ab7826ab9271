"""What an agent observes as a vector, with hints and without.

The hints are the routes, `exposure`, `defended` and the wave after the next. Without hints there is
no route, and only the next wave. An amount with no upper limit is then given as `amount / (amount +
typical)`, and `x` and `y` go from 0 to 1 across the board. In a table, the rows in use come first,
in no fixed order, and the others are zeros.

With hints:
    board: Planes. A tower is brighter with each upgrade, and a monster with its health.
    board.distance: Nearness to the base on foot. It is 0 where nobody can walk.
    board.buildable: Free cells where a tower would seal no gate.
    board.route: The walkers' routes. `flight` has the flyers'.
    board.exposure: How much route lies within two cells.
    board.gem: The damage of a tower's gem, or -1 for an empty gem tower.
    board.defended: The damage a second that reaches the cell.
    board.chosen: The cell already clicked in this order.
    bag: Each gem's damage and five chances.
    waves: The current wave and the next two.
    order: The command of the half-made order, one-hot. It is `wait` if there is none.
    cooldowns: The share of each spell's cooldown that is left.
    status: The player's means, and how far the battle has come.

Without hints:
    board: Planes. `gate` is a third of the gate's number, and `aim` marks the cells aimed at.
    towers: A row for each tower, with its gem.
    monsters: A row for each monster, with the traits of its kind.
    shots: A row for each bolt or shell.
    next_wave: A row for each kind, in the config's order, with how many come from each gate.
    bag: As with hints.
    prices: Of each tower and gem.
    spells: Each spell's mana, and the time until it is ready.
    order: As with hints.
    status: The player's means, and how far the battle has come.
"""
