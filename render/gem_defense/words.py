"""What the screen says about towers, gems, spells and monsters. Numbers come from the view."""

from ...envs.gem_defense.view import GemView, MonsterKindView, SpellView, StatsView

TOWERS = {
    "gem": ("Gem tower", "Strikes with the gem that you set in it. Empty, it does nothing."),
    "barracks": ("Barracks", "Its soldiers hold up walkers and fight them. The fallen return."),
    "line": ("Line tower", "Shoots along a line that you set, and hits the first monster on it."),
    "mortar": ("Mortar", "Shells a spot that you pick. It cannot hit flyers."),
}
POWERS = {
    "critical": "Critical hit",
    "slow": "Slow",
    "poison": "Poison",
    "shatter": "Break armour",
    "splash": "Splash",
}
TARGETING = {
    "first": "The monster nearest to your base",
    "last": "The monster furthest from your base",
    "closest": "The monster nearest to this tower",
    "strongest": "The monster with the most health",
    "weakest": "The monster with the least health",
}
_STATS = {
    "damage": ("Damage", "{:,}"),
    "power": ("Gem power", "×{:.1f}"),
    "soldiers": ("Soldiers", "{}"),
    "health": ("Their health", "{:,}"),
    "blast": ("Blast", "{:.1f}"),
    "range": ("Range", "{:.1f}"),
    "interval": ("Reload", "{:.1f} s"),
}

Row = tuple[str, str, str]  # a name, its value, and what the value would become


def percent(chance: float) -> str:
    return f"{round(100 * chance, 1):g}%"


def stat_rows(stats: StatsView, upgrade: StatsView | None = None) -> list[Row]:
    rows = []
    for key, (name, form) in _STATS.items():
        if key in stats:
            value, later = (form.format(of.get(key, stats[key])) for of in (stats, upgrade or {}))
            rows.append((name, value, "" if later == value else later))
    return rows


def gem_rows(gem: GemView, becomes: GemView | None = None) -> list[Row]:
    """Its damage and each power that it has, or would have."""
    after = becomes or gem
    rows = [("Damage", f"{gem['damage']:,}", f"{after['damage']:,}" if becomes else "")]
    for key, name in POWERS.items():
        if gem[key] or after[key]:
            rows.append((name, percent(gem[key]), percent(after[key]) if becomes else ""))
    return rows


def about_gem(title: str, gem: GemView) -> str:
    return "\n".join([title, *(f"{name}: {value}" for name, value, _ in gem_rows(gem))])


def about_spell(name: str, spell: SpellView) -> str:
    effect = {
        "fireball": f"Deals {spell['damage']} damage in an area, through any armour.",
        "freeze": f"Stops the monsters in an area for {spell['time']:g} s.",
        "boost": f"All towers deal ×{spell['damage']:g} damage for {spell['time']:g} s.",
    }[name]
    return (
        f"{name.title()}\n{effect}\n{spell['mana']} mana. Ready again in {spell['cooldown']:g} s."
    )


def traits(kind: MonsterKindView) -> str:
    """What sets a kind of monster apart."""
    notes = [
        (kind["flying"], "flies straight"),
        (kind["armour"], f"armour {kind['armour']}"),
        (kind["heal"], "heals others"),
        (kind["hasten"], "hastens others"),
        (kind["lives"] > 1, f"costs {kind['lives']} lives"),
    ]
    return ", ".join([f"Speed {kind['speed']:g}", *(note for has, note in notes if has)])


def about_monster(name: str, kind: MonsterKindView) -> str:
    return f"{name.title()}\n{traits(kind)}. Pays {kind['bounty']} gold."
