"""Times a join of a million rows against reading its two files.

python -m benchmarks.joining
"""

import sys
import tempfile
import time
from pathlib import Path

import numpy as np
import pandas as pd

from fairdesk.engine.plan.additions import JoinColumns
from fairdesk.engine.plan.reading import Reading
from fairdesk.engine.progress import Progress
from fairdesk.engine.table import open_source
from fairdesk.engine.table.adding.assembly import assemble, open_added

ROWS = 1_000_000
# How each file writes a key.
KEYS = {"alike": ("C{:07d}", "C{:07d}"), "spelled differently": ("{:08d}", "{}.0")}


def write_files(folder: Path, spellings: tuple[str, str]) -> tuple[Path, Path]:
    """Every key is different, which is the hardest case, and 2% find no match."""
    rng = np.random.default_rng(0)
    first = {
        "id": [spellings[0].format(n) for n in rng.permutation(ROWS)],
        "job": rng.choice([f"Job {n}" for n in range(40)], ROWS),
        "stage": rng.choice(["Applied", "Interviewed", "Hired"], ROWS),
    }
    second = {
        "id": [spellings[1].format(n) for n in rng.permutation(ROWS) + ROWS // 50],
        "sex": rng.choice(["Female", "Male"], ROWS),
        "race": rng.choice(["Asian", "Black", "Hispanic", "White"], ROWS),
        "age": rng.integers(18, 70, ROWS),
    }
    paths = folder / "first.csv", folder / "second.csv"
    for path, columns in zip(paths, (first, second), strict=True):
        pd.DataFrame(columns).to_csv(path, index=False)
    return paths


def main() -> int:
    missed = False
    for name, spellings in KEYS.items():
        with tempfile.TemporaryDirectory() as folder:
            first, second = write_files(Path(folder), spellings)
            start = time.process_time()
            source = open_source(first, Reading(), Progress())
            file, other = open_added(second, Reading(), Progress())
            read = time.process_time()
            edit = JoinColumns(file, (("id", "id"),))
            whole = assemble(source.with_other(file, other), [edit], Progress())
            reading, joining = read - start, time.process_time() - read
        print(f"Keys {name}: reading {reading:.2f} s, joining {joining:.2f} s of processor time.")
        print(f"  {whole.notices[0].fact}")
        missed |= joining > reading
    return int(missed)


if __name__ == "__main__":
    sys.exit(main())
