import games
import pytest

from playfield.app.play.advisor import Advisor


@pytest.mark.parametrize("entry", games.SHIPPED, ids=lambda entry: entry.name)
def test_the_best_advisor_has_advice_under_the_benchmark_and_expert(entry):
    for preset in (entry.benchmark, "expert"):
        env = games.make(entry, preset=preset)
        env.reset(seed=0)
        advisor = Advisor.best(env.match.setup, 0)
        assert preset == "expert" or advisor.name == "pretrained"
        heads = advisor.heads(advisor.assess(env.match).chances[0])
        assert [it.sum() for it in heads] == pytest.approx([1] * len(heads))
