import games
import pytest

from playfield.app.play.advisor import Advisor
from playfield.core.engine.match import Match
from playfield.core.registry import load_game
from playfield.core.setup import Setup


@pytest.mark.parametrize("entry", games.SHIPPED, ids=lambda entry: entry.name)
def test_the_best_advisor_has_advice_under_the_benchmark_and_expert(entry):
    for preset in (entry.benchmark, "expert"):
        env = games.make(entry, preset=preset)
        env.reset(seed=0)
        advisor = Advisor.best(env.match.get_state(), 0)
        heads = advisor.heads(advisor.assess(env.match).chances[0])
        assert [it.sum() for it in heads] == pytest.approx([1] * len(heads))


@pytest.mark.parametrize(
    ("game", "level", "name", "wins"),
    [
        ("gem-defense", "1", "pretrained", True),
        ("gem-defense", "10", "scripted", True),
        ("squad-defense", "1", "pretrained", True),
        ("squad-defense", "10", "pretrained", False),
    ],
)
def test_advice_comes_from_an_agent_that_can_play_the_level(game, level, name, wins):
    match = Match(Setup.create(load_game(game), level=level))
    match.reset(0)
    advisor = Advisor.best(match.get_state(), 0)
    assert (advisor.name, advisor.wins) == (name, wins)
