"""A simulated payroll whose fair pay is known."""

import numpy as np
import pandas as pd

FIRM = {
    "decision": "pay",
    "better": "higher",
    "protected": "sex",
    "reference": {"sex": "M"},
    "justified": ["grade", "service", "job"],
}


def firm(people, seed=0, jobs=6, gap=0.07):
    """The table, each person's true expected pay, and what they would be paid with no gap."""
    rng = np.random.default_rng(seed)
    women = rng.random(people) < 0.45
    grade = np.minimum(rng.poisson(3 - 0.6 * women), 8)
    service, job = rng.exponential(7, people).round(), rng.integers(0, jobs, people)
    logs = 0.18 * grade + 0.02 * service - 0.0003 * service**2 + rng.normal(0, 0.15, jobs)[job]
    spread = 0.06 + 0.01 * grade
    truth = 30_000 * np.exp(logs)
    fairly = truth * rng.lognormal(-(spread**2) / 2, spread)
    frame = pd.DataFrame(
        {
            "sex": np.where(women, "F", "M"),
            "grade": grade,
            "service": service,
            "job": [f"job {each}" for each in job],
            "pay": (fairly * (1 - gap * women)).round(),
        }
    )
    return frame, truth, fairly
