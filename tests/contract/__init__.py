"""The contract suite: what every game promises.

It is installed as `playfield.contract`, so that a game in another project can run it too.
"""
