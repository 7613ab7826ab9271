"""Where Playfield keeps what it saves for a user."""

import os
from pathlib import Path

import platformdirs

FOLDER_VARIABLE = "PLAYFIELD_DATA"


def data_folder() -> Path:
    chosen = os.environ.get(FOLDER_VARIABLE)
    if chosen:
        return Path(chosen).expanduser().absolute()
    return platformdirs.user_data_path("playfield", appauthor=False)
