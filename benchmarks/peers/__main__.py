"""Runs fairdesk beside each peer on the same data and settings, and prints a table of ratios.

FAIRDESK_DATA=... python -m benchmarks.peers --python PEERS_PYTHON

Exits with 1 where the answers disagree.
"""

import argparse
import json
import os
import statistics
import subprocess
import sys
import tempfile
import time
from pathlib import Path
from typing import NamedTuple

import pandas as pd

import fairdesk
from fairdesk.choices import plan_from
from fairdesk.engine.audit.runner import Auditor
from fairdesk.engine.plan import Plan

REPEATS = 5
# PC's peers are quick enough to run in turns with fairdesk, which evens out slow spells.
PC_ROUNDS = 3
# The searches break ties and cut numbers differently, so their rules may differ by this much.
SLACK = 0.005
# Two standard errors of an accuracy on the third of COMPAS that the peer holds out.
HELD_OUT_ERROR = 0.02
# Three standard errors of an accuracy of a half on the 2,000 rows that the peer holds out there.
SAMPLE_ERROR = 0.035
# The file, its choices, and the columns that both sides leave out.
SETS = {
    "compas": ("compas.csv", "score_text", "Low", "race", ["decile_score", "two_year_recid"]),
    "sample": ("sample.csv", "Outcome", "B", "Feature A (i)", []),
    "adult": ("adult.csv", "income", ">50K", "sex", ["fnlwgt"]),
    "adult_binary": ("adult_binary.csv", "income", ">50K", "sex", []),
    "dutch_binary_age": ("dutch_binary_age.csv", "occupation", "high", "sex", []),
    "ALARM": ("networks/alarm_20000.csv", "BP", "2", "HISTORY", []),
}


class Row(NamedTuple):
    work: str
    peer: str
    ours: float
    theirs: float
    target: int | None
    answers: str = ""
    agree: bool = True

    def __str__(self):
        ratio = self.theirs / self.ours
        target = (
            f"{self.target}, {'met' if ratio >= self.target else 'missed'}" if self.target else ""
        )
        answers = self.answers if self.agree else f"DISAGREE: {self.answers}"
        cells = (self.work, self.peer, f"{self.ours:.2f} s", f"{self.theirs:.1f} s", f"{ratio:.1f}")
        return f"| {' | '.join((*cells, target, answers))} |"


class Bench:
    def __init__(self, python, folder):
        self.python, self.folder = python, folder
        self.data = Path(os.environ["FAIRDESK_DATA"])

    def file(self, name, two_outcomes=False):
        """One file for both sides. Missing cells become a value, as peers impute them otherwise."""
        source, decision, good, _, dropped = SETS[name]
        frame = pd.read_csv(self.data / source, dtype=str, keep_default_na=False)
        frame = frame.drop(columns=dropped).replace(["", "?"], "not given")
        if two_outcomes:
            frame[decision] = frame[decision].where(frame[decision] == good, "other")
        if name.startswith("dutch"):
            coded = [column for column in frame if frame[column].str.isdigit().all()]
            frame[coded] = "code " + frame[coded]
        path = self.folder / f"{name}{'-two' * two_outcomes}.csv"
        frame.to_csv(path, index=False)
        return path

    def peer(self, tool, name, path, turn=0):
        out = self.folder / f"{tool} {name} {turn}.json"
        if not out.exists():
            script = Path(__file__).with_name("peer.py")
            one_thread = os.environ | {"OMP_NUM_THREADS": "1", "OPENBLAS_NUM_THREADS": "1"}
            command = [self.python, "-W", "ignore", script, tool, path, SETS[name][1], out]
            subprocess.run(command, check=True, stdout=subprocess.DEVNULL, env=one_thread)
        found = json.loads(out.read_text())
        return found["seconds"], found["answer"]

    def ours(self, name, path, **more):
        """Median processor time from the typed table to the result, and the result."""
        _, decision, good, protected, _ = SETS[name]
        choices = {"decision": decision, "favourable": [good], "protected": [protected]} | more
        table = fairdesk.audit(path, **choices | {"only": ["rates"]}).study.table
        times = []
        for _ in range(REPEATS):
            start = time.process_time()
            result = Auditor(table).run(plan_from(choices, Plan()))
            times.append(time.process_time() - start)
        assert not result.failures, result.failures
        return statistics.median(times), result.to_dict()


def cn2(bench):
    for name in ("compas", "adult"):
        path = bench.file(name)
        theirs, answer = bench.peer("Orange CN2", name, path)
        ours, found = bench.ours(name, path, only="rule_list", settings={"rules.significance": 1})
        rules, decision = found["rule_list"], SETS[name][1]
        accuracy = _accuracy(rules, path, decision)
        agree = rules[0]["quality"] >= answer["qualities"][0] - SLACK
        agree &= accuracy >= answer["accuracy"] - SLACK
        agreement = (
            f"{len(rules) - 1} rules against {len(answer['qualities'])}; best quality "
            f"{rules[0]['quality']:.4f} against {answer['qualities'][0]:.4f}; accuracy "
            f"{accuracy:.3f} against {answer['accuracy']:.3f}"
        )
        yield Row(f"CN2, {name}", "Orange", ours, theirs, 100, agreement, agree)


def _accuracy(rules, path, decision):
    left = frame = pd.read_csv(path, keep_default_na=False)
    compare = {"==": "eq", "!=": "ne", "<=": "le", ">": "gt"}
    right = 0
    for rule in rules:
        covered = left
        for each in rule["conditions"]:
            covered = covered[getattr(covered[each["column"]], compare[each["op"]])(each["value"])]
        assert len(covered) == rule["covered"]
        right += (covered[decision] == rule["outcome"]).sum()
        left = left.drop(covered.index)
    return right / len(frame)


def cn2_sd(bench):
    path = bench.file("compas")
    theirs, answer = bench.peer("Orange CN2-SD", "compas", path)
    qualities = answer["qualities"]
    settings = {"subgroups.ordered": True, "subgroups.max_rules": len(qualities)}
    ours, found = bench.ours(
        "compas", path, only="subgroups", settings=settings | {"rules.significance": 1}
    )
    rules = found["subgroups"]["rules"]
    best = max(rule["wracc"] for rule in rules)
    agreement = (
        f"{len(rules)} rules against {len(qualities)}; best WRAcc "
        f"{best:.4f} against {qualities[0]:.4f}"
    )
    agree = len(rules) == len(qualities) and best >= qualities[0] - SLACK
    yield Row("CN2-SD, compas", "Orange", ours, theirs, 100, agreement, agree)


def _influences(bench, name):
    """Each side's time and losses."""
    path = bench.file(name, two_outcomes=True)
    theirs, answer = bench.peer("BlackBoxAuditing", name, path)
    # The sample's columns count upwards, and would be taken for identifiers.
    keep = [column for column in answer if column != SETS[name][3]]
    tree = {"influence.model": "tree"}
    ours, found = bench.ours(name, path, only="influence", keep=keep, settings=tree)
    losses = {each["columns"][0]: each["accuracy_loss"] for each in found["influence"]}
    return ours, theirs, losses, answer


def influence(bench):
    # No value is rare in the peer's own sample data, so the two repairs must give the same losses.
    ours, theirs, losses, answer = _influences(bench, "sample")
    apart = max(abs(losses[name] - answer[name]) for name in answer)
    agreement = f"{len(answer)} losses, at most {apart:.3f} apart"
    agree = apart <= SAMPLE_ERROR
    yield Row("Influence, sample", "BlackBoxAuditing", ours, theirs, None, agreement, agree)

    ours, theirs, losses, answer = _influences(bench, "compas")
    top = max(losses, key=losses.get)
    agreement = "; ".join(
        f"{name} {losses[name]:.3f} against {answer[name]:.3f}"
        for name in dict.fromkeys([top, "race", "juv_fel_count"])
    )
    # The peer's losses include what obscuring by noise costs, so they are only an upper bound.
    agree = all(losses[name] <= answer[name] + HELD_OUT_ERROR for name in answer)
    agree &= answer[top] >= statistics.median(answer.values())
    yield Row("Influence, compas", "BlackBoxAuditing", ours, theirs, 50, agreement, agree)


def pc(bench):
    for name in ("adult_binary", "dutch_binary_age", "ALARM"):
        path = bench.file(name)
        runs = {"causal-learn": [], "pgmpy": [], "fairdesk": []}
        for turn in range(PC_ROUNDS):
            for tool in ("causal-learn", "pgmpy"):
                runs[tool].append(bench.peer(tool, name, path, turn))
            plain = {"graph.knowledge": False}
            runs["fairdesk"].append(bench.ours(name, path, only="graph", settings=plain))
        peers = {
            tool: (statistics.median(seconds for seconds, _ in each), each[0][1])
            for tool, each in runs.items()
        }
        ours, found = peers.pop("fairdesk")
        faster = min(peers, key=lambda tool: peers[tool][0])
        mine = set(map(frozenset, found["graph"]["arcs"] + found["graph"]["undirected"]))
        for tool, (theirs, arcs) in peers.items():
            other = set(map(frozenset, arcs))
            agreement = f"{len(mine)} links against {len(other)}, {len(mine & other)} in common"
            # causal-learn makes the same tests. pgmpy's graphs lack links that both others find.
            agree = mine == other if tool == "causal-learn" else mine >= other
            if name == "ALARM":
                known = json.loads((bench.data / "networks/alarm_arcs.json").read_text())
                true = set(map(frozenset, known))
                agreement += f"; {len(mine ^ true)} wrong against {len(other ^ true)}"
                agree &= len(mine ^ true) <= len(other ^ true)
            target = 10 if tool == faster else None
            yield Row(f"PC, {name}", tool, ours, theirs, target, agreement, agree)


def whole(bench):
    path = bench.file("compas")
    theirs, _ = bench.peer("Orange CN2", "compas", path)
    ours, _ = bench.ours("compas", path, protected=["race", "sex"])
    yield Row("Whole audit, compas", "Orange's rule list alone", ours, theirs, 5)


COMPARISONS = {each.__name__: each for each in (cn2, cn2_sd, influence, pc, whole)}


def main():
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--python", required=True, help="a Python with requirements.txt installed")
    parser.add_argument(
        "--keep", type=Path, help="a folder in which peers' runs are kept for reuse"
    )
    parser.add_argument("--only", nargs="+", choices=COMPARISONS, default=list(COMPARISONS))
    args = parser.parse_args()
    print("| Work | Beside | fairdesk | Peer | Times faster | Target | Answers (fairdesk first) |")
    print("|---|---|--:|--:|--:|---|---|")
    rows = []
    with tempfile.TemporaryDirectory() as scratch:
        bench = Bench(args.python, args.keep or Path(scratch))
        for name in args.only:
            for row in COMPARISONS[name](bench):
                print(row, flush=True)
                rows.append(row)
    return 0 if all(row.agree for row in rows) else 1


if __name__ == "__main__":
    sys.exit(main())
