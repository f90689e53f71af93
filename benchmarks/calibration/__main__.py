"""Run with `python -m benchmarks.calibration`. It can be stopped, and resumes where it was."""

import argparse
import hashlib
import json
import os
import re
import sys
import tempfile
import time
from pathlib import Path
from statistics import median

from benchmarks.calibration.scenarios import SCENARIOS
from fairdesk import engine
from fairdesk.engine.stats.measure import Measure

HEADER = (
    "| Tables | Count | Counted | Share | 95% interval | Target | Verdict | CPU a table |\n"
    "|---|---:|---|---:|---|---|---|---:|\n"
)


def main():
    options = _options()
    wanted = [each for each in SCENARIOS if not options.only or each.key in options.only]
    if options.stages:
        wanted = [part for each in wanted if (part := each.of_stages(options.stages)).checks]
    if "FAIRDESK_DATA" not in os.environ and any(each.needs_data for each in wanted):
        print("FAIRDESK_DATA is not set, so real data sets are left out.", file=sys.stderr)
        wanted = [each for each in wanted if not each.needs_data]
    options.store.mkdir(parents=True, exist_ok=True)
    print(f"Results are kept in {options.store}", file=sys.stderr)
    for number in range(0 if options.no_run else options.tables):
        for scenario in wanted:
            _run(scenario, number, options.store)
    table = HEADER + "".join(_lines(each, options.store, options.tables) for each in wanted)
    print(table, end="")
    if options.write:
        page = options.write.read_text(encoding="utf-8")
        page = re.sub(r"^\| Tables \| Count .*\n(\|.*\n)*", lambda _: table, page, flags=re.M)
        options.write.write_text(page, encoding="utf-8")


def _options():
    parser = argparse.ArgumentParser(prog="python -m benchmarks.calibration", description=__doc__)
    keys = [scenario.key for scenario in SCENARIOS]
    parser.add_argument("--tables", type=int, default=200, help="tables for each row")
    parser.add_argument("--only", nargs="+", choices=keys, help="run these rows alone")
    parser.add_argument("--stages", nargs="+", help="check these stages alone")
    parser.add_argument("--store", type=Path, default=_store(), help="where results are kept")
    parser.add_argument("--no-run", action="store_true", help="tabulate what is stored")
    parser.add_argument("--write", type=Path, metavar="PAGE", help="replace the table in this page")
    return parser.parse_args()


def _store():
    """A folder named after the code, so that results of different versions never mix."""
    digest = hashlib.sha256()
    for folder in (Path(engine.__file__).parent, Path(__file__).parent):
        for path in sorted(folder.rglob("[a-z]*.py")):
            digest.update(path.read_bytes())
    return Path(tempfile.gettempdir(), "fairdesk-calibration", digest.hexdigest()[:12])


def _path(scenario, number, store):
    stages = "+".join(sorted({check.stage for check in scenario.checks}))
    return store / f"{scenario.key}.{stages}.{number}.json"


def _run(scenario, number, store):
    path = _path(scenario, number, store)
    if not path.exists():
        start = time.process_time()
        trial = {"checks": scenario.trial(number), "seconds": time.process_time() - start}
        unfinished = path.with_suffix(f".{os.getpid()}")
        unfinished.write_text(json.dumps(trial))
        unfinished.replace(path)


def _lines(scenario, store, tables):
    paths = (_path(scenario, number, store) for number in range(tables))
    trials = [json.loads(path.read_text()) for path in paths if path.exists()]
    lines = []
    for check in scenario.checks if trials else ():
        happened = [each for trial in trials for each in trial["checks"][check.name]]
        if not happened:
            continue
        share = Measure.share(sum(happened), len(happened))
        low, high = share.interval
        cells = (
            *(("", "") if lines else (scenario.title, str(len(trials)))),
            check.name,
            f"{share.value:.1%}",
            f"{low:.1%} to {high:.1%}",
            f"{'at most' if check.is_ceiling else 'at least'} {check.target:.0%}",
            _verdict(check, share),
            "" if lines else f"{median(trial['seconds'] for trial in trials):.2f} s",
        )
        lines.append(f"| {' | '.join(cells)} |\n")
    return "".join(lines)


def _verdict(check, share):
    low, high = share.interval
    if share.value <= check.target if check.is_ceiling else share.value >= check.target:
        return "met"
    return "within sampling error" if low <= check.target <= high else "**missed**"


if __name__ == "__main__":
    main()
