"""Survival's view in words, for the text board and the scene alike."""

from typing import cast

from ...envs.survival.view import EventView, HeroView, ItemView, View

_VERBS = {"beer": "drank", "orange": "ate an", "mushroom": "ate a"}


def meal_of(event: EventView) -> ItemView:
    """What was eaten. The log's entry for a meal has all the keys of an item."""
    return cast(ItemView, event)


def mark_of(consumable: ItemView) -> str:
    """Broccoli and beer share a letter, so poison is marked."""
    return f"{consumable['kind'][0].upper()}{consumable['level']}{'!' * consumable['poison']}"


def gains_of(consumable: ItemView) -> str:
    return ", ".join(f"{consumable[s]:+} {s}" for s in ("health", "power") if consumable[s])


def round_of(view: View) -> int:
    """The one being played, counted from 1."""
    return min(view["round"] + 1, view["step_limit"])


def rank_of(hero: HeroView) -> str:
    """`#3`, or `#3.5` for the mean of shared places. Empty while its team plays on."""
    return f"#{hero['rank']:g}" if hero["rank"] else ""


def team_number(hero: HeroView) -> str:
    """Empty in a game without teams."""
    return str(hero["team"] + 1) if "team" in hero else ""


def are_teammates(hero: HeroView, other: HeroView) -> bool:
    return "team" in hero and hero["team"] == other.get("team")


def tell(event: EventView, view: View) -> str:
    """One entry of the log."""
    name, cause = view["heroes"][event["hero"]]["name"], event["cause"]
    if cause == "meal":
        meal = meal_of(event)
        verb = _VERBS.get(meal["kind"], "ate")
        turns = f" over {count(meal['level'], 'turn')}" if meal["poison"] else ""
        return f"{name} {verb} {meal['kind']}: {gains_of(meal) or 'no effect'}{turns}"
    if "rival" not in event:
        return f"{name} died {'of poison' if cause == 'poison' else 'outside the zone'}"
    rival = view["heroes"][event["rival"]]["name"]
    if cause == "tie":
        return f"{name} fell with {rival}: equal power and health"
    reason = "more power" if cause == "power" else "equal power, more health"
    if cause == "power" and "teams" in view:
        reason += ", counting support"
    numbers = f", {stats[1]} to {stats[0]}" if (stats := event.get("stats")) else ""
    return f"{rival} beat {name}: {reason}{numbers}"


def fate_of(death: EventView, view: View) -> str:
    """Why a hero died, in brief."""
    if "rival" not in death:
        return "poisoned" if death["cause"] == "poison" else "caught outside the zone"
    verb = "fell with" if death["cause"] == "tie" else "beaten by"
    return f"{verb} {view['heroes'][death['rival']]['name']}"


def outcome_of(view: View) -> str:
    """How a game that is over ended."""
    if view["winner"] is not None:
        return f"{view['winner']} wins"
    if any(hero["alive"] for hero in view["heroes"]):
        return "Out of time"
    return "Nobody wins"


def zone_news(view: View) -> str:
    zone = view["zone"]
    if zone is None:
        return ""
    if zone["closes_in"] is None:
        return "The zone is gone"
    verb = "closes" if zone["next_radius"] >= 0 else "vanishes"
    return f"The zone {verb} in {count(zone['closes_in'], 'round')}"


def count(number: int, noun: str) -> str:
    return f"{number} {noun}{'s' * (number != 1)}"
