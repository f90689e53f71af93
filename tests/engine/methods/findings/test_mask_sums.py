import numpy as np
import pytest

from fairdesk.engine.methods.findings.mask_sums import MaskSums
from fairdesk.engine.progress import Progress


@pytest.mark.parametrize(("rows", "count"), [(1, 3), (50, 0), (300, 30), (70_000, 20)])
def test_sums_equal_those_taken_mask_by_mask(rows, count):
    rng = np.random.default_rng(rows)
    masks = rng.random((count, rows)) < rng.choice([0, 0.02, 0.5, 0.5, 0.5, 0.5, 1], (count, 1))
    values = rng.normal(size=(2, rows))
    sums = MaskSums(masks, rows, Progress())
    assert sums.singles(values) == pytest.approx(values @ masks.T)
    assert sums.pairs(values) == pytest.approx((masks * values[:, None]) @ masks.T)
