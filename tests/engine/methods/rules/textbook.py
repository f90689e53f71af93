"""CN2 and CN2-SD as the papers give them: a person at a time, with sets and exact fractions."""

import math
from collections import Counter
from fractions import Fraction

import numpy as np
from scipy.stats import chi2

from fairdesk.engine.conditions import Condition
from fairdesk.engine.table.model import Column


def random_table(seed):
    """Columns, classes and weights, with blanks, ties, copies and rows of weight 0."""
    rng = np.random.default_rng(seed)
    rows, class_count = int(rng.integers(15, 50)), int(rng.integers(2, 4))
    number = rng.integers(0, 5, rows).astype(float)
    lean = number + rng.integers(0, 4, rows)
    number[rng.random(rows) < 0.1 * (seed % 2)] = np.nan
    columns = [
        Column.of_labels(
            "colour", rng.integers(0, 3 + seed % 2, rows), ["red", "tan", "sky", None]
        ),
        Column.of_labels("flag", rng.integers(0, 2, rows), ["on", "off"]),
        Column.of_numbers("number", number),
        Column.of_numbers("other", rng.integers(0, 4, rows) if seed % 5 else -number),
    ]
    classes = Column.of_labels("y", (lean * class_count // 8).astype(int), "abc"[:class_count])
    return columns, classes, rng.choice([0, 1, 1, 1, 2, 3], rows)


def holds(condition, value):
    if condition.op in ("==", "!="):
        return (value == condition.value) == (condition.op == "==")
    return value is not None and (value <= condition.value) == (condition.op == "<=")


def selectors_of(column, values):
    held = sorted(set(values) - {None})
    blank = [None] * (None in values)
    if column.ordered:
        tests = [(op, value) for value in held[:-1] for op in ("<=", ">")]
        tests += [(op, value) for value in blank for op in ("==", "!=")]
    else:
        operators = ("==", "!=")[: len(held + blank) - 1]
        tests = [(op, value) for op in operators for value in held + blank]
    return [Condition(column.name, op, value) for op, value in tests]


def supersedes(later, earlier):
    same_way = later.op == earlier.op != "!="
    return later.column == earlier.column and (same_way or "==" in (later.op, earlier.op))


def p_value(counts, totals):
    pairs = [(count, total) for count, total in zip(counts, totals, strict=True) if total]
    scale = sum(counts) / sum(totals)
    statistic = 2 * sum(n * math.log(n / (total * scale)) for n, total in pairs if n)
    return chi2.sf(statistic, max(len(pairs) - 1, 1))


class Textbook:
    def __init__(self, columns, classes, weights, search):
        rows = np.repeat(np.arange(len(weights)), weights)
        self.search, self.classes = search, range(len(classes.labels))
        self.label = classes.codes[rows].tolist()
        self.everyone = frozenset(range(len(rows)))
        self.totals = self.counts(self.everyone)
        self.meeting = {}
        for column in columns:
            values = [column.value(code) for code in column.codes[rows]]
            for selector in selectors_of(column, values):
                self.meeting[selector] = {i for i, v in enumerate(values) if holds(selector, v)}

    def counts(self, people):
        counter = Counter(self.label[person] for person in people)
        return tuple(counter[each] for each in self.classes)

    def commonest(self, people):
        counts = self.counts(people)
        return counts.index(max(counts))

    def cover(self, rule, among):
        return among.intersection(*(self.meeting[selector] for selector in rule))

    def candidates(self, among, quality):
        """Every rule that the beam search tries, with its quality, in order of preference."""
        beam, seen, tried = [()], set(), []
        for _ in range(self.search.max_length):
            level = []
            for rule in beam:
                before = self.cover(rule, among)
                for selector, meets in self.meeting.items():
                    people = before & meets
                    allowed = not any(supersedes(selector, earlier) for earlier in rule)
                    if allowed and self.search.min_covered <= len(people) < len(before):
                        level.append((quality(people), (*rule, selector), people))
            level.sort(key=lambda each: (-each[0], -len(each[2])))
            tried += level
            beam = []
            for _, rule, people in level:
                if people not in seen and len(beam) < self.search.beam:
                    seen.add(people)
                    beam.append(rule)
        return sorted(tried, key=lambda each: -each[0])

    def pruned(self, rule, among):
        for selector in rule[:-1]:
            shorter = tuple(each for each in rule if each != selector)
            if self.cover(shorter, among) == self.cover(rule, among):
                rule = shorter
        return rule

    def quality(self, people):
        counts = self.counts(people)
        if self.search.measure == "laplace":
            return Fraction(max(counts) + 1, len(people) + len(counts))
        return round(sum(n / len(people) * math.log2(n / len(people)) for n in counts if n), 12)

    def significant(self, people):
        return p_value(self.counts(people), self.totals) <= self.search.significance

    def cn2(self, scores=None, epsilon=0):
        """With `scores`, Method 1's choice among the nearly best."""
        left, rules = self.everyone, []
        while True:
            tried = self.candidates(left, self.quality)
            best = next((each for each in tried if self.significant(each[2])), None)
            if best is None or best[0] <= self.quality(left):
                return [*rules, ((), self.commonest(left), self.counts(left))]
            if scores:
                near = [t for t in tried if t[0] >= best[0] - epsilon and self.significant(t[2])]
                best = min(near, key=lambda t: sum(scores[c] for c in {s.column for s in t[1]}))
            _, rule, people = best
            rules.append((self.pruned(rule, left), self.commonest(people), self.counts(people)))
            left -= people

    def cn2sd(self, covering):
        targets = [None] if covering.ordered else [c for c in self.classes if self.totals[c]]
        most = math.ceil(covering.max_rules / len(targets))
        found = [each for target in targets for each in self._subgroups(target, covering, most)]
        return sorted(found, key=lambda each: -each[3])[: covering.max_rules]

    def _subgroups(self, target, covering, most):
        times, taken = Counter(), []
        fading = {i for i in self.everyone if target in (None, self.label[i])}

        def outcome(people):
            return self.commonest(people) if target is None else target

        def weigh(people):
            if covering.scheme == "additive":
                return math.fsum(round(2**20 / (times[i] + 1)) / 2**20 for i in people)
            return math.fsum(round(2**20 * covering.gamma ** times[i]) / 2**20 for i in people)

        def wracc(people):
            wanted = outcome(people)
            hits = weigh(i for i in people if self.label[i] == wanted)
            return round(hits / total - weigh(people) / total * base[wanted] / total, 12)

        def admitted(people):
            hits, all_hits = self.counts(people)[outcome(people)], self.totals[outcome(people)]
            p = p_value((hits, len(people) - hits), (all_hits, len(self.everyone) - all_hits))
            lifted = Fraction(hits, len(people)) > Fraction(all_hits, len(self.everyone))
            return lifted and p <= self.search.significance and people not in taken

        while len(taken) < most and weigh(fading) >= min(self.search.min_covered, len(fading)):
            total = weigh(self.everyone)
            base = [weigh(i for i in self.everyone if self.label[i] == c) for c in self.classes]
            tried = self.candidates(self.everyone, wracc)
            best = next((each for each in tried if each[0] > 0 and admitted(each[2])), None)
            if best is None:
                return
            quality, rule, people = best
            yield self.pruned(rule, self.everyone), outcome(people), self.counts(people), quality
            taken.append(people)
            times.update(people & fading)
