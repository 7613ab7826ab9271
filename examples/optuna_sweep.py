"""A sweep in Optuna, which stops the trials that fall behind. It needs `pip install optuna`.

python examples/optuna_sweep.py [TRIALS] [STEPS]
"""

import sys

import optuna

import playfield

trials = int(sys.argv[1]) if sys.argv[1:] else 20
steps = int(sys.argv[2]) if sys.argv[2:] else 1_000_000


def objective(trial: optuna.Trial) -> float:
    recipe = {
        "ppo.learning_rate": trial.suggest_float("learning_rate", 1e-4, 1e-2, log=True),
        "ppo.entropy": trial.suggest_float("entropy", 1e-4, 1e-1, log=True),
        "ppo.envs": 128,
        "validation_episodes": 200,
    }

    def report(figures: dict[str, float]) -> None:
        if "validation/score" in figures:
            trial.report(figures["validation/score"], int(figures["steps"]))
            if trial.should_prune():
                raise optuna.TrialPruned  # the run is saved all the same

    result = playfield.train("treasure-dungeon", steps=steps, recipe=recipe, callback=report)
    trial.set_user_attr("run", result["run"])
    return result["validation"]["player"]["score"]


pruner = optuna.pruners.MedianPruner(n_startup_trials=trials // 4, n_warmup_steps=steps // 5)
study = optuna.create_study(direction="maximize", pruner=pruner)
study.optimize(objective, trials)

# The sweep chose on validation levels, so only the test levels give a fair score.
best = study.best_trial
tested = playfield.evaluate("treasure-dungeon", best.user_attrs["run"])
print(f"{best.params}: test score {tested['score']:.3f}")
