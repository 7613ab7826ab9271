"""The reference's page of each game: its spaces, observations and config, from the game itself."""

import json
import tomllib
from collections.abc import Iterator
from importlib import import_module
from typing import Any

import gymnasium
from reference_settings import settings_list
from source_text import docstring, items_of, names, page, split_docstring, table

from playfield.core.observe.layout import Layout, Part
from playfield.core.registry import NO_PRESET, Entry, load_game
from playfield.core.setup import Setup
from playfield.envs.squad_defense.powers import EffectSettings


def _size(shape: tuple[int, ...]) -> str:
    return " x ".join(map(str, shape))


def _summary(entry: Entry) -> str:
    env: Any = gymnasium.make(entry.env_id).unwrapped
    setup = env.match.setup
    levels = sorted(it.stem for it in setup.game.folder.glob("levels/*.*"))
    facts = {
        "Env ids": names(entry.ids),
        "Seats": names(setup.plan.seats),
        "Action": f"`{env.action_space}`",
        "Observation": f"`Box(-1, 1, {env.observation_space.shape}, float32)`",
        "Without hints": f"{setup.game.unassisted.layout(setup).size:,} numbers",
        "Pixels": _size((*setup.game.pixels.size(setup), 3)),
        "Benchmark preset": f"`{entry.benchmark}`",
        "Milestones": names(setup.game.milestones),
        "Bots": names(setup.game.styles),
        "Levels": names(levels),
        **{f"Held out, for `{it.name}`": names(it.held_out) for it in entry.tasks},
    }
    return "\n".join(f"- **{key}**: {fact}" for key, fact in facts.items() if fact)


def _part(name: str, part: Part, meanings: dict[str, str]) -> str:
    lines = [f"`{name}` ({_size(part.shape)})", f":   {meanings[name]}", ""]
    lines += [f"    - Axis {at}: {names(axis)}" for at, axis in enumerate(part.axes) if axis]
    notes = ((it, meanings.get(f"{name}.{it}")) for it in part.names)
    return "\n".join(lines + [f"    - `{channel}`: {note}" for channel, note in notes if note])


def _parts(title: str, section: str, layouts: dict[str | None, Layout]) -> Iterator[str]:
    """The first layout whole, and what differs in each other. The docstring must fit them."""
    meanings = dict(items_of(section))
    parts = [it for layout in layouts.values() for it in layout.items()]
    channels = {f"{name}.{it}" for name, part in parts for it in part.names}
    if wrong := (meanings.keys() ^ {name for name, _ in parts}) - channels:
        raise ValueError(f"{title}: the docstring and the layout differ in {sorted(wrong)}.")
    (_, first), *others = layouts.items()
    yield f"### {title}"
    yield from (_part(name, part, meanings) for name, part in first.items())
    for preset, layout in others:
        yield f"### {title}, under `{preset}`"
        for name, part in layout.items():
            is_same = name in first and first[name][1:] == part[1:]
            yield f"`{name}`\n:   As above." if is_same else _part(name, part, meanings)


def _observation(entry: Entry) -> Iterator[str]:
    game = load_game(entry.key)
    prose, sections = split_docstring(import_module(f"{entry.rules_package}.observe"))
    presets = [entry.benchmark, *(it.preset for it in entry.tasks if it.preset)]
    setups = {preset: Setup.create(game, preset) for preset in presets}
    yield prose.partition("\n\n")[2]
    kinds = {"With hints": lambda it: it.plan.layout, "Without hints": game.unassisted.layout}
    for title, layout_of in kinds.items():
        layouts = {preset: layout_of(setup) for preset, setup in setups.items()}
        yield from _parts(title, sections[title], layouts)
    yield "### Pixels"
    yield f"![With hints on the left, and without on the right](../images/{entry.name}-pixels.png)"
    yield docstring(import_module(f"{entry.rules_package}.pixels")).partition("\n\n")[2]


def _dotted(values: dict[str, Any], prefix: str = "") -> Iterator[str]:
    for key, value in values.items():
        if isinstance(value, dict):
            yield from _dotted(value, f"{prefix}{key}.")
        else:
            yield f"{prefix}{key} = {json.dumps(value)}"


def _presets(setup: Setup) -> str:
    file = tomllib.loads((setup.game.folder / "game.toml").read_text(encoding="utf-8"))
    return "\n".join(
        f"- **{name}**: {names(_dotted(changes)) or 'the defaults'}"
        for name, changes in file["presets"].items()
    )


def _squad(config: Any) -> Iterator[str]:
    def character(key: str, it: Any) -> list[object]:
        powers = (f"*{power.name}.* {power.text}" for power in (it.ability, it.trait))
        return [key.title(), it.role.title(), it.price, *powers]

    characters = (character(key, it) for key, it in config.characters.items())
    enemies = (
        [key.title(), it.health, f"{it.speed:g}", it.text] for key, it in config.enemies.items()
    )
    yield from ("## Characters", table(["Name", "Class", "Price", "Ability", "Trait"], characters))
    yield from ("## Enemies", table(["Name", "Health", "Speed", "Is"], enemies))
    yield from ("## Effects", docstring(EffectSettings))


def game_page(entry: Entry) -> str:
    setup = Setup.create(load_game(entry.key), NO_PRESET)
    file = f"configs/{setup.game.folder.name}/game.toml"
    return page(
        setup.game.title,
        _summary(entry),
        *(_squad(setup.config) if entry.name == "squad-defense" else ()),
        *("## Observation", *_observation(entry)),
        *("## Config", f"Defaults: [`{file}`](../../{file})."),
        settings_list(type(setup.config), setup.to_plain()["config"]),
        *("## Presets", _presets(setup)),
    )
