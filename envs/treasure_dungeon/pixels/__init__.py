"""The picture for `observation="pixels"`.

- A door has the number of its action. Sky is daylight, stars are a glint, and red eyes are a growl.
  The door just used is gold.
- The room has the monster, its bones or the open chest. Blue squares are turns of preparing.
- The map has this room (white and blue), and the rooms behind its doors: sky for an exit, gold for
  a glint and red for a growl.
- First line: points, and turns left. Second line: might, and the monster's strength and wounds
  left.

Hints add these:

- A floor behind a door whose room was visited. A green mark leads toward the exit, and a blue one
  toward an unexplored room.
- On the map, every room seen within a square of 9 x 9. Visited ones are filled.
- The steps to the exit, and the chance that a strike wounds.
"""
