"""Finds columns that all but name a group, and so leave nobody to compare with."""

from collections.abc import Iterator

import numpy as np

from fairdesk.engine.methods.adjustment.cohort import Cohort
from fairdesk.engine.methods.findings.model import NearCopy
from fairdesk.engine.progress import Progress
from fairdesk.engine.stats.binning import strata

# A value gives the group away where its people are this much less mixed than the table's.
UNMIXED = 0.05
# A near-copy gives away this share of people, and accounts for this much of who is in the group.
SHARE = 1 / 3
# A number must do more: any score on which groups differ is unmixed at its ends.
SHARE_FOR_A_NUMBER = 0.8
BINS = 50


def near_copies(cohort: Cohort, progress: Progress) -> Iterator[NearCopy]:
    singles = {group: cohort.mask(group=group) for group in cohort.singles}
    # Many rows of one cluster are no more sign of an unmixed value than one is.
    counts, clusters = cohort.sample.counts.astype(float), cohort.sample.clusters
    if clusters is not None:
        counts /= np.bincount(clusters, counts)[clusters]
    units = cohort.sample.units
    for name, column in cohort.ordinary.items():
        codes = strata(column, counts, int(np.clip(units // 20, 2, BINS)))
        people = np.bincount(codes, counts)
        shared = people > 1.5
        for group, members in singles.items():
            progress.check()
            overall = float(np.clip(counts @ members / units, 1e-12, 1 - 1e-12))
            held, size = np.bincount(codes, counts * members)[shared], people[shared]
            # Unbiased, so that small strata do not look unmixed on average.
            mixed = held * (size - held) / (size * (size - 1)) / (overall * (1 - overall))
            accounted = 1 - size @ mixed / max(size.sum(), 1)
            share = size @ (mixed < UNMIXED) / units
            beyond_chance = accounted * min(overall, 1 - overall) * units >= 10
            least = SHARE_FOR_A_NUMBER if column.ordered else SHARE
            if beyond_chance and accounted >= least and share >= SHARE:
                yield NearCopy(group, name, float(share))
