"""The picture for `observation="pixels"`.

The hints are the dots of the routes: pale on foot, and purple by air.

- First row: lives, wave, gold, mana, and the boost while it lasts. The line below is the time used.
- Second row: seconds to the next wave (clock), or monsters still to enter (gate). Then the next
  wave's groups, as many as fit. A count has its gate's colour.
- The board has 8 pixels a cell. Slabs are plots, and the checked lawn is open ground.
- A tower has a gold dot for each upgrade. Its top right corner shows its targeting: `last` (blue),
  `closest` (green), `strongest` (red) or `weakest` (white).
- A gem has its colour, and five dots that are brighter with the chance of a critical hit, slow,
  poison, shatter and splash. Its damage is the orange bar on a tower, and the number in the bag.
- A barracks has a red bar until a soldier returns. A line has blue dots along its aim, and a mortar
  an orange ring on its spot.
- A monster's bar is its share of health, and goes from yellow to pink as full health grows. Side
  marks: slowed (blue), poisoned (green), shattered (gold), hastened (white). Ice: frozen.
- The shop has prices, and is dim where they are too high. A red bar is a cooldown.
- A half-made order has its name beside the bag, white frames on the legal cells, and gold frames on
  what was clicked.
"""
