"""One person beside their nearest neighbours, found again when the analyst asks."""

from dataclasses import dataclass

import numpy as np

from fairdesk.engine.arrays import Floats, Ints, Mask
from fairdesk.engine.methods.individuals.distances import points_of
from fairdesk.engine.methods.individuals.model import SituationTest
from fairdesk.engine.methods.individuals.neighbours import shares
from fairdesk.engine.methods.individuals.situation import opposite
from fairdesk.engine.study import Study


@dataclass(frozen=True, eq=False)
class Neighbours:
    """Rows of the table, nearest first."""

    rows: Ints
    distances: Floats
    # How many of the k places each row takes: under one in a tie, more in a table of counts.
    places: Floats
    # Their average outcome.
    level: float


@dataclass(frozen=True, eq=False)
class CaseDetail:
    row: int
    k: int
    own: Neighbours
    other: Neighbours


def case_detail(study: Study, test: SituationTest, row: int) -> CaseDetail | None:
    """`row` counts the table's rows from 0. None where that row was not tested."""
    grouping, merged = study.grouping(test.column), int(study.row_of[row])
    codes = grouping.column.codes
    taking_part = grouping.known
    if test.sample is not None:
        taking_part &= np.bincount(test.sample, minlength=len(codes)) > 0
    if merged < 0 or not taking_part[merged]:
        return None
    code = int(codes[merged])
    k = next(each.k for each in test.groups if each.group[0][1] == grouping.labels[code])
    if not k:
        return None
    person = points_of(study, test.axes, np.array([merged]))
    people = study.table_counts()
    sample = study.sample
    if sample.clusters is None:
        people[row] -= 1
    else:
        people[study.table_rows(sample.clusters == sample.clusters[merged])] = 0

    def nearest(among: Mask) -> Neighbours:
        rows = study.table_rows(among & taking_part)
        rows = rows[people[rows] > 0]
        distances = person.distances_to(points_of(study, test.axes, study.row_of[rows]))[0]
        order = np.lexsort((study.row_of[rows], distances.round(9)))
        rows, distances = rows[order], distances[order]
        places = shares(distances[None], people[rows][None], k)[0] * people[rows]
        behind = study.row_of[rows]
        weights = places if sample.survey is None else places * sample.survey[behind]
        level = float(np.average(study.outcome.y[behind], weights=weights))
        taken = places > 0
        return Neighbours(
            rows[taken], distances[taken] / max(len(test.axes), 1), places[taken], level
        )

    return CaseDetail(
        row, k, nearest(codes == code), nearest(opposite(codes, code, test.reference))
    )
