"""What an agent observes as a vector, with hints and without.

A hero sees `sight` cells each way. The hints compare each rival with the hero. Without them, it
gets raw stats. Unbounded numbers are squashed as `v / (|v| + k)`. A dead hero observes zeros, with
`dead` at 1.

With hints:
    window: Planes, with the hero in the middle.
    window.rival_odds: Above 0.5 if the hero would win a fight now, once poison had acted on both.
        Otherwise it is -0.5 or less. It grows with the gap in power, and counts any support in
        sight.
    window.rival_health: The hero's lead in health. In teams, `hero_health` shows teammates too.
    window.rival_first: 1 if the rival's next turn comes before the hero's, else -1. In teams,
        `hero_first` shows teammates too.
    window.food_health: What a consumable gives, from 0 to 1, as in `food_power`. Poison runs from
        -0.5 to -1.
    window.teammate: From 0.5 up, with its power.
    ground: For each column and row of the window, -1 off the field, 1 outside the zone, and else 0.
    hero: Its stats, its position in the order of turns, and its doses of poison by turns left.
    game: The share of heroes alive, the share of the step limit used, and the zone.
    team: The share of the hero's team that is alive.

Without hints:
    window: Planes, with the hero in the middle. A consumable's plane holds its level over 5.
    window.rival_team: How far that team's number is after the hero's own, up to 1.
    rivals: A row for each rival in sight, nearest first, and at most 12. Other rows are zeros.
    hero: As with hints.
    game: As with hints, but with whose turn it is in place of the depth in the zone.
    teammates: As `rivals`.
    team: As with hints.
"""
