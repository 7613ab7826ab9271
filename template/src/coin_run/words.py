"""The game in words, for language models and for play in the terminal."""

from playfield.authoring import Command, Situation, expect, pick

from .config import Config
from .state import Action

WAYS = {action.name.lower(): action.value for action in Action}


def rules(config: Config, seat: int) -> str:
    return f"Walk the yard and pick up every coin, in at most {config.step_limit} steps."


def narrate(now: Situation) -> str:
    return f"{now.picture}\nYou are the @. Coins ($) left: {len(now.view['coins'])}."


def commands(now: Situation) -> list[Command]:
    return [Command(way) for way, action in WAYS.items() if now.mask[action]]


def parse(words: list[str], now: Situation) -> list[int]:
    action = pick("command", words[0], WAYS)
    expect(words, 1, words[0])
    return [action]
