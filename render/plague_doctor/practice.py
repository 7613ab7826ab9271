"""The practice game: one survivor and one doctor in a small village. The bot stands still."""

SEED = 196  # both players start facing the village
BOT = "idle"
CONFIG = {
    "survivors": 1,
    "time_limit": 900,
    "tasks": {"win_percent": 100, "coffin_seconds": [5, 5]},
    "items": {"lanterns": 3, "spare_pumpkins": 3},
}
LEVEL = {
    "map": """
        T..........T.---,---
        ..###+###....-,n,n,-
        ..#o___b#.:..-,,,,,-
        ..+_____+.:..,,o,n,-
        ..#b____#.:..-,,,,,-
        ..###+###.:..-------
        ..........:........T
        .::::::::::::::::...
        ..====....:.........
        ..==0=....:..~~~~.o.
        ..====....:..~~~~...
        T........T........T.
    """
}
