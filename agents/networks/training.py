"""How a network was trained. Its weights file keeps this, so that a track can judge it."""

import filecmp
from collections.abc import Callable, Mapping
from pathlib import Path
from typing import Annotated, Any, Self

from pydantic import Field

from ...core.config import Settings
from ...core.files.setup_files import Seed, setup_keys
from ...core.game import Game
from ...core.setup import Setup
from ...envs.seating.roles import roles_of

RUN_FILE, WEIGHTS, CHECKPOINT = "run.json", "weights.safetensors", "checkpoint.safetensors"

SELF = "self"  # as an opponent: the network that is being trained, as it is now
PAST = "past"  # ... one of its earlier selves
EXPLOITER = "exploiter"  # ... and a network that is trained only to beat it

_HINTED_REWARDS = ("approach",)  # in a config's `rewards`: those that follow what a seat cannot see


class Training(Settings):
    """The first three fields are the run's own. The others also count all that was met by its
    teachers and opponents, where those are networks.

    A network that does not ship is named `run:NAME`, after its folder or its file.
    """

    rules: dict[str, Any]  # as `setup_keys` writes them
    seed: Seed
    steps: Annotated[int, Field(ge=0)] | None  # of all its learners and resumes, if that is known
    splits: list[str]
    opponents: list[str]  # in training or in validation, other than the run's own networks
    teachers: list[str]
    hints: bool
    hinted_rewards: bool
    untraced: list[str] = []  # networks that it met, whose own training is not known

    @property
    def split(self) -> str:
        return self.rules["split"]

    def including(self, other: "Training") -> Self:
        """With all that `other` has met."""
        lists = ("splits", "opponents", "teachers", "untraced")
        names = {it: sorted({*getattr(self, it), *getattr(other, it)}) for it in lists}
        flags = {it: getattr(self, it) or getattr(other, it) for it in ("hints", "hinted_rewards")}
        return self.model_copy(update=names | flags)


def describe_run(
    run: Mapping[str, Any], setup: Setup, trace: Callable[[Path], Training | None]
) -> Training:
    """The training that the `run.json` in `run` asks for. `trace` gives a weights file's."""
    game, opponents, teachers = setup.game, set(), set()
    for role in run["roles"]:
        recipe = run["recipe"]["roles"][role]
        if recipe["imitation"]["steps"]:
            teachers.add(recipe["imitation"].get("teacher") or game.best_bot)
        if len(setup.plan.seats) > 1:
            fixed = {*recipe["opponents"]["training"]} - {SELF, PAST, EXPLOITER}
            # The bot plays for a side that has nobody else.
            opponents |= fixed or ({game.best_bot} if run["roles"] != roles_of(setup) else set())
            if run["recipe"]["validation_episodes"]:
                opponents |= {*recipe["opponents"]["validation"]}
    met, taught = (_identified(names, game) for names in (opponents, teachers))
    traced = [(name, trace(it) if it.is_file() else None) for name, it in met + taught if it]
    weights = getattr(setup.config, "rewards", None)
    training = Training(
        rules=setup_keys(setup),
        seed=run["seed"],
        steps=None,
        splits=[setup.split],
        opponents=sorted({name for name, _ in met}),
        teachers=sorted({name for name, _ in taught}),
        hints=(run.get("observation") or {}).get("hints", True),
        hinted_rewards=any(getattr(weights, it, 0) for it in _HINTED_REWARDS),
        untraced=sorted({name for name, it in traced if not it}),
    )
    for other in (it for _, it in traced if it):
        training = training.including(other)
    return training


def _identified(agents: set[str], game: Game) -> list[tuple[str, Path | None]]:
    """Each agent's name, with its weights file if it is a network. A search brings its guide."""
    found: list[tuple[str, Path | None]] = []
    shipped = {file.stem: file for file in game.folder.glob("*.safetensors")}
    for agent in agents:
        word, _, guide = [*agent.split(":", 2), "", ""][:3]
        if word == "search":
            found += [(word, None), *_identified({guide or game.best_bot} - {SELF}, game)]
        elif agent in ("random", *game.styles, *shipped):
            found.append((agent, shipped.get(agent)))
        else:
            file = path / WEIGHTS if (path := Path(agent).expanduser()).is_dir() else path
            found.append((_name_of(file, shipped), file))
    return found


def _name_of(file: Path, shipped: Mapping[str, Path]) -> str:
    """A copy of `rival` is still `rival`."""
    for name, other in shipped.items():
        if file.is_file() and filecmp.cmp(file, other, shallow=False):
            return name
    return f"run:{(file.parent if file.name == WEIGHTS else file).name}"
