"""Survival's view in words, for the text board and the scene alike."""

from typing import Any

View = dict[str, Any]

_VERBS = {"beer": "drank", "orange": "ate an", "mushroom": "ate a"}


def mark_of(consumable: View) -> str:
    """Broccoli and beer share a letter, so poison is marked."""
    return f"{consumable['kind'][0].upper()}{consumable['level']}{'!' * consumable['poison']}"


def gains_of(consumable: View) -> str:
    return ", ".join(f"{consumable[s]:+} {s}" for s in ("health", "power") if consumable[s])


def round_of(view: View) -> int:
    """The one being played, counted from 1."""
    return min(view["round"] + 1, view["step_limit"])


def rank_of(hero: View) -> str:
    """`#3`, or `#3.5` for the mean of shared places."""
    return f"#{hero['rank']:g}"


def tell(event: View, view: View) -> str:
    """One entry of the log."""
    name, cause = view["heroes"][event["hero"]]["name"], event["cause"]
    if cause == "meal":
        verb = _VERBS.get(event["kind"], "ate")
        turns = f" over {count(event['level'], 'turn')}" if event["poison"] else ""
        return f"{name} {verb} {event['kind']}: {gains_of(event) or 'no effect'}{turns}"
    if cause in ("poison", "zone"):
        return f"{name} died {'of poison' if cause == 'poison' else 'outside the zone'}"
    rival = view["heroes"][event["rival"]]["name"]
    if cause == "tie":
        return f"{name} fell with {rival}: equal power and health"
    reason = "more power" if cause == "power" else "equal power, more health"
    numbers = f", {event['stats'][1]} to {event['stats'][0]}" if event["stats"] else ""
    return f"{rival} beat {name}: {reason}{numbers}"


def fate_of(death: View, view: View) -> str:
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
