"""The answer's gaps on pay as a plan would leave it."""

import hashlib
from dataclasses import replace

from fairdesk.engine.arrays import Floats, Ints
from fairdesk.engine.cache import CacheSlot
from fairdesk.engine.methods.adjustment.cohort import Pair
from fairdesk.engine.methods.adjustment.gaps import adjust, pairs_of
from fairdesk.engine.stage import Inputs
from fairdesk.engine.stats.measure import Measure
from fairdesk.engine.study import prepare
from fairdesk.engine.table.derive import amounts
from fairdesk.engine.table.model import Column

_AUDITS = CacheSlot[dict[Pair, Measure]](room=32)


def audited(inputs: Inputs, rows: Ints, raises: Floats) -> dict[Pair, Measure]:
    """Everything is fitted again, since the fit chooses its terms by the pay that it sees."""
    study, justified = inputs.study, inputs.plan.justified
    pairs = pairs_of(study, inputs.plan)

    def work() -> dict[Pair, Measure]:
        references = tuple(dict(pair.against[0] for pair in pairs).items())
        plan = replace(study.basis, reference=references, justified=justified)
        old = study.table.column(study.outcome.name)
        pay = amounts(old)
        pay[rows] += raises
        new = replace(Column.of_numbers(old.name, pay), made_from=old.made_from)
        columns = tuple(new if each is old else each for each in study.table.columns)
        progress = inputs.progress.part(0, 0)
        raised = prepare(replace(study.table, columns=columns), plan, progress)
        return {
            p: gap.adjusted for p, gap in adjust(raised, plan, justified, progress).gaps.items()
        }

    key = pairs, frozenset(justified), hashlib.sha256(raises.tobytes()).digest()
    return study.cache.get(_AUDITS, key, work)
