"""Damages a game's files. Each must then be refused with an `InputError`, or else play soundly.

For a long run:
NUMBA_BOUNDSCHECK=1 python tests/contract/support/fuzz.py GAME TRIES [SEED] [--states]
With `--states` it only edits the states of snapshots, which tests their bounds and `check_state`.
"""

import copy
import faulthandler
import json
import random
import sys
import tempfile
import traceback
from collections import Counter
from pathlib import Path

import games
import numpy as np
from soak import holder, places, play

from playfield import InputError, Replay, Snapshot
from playfield.core.engine.match import Match
from playfield.core.files.disk import read_table
from playfield.core.files.documents import read_document, write_document
from playfield.core.observe.kinds import ObservationKind

JUNK = (
    *(None, True, -1, 0, 1, 2, 255, 2**31, 2**64, -(10**30), 0.5, 1e308, float("nan")),
    *("", " ", "x", "1", "\0", "Ж" * 300, "\ud800", [], [[]], [0], ["x", None], {}, {"x": 1}),
)

EDGES = (-(2**31), -32768, -128, -2, -1, 0, 1, 2, 3, 5, 9, 31, 64, 100, 127, 999, 32767, 2**31 - 1)
PATIENCE = 300  # seconds for one edited state, compiling included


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
        "replay": ([folder / "replay.json"], lambda file: Replay.load(file).verify().describe()),
        "snapshot": ([folder / "snapshot.json"], lambda file: play_on(Snapshot.load(file), chance)),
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


def play_on(snapshot, chance, kinds=(), steps=24):
    """Observes, describes and steps a loaded state, with the bots and with moves of any kind."""
    setup, match = snapshot.setup, Match(snapshot.setup)
    engine, seats = match.engine, len(setup.plan.seats)
    match.set_state(snapshot)
    for step in range(steps):
        if step % 8 < 2:
            assert np.isfinite(match.observe()[0]).all(), "an observation is not finite"
            json.dumps([match.describe(), match.describe(chance.randrange(seats))], allow_nan=False)
            for kind in kinds:
                engine.observe_seats(0, seats, kind)
            if setup.plan.overview:
                engine.overview()
        agent = chance.choice(("random", "scripted", chance.choice(setup.game.styles)))
        engine.actions[:] = engine.suggest(agent)
        if step % 6 == 5:  # legal or not
            engine.actions[0, 0] = [chance.randrange(count) for count in setup.plan.choices]
        match.step()


def moments_of(entry, chance, count=6):
    """Snapshots as plain data, from the start to the end of an episode."""
    match, snapshots = Match(games.make(entry).match.setup), []
    match.reset(chance.getrandbits(32))
    while not match.ended:
        snapshots.append(match.get_state())
        agent = "random" if match.steps % 11 > 8 else "scripted"
        match.engine.actions[:] = match.engine.suggest(agent)
        match.step_unseen()
    snapshots.append(match.get_state())
    return [snapshots[at].to_plain() for at in np.linspace(0, len(snapshots) - 1, count, dtype=int)]


def _numbers_by_field(state):
    """The place and value of every number, grouped so that a long array counts as one field."""
    fields = {}
    for path, value in places(state):
        if not isinstance(value, dict | list):
            name = ".".join(step for step in path if isinstance(step, str))
            fields.setdefault(name, []).append((path, value))
    return fields


def _edit(numbers, chance):
    """A place, and a new value for it. Items in use, which are early or not zero, come oftener."""
    in_use = [item for item in numbers if item[1]] or numbers
    path, value = chance.choice(chance.choice((numbers, numbers[:3], in_use, in_use[:3])))
    if isinstance(value, bool):
        return path, not value
    near = (value + 1, value - 1, -value, 2 * value + 1, chance.choice(numbers)[1])
    return path, chance.choice(chance.choice((EDGES, near)))


def fuzz_states(entry, tries, seed, every_kind=False):
    """Edits numbers in snapshots. Returns counts, and a fault for each field that had one."""
    chance, counts, faults = random.Random(seed), Counter(), {}
    bodies = [(body, _numbers_by_field(body["state"])) for body in moments_of(entry, chance)]
    game = Snapshot.from_plain(bodies[0][0], "The first snapshot").setup.game
    offered = [({"hints": False}, game.unassisted), ({"observation": "pixels"}, game.pixels)]
    kinds = [ObservationKind(**options) for options, hook in offered if hook and every_kind]
    for body, _ in bodies:
        Snapshot.from_plain(body, "A snapshot that was not edited")
    for _ in range(tries):
        body, fields = chance.choice(bodies)
        names = chance.sample(list(fields), min(len(fields), chance.choice((1, 1, 1, 2))))
        edits, state = dict(_edit(fields[name], chance) for name in names), body["state"]
        before = {path: holder(state, path)[path[-1]] for path in edits}
        _write(state, edits)
        faulthandler.dump_traceback_later(PATIENCE, exit=True, file=sys.__stderr__)
        try:
            play_on(Snapshot.from_plain(body, "snapshot"), chance, kinds)
            counts["taken"] += 1
        except InputError:
            counts["refused"] += 1
        except Exception as error:
            line = traceback.extract_tb(error.__traceback__)[-1]
            where = f"{Path(line.filename).name}:{line.lineno}"
            faults[" and ".join(names)] = f"{edits} at step {body['steps']}: {error!r} in {where}"
        finally:
            faulthandler.cancel_dump_traceback_later()
            _write(state, before)
    return counts, faults


def _write(state, edits):
    for path, value in edits.items():
        holder(state, path)[path[-1]] = value


if __name__ == "__main__":
    name, *numbers = (word for word in sys.argv[1:] if word != "--states")
    tries, seed = map(int, [*numbers, 0][:2])
    counts, faults = fuzz_states(games.GAMES[name], tries, seed, every_kind=True)
    print(dict(counts), *(f"{field}: {fault}" for field, fault in sorted(faults.items())), sep="\n")
    if "--states" not in sys.argv:
        print(dict(fuzz(games.GAMES[name], tries, seed, Path(tempfile.mkdtemp()))))
    sys.exit(bool(faults))
