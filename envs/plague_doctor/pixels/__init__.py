"""The picture for `observation="pixels"`.

- The view reaches 6 tiles each way, at 8 pixels a tile. Tiles out of sight are dark, and those in a
  light are warm. A red frame means that a blow has just landed.
- A player has a line for its facing, and what it holds. The seat's own line is as long as its
  reach. Under it, blue is a sprint and orange is work. Over a doctor is its recovery. A purple ring
  is a doctor that is only on the map.
- The item or prop that is aimed at has a green outline. A red flag marks the seat's own task, and a
  small flame is a light that is only on the map.
- The view's edge has what is in sight beyond it: a diamond for a player, and a dot for an item or a
  prop. These are also on the map.
- The top line has the tasks done and needed, and the seconds left.
- The map has a pixel for each tile. Green is the seat, red its flags, and purple a doctor. Lanterns
  are gold, and candles orange.
- Under the map are the slots, or a doctor's recovery. Then an eye in the open or a roof under
  cover, health, stamina, open tasks by kind, and each survivor's health.
- Hints add a gold ring on the lead, and a gold diamond toward the route there. Grey items and small
  squares are remembered items and props. A red cross is where an enemy was last located.
"""
