"""Several people at one keyboard, with agents in the other seats."""

from itertools import cycle
from typing import Any

from ..core.errors import InputError
from ..envs.table import Entry


class Party:
    """The people take the first seats, and the opponents take the rest in turn."""

    def __init__(self, entry: Entry, people: int, options: dict[str, Any]) -> None:
        import pettingzoo

        from ..agents.players import make_agent

        if not entry.open_board:
            raise InputError(
                f"{entry.name} has one player at a keyboard, so it takes no --players."
            )
        options = dict(options)
        if options.pop("role", None):
            raise InputError("--role does not go with --players: people take the first seats.")
        opponents = cycle(options.pop("opponents", ["scripted"]))
        self.env: Any = pettingzoo.make("parallel", entry.env_id, render_mode="human", **options)
        seats = self.env.possible_agents
        if people > len(seats):
            raise InputError(f"--players is {people}, but this game has only {len(seats)} seats.")
        self.people = seats[:people]
        self._agents = {
            seat: make_agent("human" if seat in self.people else next(opponents), self.env, seat)
            for seat in seats
        }

    def play(self, start: dict[str, Any]) -> None:
        """One game, for as long as a person is in it. `start` has the arguments for `reset`."""
        env = self.env
        observations, _ = env.reset(**start)
        while not set(self.people).isdisjoint(env.agents):
            observations, *_ = env.step({a: self._agents[a](observations[a]) for a in env.agents})
        scores = (
            f"{a} {env.match.report(seat)['score']:.3f}" for seat, a in enumerate(self.people)
        )
        print(f"Scores {', '.join(scores)}, seed {env.match.seed}")
