"""Elo ratings from wins and losses, by the Bradley-Terry model."""

import math

import choix
import numpy as np

ANCHOR_ELO = 1000.0
RESAMPLES = 200

_ELO_PER_LOGIT = 400 / math.log(10)


def fit_elo(wins: np.ndarray, anchors: np.ndarray) -> np.ndarray:
    """Each entrant's rating, where its anchor has `ANCHOR_ELO`.

    Args:
        wins: (entrants, entrants): how often the row beat the column. A draw is half for each.
        anchors: int (entrants,): the entrant that each is measured from.
    """
    # One imagined draw for each pair that met keeps the rating of an unbeaten entrant finite.
    counts = (wins + 0.5 * (wins + wins.T > 0)).astype(np.float64)
    logits = choix.ilsr_pairwise_dense(counts, alpha=1e-6, max_iter=10_000, tol=1e-6)
    return ANCHOR_ELO + _ELO_PER_LOGIT * (logits - logits[anchors])


def resampled_elo(wins_by_seed: np.ndarray, anchors: np.ndarray) -> np.ndarray:
    """(RESAMPLES, entrants): a bootstrap over seeds, since the games of one seed share its luck."""
    seeds = len(wins_by_seed)
    counts = np.random.default_rng(0).multinomial(seeds, np.full(seeds, 1 / seeds), RESAMPLES)
    return np.array([fit_elo(np.tensordot(it, wins_by_seed, 1), anchors) for it in counts])


def least_error(wins: np.ndarray, elo: np.ndarray, contrast: np.ndarray) -> float:
    """The standard error of `contrast @ elo` if every meeting were independent.

    A bootstrap over a few one-sided games finds no spread, so this is its floor.
    """
    chances = 1 / (1 + np.exp(np.subtract.outer(elo, elo) / _ELO_PER_LOGIT))
    met = wins + wins.T
    information = (met + (met > 0)) * chances * (1 - chances)
    covariance = np.linalg.pinv(np.diag(information.sum(1)) - information)
    return _ELO_PER_LOGIT * math.sqrt(max(0.0, contrast @ covariance @ contrast))
