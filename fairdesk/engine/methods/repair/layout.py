"""Sorts a study's rows into the cells that a repair works on."""

from dataclasses import replace

import numpy as np

from fairdesk.engine.arrays import Floats, Ints, combine, examples, sums_by
from fairdesk.engine.errors import InputError, suggestion
from fairdesk.engine.methods.effects import EFFECTS
from fairdesk.engine.methods.effects.comparing import Meter
from fairdesk.engine.methods.effects.matching import Pair, can_stand_for
from fairdesk.engine.methods.effects.population import Population
from fairdesk.engine.methods.effects.reading import read_graph
from fairdesk.engine.methods.graph import GRAPH
from fairdesk.engine.methods.repair.levelling import Cells
from fairdesk.engine.methods.repair.settings import COLUMN
from fairdesk.engine.plan import Plan
from fairdesk.engine.stage import Inputs
from fairdesk.engine.study import Grouping, Study

# A finer curve would rank people by its own noise.
KNOTS_FOR_RANKING = 3


def _grouping(study: Study, plan: Plan) -> Grouping:
    name = COLUMN.of(plan) or study.protected[0]
    if name not in study.protected:
        hint = suggestion(name, study.protected)
        raise InputError(f'"{name}" is not protected, so it has no gaps to repair. {hint}')
    if not study.grouping(name).compared(plan):
        raise InputError(f'"{name}" has only one known group, so it has no gaps to repair.')
    return study.grouping(name)


class Layout:
    """The study's rows sorted into cells: a group within a subpopulation of Q."""

    def __init__(self, inputs: Inputs) -> None:
        study = inputs.study
        self.inputs, self.population = inputs, Population.of(study)
        self.grouping = _grouping(study, inputs.plan)
        self.reference = self.grouping.reference(inputs.plan)
        comparison = next(c for c in inputs[EFFECTS].comparisons if c.column == self.grouping.name)
        self.partition = comparison.direct.partition.columns
        self.covariates = self.population.covariates(self.partition)
        rows, groups = len(study.counts), self.grouping.column
        stratum, strata = combine(((c.bins.codes, c.bins.size) for c in self.covariates), rows)
        inputs.progress.check()
        self.cell_of_row, count = combine([(stratum, strata), (groups.codes, groups.size)], rows)
        self.example = examples(self.cell_of_row, count)
        group = groups.codes[self.example]
        cells = Cells(
            stratum[self.example],
            group,
            self.sums(study.counts),
            self.sums(study.counts * self.population.y),
            is_reference=group == self.reference,
            compared=np.ones(count, dtype=bool),
        )
        self.counts, weights = cells.people, study.sample.weights
        self.cells = replace(
            _with_comparable(cells, self.grouping.unknown),
            people=self.sums(weights),
            total=self.sums(weights * self.population.y),
        )

    def sums(self, values: Floats | Ints) -> Floats:
        return sums_by(self.cell_of_row, values, len(self.example))

    def prospects(self) -> Floats:
        """How well each row's numbers would usually do, beside the rest of its cell."""
        everyone = self.population
        nobody = np.zeros(len(everyone.y), dtype=bool)
        pair = Pair(everyone.rows, everyone.study.sample, everyone.y, nobody, self.inputs.progress)
        numbers = [each.full for each in self.covariates if each.is_binned]
        return pair.trend(numbers, self.cell_of_row, KNOTS_FOR_RANKING).fitted

    def indirect_amounts(self) -> list[Floats]:
        """For each group whose indirect effect is known, how it follows each row's outcome."""
        inputs, name = self.inputs, self.grouping.name
        effects = inputs[EFFECTS]
        reading = read_graph(
            inputs[GRAPH], name, inputs.plan, effects.redlining, None, set(), inputs.progress
        )
        found = []
        for comparison in (each for each in effects.comparisons if each.column == name):
            if comparison.indirect.effect.value is None:
                inputs.notify(
                    f'The repair leaves the indirect effect on "{comparison.label}" as it is, '
                    f"since it cannot be measured ({comparison.indirect.effect.reason}).",
                    name,
                )
                continue
            sides = (self.grouping, self.grouping.labels.index(comparison.label), self.reference)
            pair = self.population.pair(*sides, inputs.progress)
            meter = Meter(self.population, pair)
            amounts = meter.path_effect(reading.routes[0], with_amounts=True).amounts
            if amounts is not None:
                found.append(sums_by(pair.rows, amounts, len(self.cell_of_row)))
        return found


def _with_comparable(cells: Cells, unknown: tuple[int, ...]) -> Cells:
    """Marks the cells that the weighted gap counts, by the same rule."""
    reference = cells.of_reference(cells.people)
    totals = sums_by(cells.group, cells.people)[cells.group]
    share = totals / (totals + cells.people[cells.is_reference].sum())
    size = cells.people + reference
    usable = can_stand_for(cells.people, size * share) & can_stand_for(
        reference, size * (1 - share)
    )
    usable &= ~cells.is_reference & ~np.isin(cells.group, unknown)
    joined = cells.by_stratum(usable.astype(float))[cells.stratum] > 0
    return replace(cells, compared=usable | (cells.is_reference & joined))
