import numpy as np
import pandas as pd
import pytest

import fairdesk
from fairdesk.engine.methods.repair import REPAIR, who_changes


def survey(**choices):
    """Rejected women weigh three times as much, so an unweighted repair would fall far short."""
    rng = np.random.default_rng(0)
    frame = pd.DataFrame({"sex": rng.choice(["F", "M", ""], 3000, p=[0.4, 0.5, 0.1])})
    frame["unit"] = rng.choice(list("ab"), 3000)
    hired = rng.random(3000) < 0.4 + 0.2 * (frame.unit == "a") - 0.15 * (frame.sex != "M")
    frame["w"] = rng.uniform(1, 2, 3000) * np.where((frame.sex == "F") & ~hired, 3, 1)
    frame["y"] = hired * 1 if "favourable" in choices else 100 + 20 * hired + rng.random(3000)
    choices |= {"decision": "y", "protected": ["sex"], "reference": {"sex": "M"}, "weight": "w"}
    settings = {"effects.partition": ["unit"]}
    return frame, fairdesk.audit(frame, only=["repair"], settings=settings, **choices)


@pytest.mark.parametrize("good", [{"favourable": ["1"]}, {"better": "higher"}])
def test_a_repair_closes_the_weighted_gaps_and_leaves_unknown_alone(good):
    frame, result = survey(**good)
    table, rows = who_changes(result.study, result[REPAIR])
    new = table.column("what-if y")
    frame.loc[rows, "y"] = (
        [float(new.text(code)) for code in new.codes[rows]]
        if "better" in good
        else 1 - frame.y[rows]
    )
    sums = frame.assign(wy=frame.w * frame.y).groupby(["sex", "unit"])[["wy", "w"]].sum()
    means = sums.wy / sums.w
    assert list(means["F"]) == pytest.approx(list(means["M"]), abs=0.005)
    assert "" not in set(frame.sex[rows])
    [after] = result[REPAIR].after.comparisons
    assert after.direct.weighted.gap.value == pytest.approx(0, abs=0.005)
