"""`python -m playfield` is the `playfield` command."""

# pyright: reportMissingImports=false

from .scripts.main import main

main()
