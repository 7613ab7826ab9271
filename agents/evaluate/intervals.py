"""Means with their 95% intervals."""

import math
from collections.abc import Sequence
from statistics import fmean, stdev

_Z = 1.959964
_STUDENT_T = (12.706, 4.303, 3.182, 2.776, 2.571, 2.447, 2.365, 2.306, 2.262)  # by freedom


def mean_and_interval(scores: Sequence[float]) -> tuple[float, float | None]:
    """The mean of scores from 0 to 1, and half the width of its interval. One score has none."""
    count, mean = len(scores), fmean(scores)
    if count == 1:
        return mean, None
    if min(scores) == max(scores):
        # They show no spread. Yet this share of other scores could have been missed by chance.
        return mean, (1 - 0.05 ** (1 / count)) * max(mean, 1 - mean)
    return mean, student_t(count - 1) * stdev(scores) / math.sqrt(count)


def student_t(freedom: int) -> float:
    """The two-sided 95% point. Beyond the table, the series is right to three decimals."""
    if freedom <= len(_STUDENT_T):
        return _STUDENT_T[freedom - 1]
    return _Z + 2.3723 / freedom + 2.8225 / freedom**2 + 2.556 / freedom**3
