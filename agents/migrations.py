"""Brings the files of earlier releases up to date as they load: recipes, runs, weights and
submissions. A game's own state has its migrations in its `Game`.
"""

import hashlib
import json
from collections.abc import Mapping
from typing import Annotated, Any

import numpy as np
from pydantic import Field

from ..core.config import Settings, validate
from ..core.errors import InputError
from ..core.files.setup_files import SetupFile
from ..core.setup import Setup
from ..envs.seating.roles import roles_of, seats_of

Tensors = Mapping[str, np.ndarray]

# Updates, and the mean, variance and count of the returns. With so many updates behind it, a
# learner keeps the standardisation of its inputs.
_RLLIB_COUNTS = [50, 0, 1, 1e-4]

# Hashes of each game's rules in version 1 of the expert track, as a submission stored them.
_EXPERT_RULES_1 = {
    "1e45bdef7692febdeacad84b577c2aea",  # gem-defense
    "66e42c4de1ab413fd2d9cf3b833c00ed",  # squad-defense
    "182486c09064e1b21cc623a49fbbeca3",  # treasure-dungeon
    "22f40ff32c32c44afdcadcd5d34d57dc",  # survival
    "40d8ba3b8c476ba918583dbaf1c7f260",  # plague-doctor
}


class _RayKeys(Settings):
    """The table `ray` of a recipe. It replaced keys of `ppo` on Ray, and did nothing elsewhere."""

    envs: Annotated[int, Field(ge=1, le=4096)] | None = None
    samples: Annotated[int, Field(ge=2, le=1 << 24)] | None = None  # in an update
    batch: Annotated[int, Field(ge=2, le=1 << 20)] | None = None
    epochs: Annotated[int, Field(ge=1, le=100)] | None = None
    learning_rate: Annotated[float, Field(gt=0, le=1)] | None = None


def with_ray_keys(recipe: Any, ray: Any, setup: Setup, source: object) -> Any:
    """A `Recipe` whose `ppo` keys are those that one worker had on Ray, under the table `ray`."""
    given = validate(_RayKeys, ray, f"{source}: ray").model_dump(exclude_none=True)
    samples, roles = given.pop("samples", None), {}
    for role in roles_of(setup):
        own = recipe.for_role(role)
        ppo = own.ppo.model_copy(update=given)
        if samples:
            horizon = samples // (ppo.envs * len(seats_of(setup, role)))
            ppo = ppo.model_copy(update={"horizon": min(4096, max(2, horizon))})
        roles[role] = own.model_copy(update={"ppo": ppo})
    return recipe.model_copy(update={"roles": roles})


def migrate_checkpoint(tensors: Tensors, new: Tensors) -> dict[str, np.ndarray]:
    """Fills in what versions 1 and 2 could lack. `new` is the checkpoint of the run at step 0."""
    tensors = dict(tensors)
    for name in [it for it in tensors if it.count("/") == 1 and it.endswith("/steps")]:
        # RLlib's kept only the steps and the network.
        learner = name.removesuffix("/steps")
        tensors[f"{learner}/counts"] = np.array([*tensors.pop(name).ravel(), *_RLLIB_COUNTS])
        for past in (it for it in new if it.startswith(f"{learner}/past/")):
            present = f"{learner}/network/{past.split('/', 3)[3]}"
            tensors |= {past: tensors[present]} if present in tensors else {}
    records = {name: it for name, it in new.items() if name.endswith("/win_rates")}
    return records | with_all_buffers(tensors, new)


def with_all_buffers(tensors: Tensors, new: Tensors) -> dict[str, np.ndarray]:
    """Versions 1 and 2 kept only the floats of a user's network. The rest are taken from `new`."""
    lost = {name: it for name, it in new.items() if "own." in name and it.dtype.kind != "f"}
    return lost | dict(tensors)


def steps_in(checkpoint: Tensors) -> int:
    """Of all the learners in a checkpoint, which is the only record of them before version 3."""
    counts = (
        it for name, it in checkpoint.items() if name.partition("/")[2] in ("counts", "steps")
    )
    return sum(int(it.flat[0]) for it in counts)


def check_without_checksum(tensors: Tensors, source: object) -> None:
    """The first files had no checksum. A copy that was cut off ends in zeros, and no layer does."""
    for name, tensor in sorted(tensors.items(), reverse=True):  # the order in the file
        raw = tensor.reshape(-1).view(np.uint8)
        if name.endswith(".weight") and not raw[-8:].any():
            raise InputError(f"{source} is damaged: its end is all zeros.")
        if raw.any():
            return


def migrated_submission(body: dict[str, Any]) -> dict[str, Any]:
    """Version 1 had one agent's moves, and normal intervals where we now give Student's."""
    if body["version"] != 1 or not isinstance(body.get("result"), dict):
        return body
    moves = {key: body.get(key) for key in ("episodes", "actions")}
    result = json.loads(json.dumps(body["result"]), object_hook=_without_interval)
    return body | {"track_version": 1, "result": result, "entries": [{"moves": moves}]}


def _without_interval(table: dict[str, Any]) -> dict[str, Any]:
    return {key: value for key, value in table.items() if key != "ci95"}


def were_expert_rules(stored: SetupFile) -> bool:
    """Whether these are the rules of version 1 of the expert track, and not easier ones."""
    text = json.dumps(stored.model_dump(exclude={"key_order"}), sort_keys=True)
    return hashlib.sha256(text.encode()).hexdigest()[:32] in _EXPERT_RULES_1
