"""A game that is about to start, and the card that will describe it."""

from collections.abc import Sequence
from typing import NamedTuple

from ...core.setup import Setup, level_names, role_of
from ...envs.seating.roles import roles_of
from ..menus.catalogue import key_of_game, menu_of
from .library import Card

CAMPAIGN_SEED = 0


class NewGame(NamedTuple):
    setup: Setup
    seed: int
    card: Card
    guided: bool = False  # practice, which is not saved

    @classmethod
    def of(
        cls, setup: Setup, seed: int, players: Sequence[str], label: str, seat: int = 0
    ) -> "NewGame":
        """`players` has "human" or an agent's name for each seat. `seat` is the one to follow."""
        level = _campaign_level(setup)
        if level:
            label = f"{level_names(setup.game).index(level) + 1}. {level_title(setup, level)}"
        card = Card(game=key_of_game(setup.game), label=label, level=level, players=list(players))
        return cls(setup, seed, seated(card, setup, seat))

    @classmethod
    def in_campaign(cls, setup: Setup, level: str, players: Sequence[str]) -> "NewGame":
        return cls.of(setup.with_level(level), CAMPAIGN_SEED, players, level)


def seated(card: Card, setup: Setup, seat: int) -> Card:
    """A copy of `card` that follows `seat`. Where there are sides, its label names that seat's."""
    label, roles = card.label, roles_of(setup)
    if len(roles) > 1:
        for role in roles:
            label = label.removeprefix(f"{role.title()}, ")
        label = f"{role_of(setup.plan.seats[seat]).title()}, {label}"
    return card.model_copy(update={"label": label, "seat": seat})


def level_title(setup: Setup, name: str) -> str:
    """The name in the level's file, or else one made from `name`, the file's own."""
    return getattr(setup.level, "name", "") or title_of_file(name)


def title_of_file(stem: str) -> str:
    """`02-the-bend` gives "The bend"."""
    return (stem.lstrip("0123456789-") or stem).replace("-", " ").capitalize()


def continue_label(card: Card, title: str = "") -> str:
    """Names a campaign's level, since each level can have a saved game."""
    level = f"level {card.label.partition('.')[0]}" if card.level else ""
    return f"Continue {', '.join(filter(None, [title, level]))}".strip()


def _campaign_level(setup: Setup) -> str | None:
    """The name of the setup's level, if it is one of a campaign and is under the usual rules."""
    game = setup.game
    if setup.level is None or not menu_of(key_of_game(game)).campaign:
        return None
    if setup.config != Setup.create(game).config:
        return None
    return next((it for it in level_names(game) if setup.with_level(it).level == setup.level), None)
