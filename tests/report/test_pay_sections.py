import pandas as pd

import fairdesk
from fairdesk.engine.plan.reporting import Reporting
from fairdesk.engine.progress import Progress
from fairdesk.report.blocks import Table
from fairdesk.report.document import assemble
from fairdesk.report.sections.layouts.pay_transparency import EU_PAY_TRANSPARENCY
from tests.firms import FIRM, firm


def test_people_enter_a_report_only_when_ticked():
    frame = firm(200)[0].assign(employee_id=[f"E{7000 + row}" for row in range(200)])

    def text(**more):
        reporting = Reporting(sections=(("expected_pay", True),), **more)
        result = fairdesk.audit(frame, **FIRM, job="pay", only="pay_plans", reporting=reporting)
        return repr(assemble(result, Progress()))

    assert "The plans, side by side" in (private := text()) and "E70" not in private
    assert "E70" in text(individuals=True)


def test_the_eu_layout_lists_every_category():
    rows = [(sex, f"job {n}", 100 + n + 9 * (sex == "M")) for n in range(210) for sex in "FM"]
    result = fairdesk.audit(
        pd.DataFrame(rows, columns=["sex", "job", "pay"]),
        **FIRM | {"justified": [], "only": "pay_transparency"},
        settings={"layouts.category": "job"},
    )
    tables = [each for each in EU_PAY_TRANSPARENCY.build(result) if isinstance(each, Table)]
    assert len(tables[-1].rows) == 210
