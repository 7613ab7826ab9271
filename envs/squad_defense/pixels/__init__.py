"""The picture for `observation="pixels"`.

The hints are the dots of the routes: red where the waves in view will walk, blue where they will
fly, and otherwise pale. With more than 12 characters, a second row of cards makes the picture 150
pixels high.

- First row: lives, wave, currency, characters on the board, and what the next click is for. The
  line below is the time used.
- Second row: seconds to the next wave (clock), or enemies still to enter (gate). Then the next
  wave's groups, as many as fit. A count has its gate's colour.
- The board has 12 pixels a cell. Sand is ground, and slabs are high ground. A barrier's bar is its
  time left.
- A character has a white arrow for its facing. Side dots are places of block, red when taken. The
  upper bar is health, white with a shield. The lower bar is the ability: charging (grey), ready
  (green) or running (gold).
- An enemy's bar is its share of health, and goes from yellow to pink as full health grows. Stars:
  stunned. A blue line below: slowed.
- A card in the pool has its price, dim if it cannot be placed, and a red bar for its cooldown. On
  the board it has its facing, its bars, its shield, and a green bolt when the ability is ready.
- In a half-made order, the chosen card and cell are gold, and legal cells have green corners. Small
  gold arrows mark the cells in range with that facing.
"""
