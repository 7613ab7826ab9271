"""The picture for `observation="pixels"`.

A `sight` above 3 makes the picture larger, up to 120 x 160. Above 4 the cells are small, and only
the list has the powers.

- In the window, green cells are in the zone, purple ones outside it, and black ones off the field.
- A consumable has a dot for each level, red for poison.
- A hero shows its power, up to 999. The player and its teammates are white, and each other team has
  one colour. A gold corner means that it moves before the player. With hints, the number is green
  if the player would win a fight, and otherwise red.
- Top right: the field with the zone and the player, heroes alive, rounds until the zone closes, and
  a bar of the rounds left.
- The list has the player and the eight nearest rivals in sight, in the order of their next turns.
  Each has its power, its health, and a column for each turn of mushroom (purple) and beer (gold) to
  come.
"""
