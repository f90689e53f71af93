"""Corrections for having made many comparisons, and the power that is left after them."""

import math

import numpy as np
from scipy.special import chdtri, log_ndtr, nctdtrinc, ndtri, stdtrit

from fairdesk.engine.arrays import Floats

ALPHA = 0.05
POWER = 0.8
_AS_GOOD_AS_NORMAL = 10_000


def bonferroni(p: float, comparisons: float) -> float:
    return min(p * max(comparisons, 1), 1.0)


def critical(comparisons: float, degrees_of_freedom: float = math.inf) -> float:
    """The bar for a one-sided test among so many. Count both ways for a two-sided one."""
    return _upper_quantile(ALPHA / max(comparisons, 1), degrees_of_freedom)


def critical_chi_square(degrees_of_freedom: int, tail: float) -> float:
    return float(chdtri(degrees_of_freedom, tail))


def log_p(z: float, comparisons: float) -> float:
    """The logarithm of the corrected one-sided p, which still ranks where p itself rounds to 0."""
    return float(log_ndtr(-z)) + math.log(comparisons)


def detectable(
    standard_error: float, comparisons: float, degrees_of_freedom: float = math.inf
) -> float:
    """The true value that passes `critical` four times in five."""
    bar = critical(comparisons, degrees_of_freedom)
    if degrees_of_freedom > _AS_GOOD_AS_NORMAL:
        return (bar + float(ndtri(POWER))) * standard_error
    return float(nctdtrinc(degrees_of_freedom, 1 - POWER, bar)) * standard_error


def chance_of_any(comparisons: int) -> float:
    """How often at least one of so many independent 5% tests passes by chance."""
    return 1 - (1 - ALPHA) ** comparisons


def benjamini_hochberg(p: Floats) -> Floats:
    """Adjusted p-values: taking those of at most 5% keeps the false discovery rate to 5%."""
    order = np.argsort(p, kind="stable")
    scaled = p[order] * len(p) / np.arange(1, len(p) + 1)
    adjusted = np.empty(len(p))
    adjusted[order] = np.minimum(np.minimum.accumulate(scaled[::-1])[::-1], 1)
    return adjusted


def _upper_quantile(tail: float, degrees_of_freedom: float) -> float:
    if degrees_of_freedom == math.inf:
        return -float(ndtri(tail))
    return -float(stdtrit(degrees_of_freedom, tail))
