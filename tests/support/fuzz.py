"""Damages a game's files. Each must then be refused with an `InputError`, or else play soundly.

For a long run: NUMBA_BOUNDSCHECK=1 python tests/support/fuzz.py GAME TRIES [SEED]
"""

import copy
import json
import random
import sys
import tempfile
from collections import Counter
from pathlib import Path

import games
from soak import holder, places, play

from playfield import InputError, Replay, Snapshot
from playfield.core.documents import read_document, write_document
from playfield.core.files import read_table

JUNK = (
    *(None, True, -1, 0, 1, 2, 255, 2**31, 2**64, -(10**30), 0.5, 1e308, float("nan")),
    *("", " ", "x", "1", "\0", "Ж" * 300, "\ud800", [], [[]], [0], ["x", None], {}, {"x": 1}),
)


def twisted(data, chance):
    """A copy with one thing removed, repeated, misspelt or replaced."""
    data = copy.deepcopy(data)
    by_depth = {}
    for path, value in places(data):
        by_depth.setdefault(len(path), []).append((path, value))
    path, value = chance.choice(by_depth[chance.choice(list(by_depth))])
    parent, key, how = holder(data, path), path[-1], chance.random()
    if how < 0.15:
        del parent[key]
    elif how < 0.3 and isinstance(parent, list):
        parent.extend([value] * chance.choice((1, 70)))
    elif how < 0.7 and isinstance(value, str) and value:
        at = chance.randrange(len(value))
        parent[key] = (
            value[:at] + chance.choice(value + "\n\t?") + value[at + chance.randrange(3) :]
        )
    elif how < 0.6 and type(value) in (int, float):
        parent[key] = value * chance.choice((-1, 2, 100)) + chance.choice((0, 1))
    else:
        parent[key] = chance.choice(JUNK)
    return data


def scratched(content, chance):
    """The bytes of a file that was cut short, or had a stretch overwritten."""
    at = chance.randrange(len(content))
    rest = b"" if chance.random() < 0.2 else content[at + chance.randrange(20) :]
    return content[:at] + chance.randbytes(chance.randrange(3)) + rest


def fuzz(entry, tries, seed, folder):
    """Counts the files that were refused and those that were taken, by kind."""
    chance, env, counts = random.Random(seed), games.midgame(entry), Counter()
    game = env.match.setup.game
    env.get_state().save(folder / "snapshot.json")
    env.save_replay(folder / "replay.json")
    levels = sorted((game.folder / "levels").glob("*.*"))
    if game.name == "treasure-dungeon":
        levels += Path(__file__).parents[1].rglob("dungeon.json")
    (folder / "config.json").write_text(json.dumps(env.match.setup.to_plain()["config"]))
    readers = {
        "config": ([folder / "config.json"], lambda file: play(entry, chance, 20, config=file)),
        "level": (levels, lambda file: play(entry, chance, 60, level=file)),
        "replay": ([folder / "replay.json"], lambda file: Replay.load(file).verify()),
        "snapshot": ([folder / "snapshot.json"], Snapshot.load),
    }
    for kind, (sources, read) in readers.items():
        for _ in range(tries if sources else 0):
            source = chance.choice(sources)
            file = _damage(source, kind, chance, folder)
            try:
                read(file)
                counts[kind, "taken"] += 1
            except InputError:
                counts[kind, "refused"] += 1
            except Exception as error:
                error.add_note(f"The damaged {kind} is {file}, from {source}.")
                raise
    return counts


def _damage(source, kind, chance, folder):
    file = folder / "damaged.json"
    if chance.random() < 0.25:
        file = file.with_suffix(source.suffix)
        file.write_bytes(scratched(source.read_bytes(), chance))
    elif kind in ("replay", "snapshot"):  # with a true checksum, as a faulty writer would leave it
        write_document(file, kind, 1, twisted(read_document(source, kind, 1), chance))
    else:
        file.write_text(json.dumps(twisted(read_table(source), chance)))
    return file


if __name__ == "__main__":
    tries, seed = map(int, [*sys.argv[2:], 0][:2])
    print(dict(fuzz(games.GAMES[sys.argv[1]], tries, seed, Path(tempfile.mkdtemp()))))
