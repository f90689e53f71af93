"""Reads and blurs plain strings, for the sections that do not yet write messages."""

import math
import re
from collections.abc import Callable

from fairdesk.engine.study import Study
from fairdesk.report.numbers import Number, Style
from fairdesk.report.privacy.naming import Pairs, named_columns
from fairdesk.report.privacy.rounding import WITHHELD, _unit, blurred_number

COMPARISON = re.compile(", against | than ")
_REMARK = re.compile(r" \([^()]*\)$")
_JOINT = "(?:, | · |: | against )"
_COUNT = re.compile(
    r"(?<![\w.,])(?<!than )[0-9][0-9,]* (people|person|women|woman|men|man)\b( has\b)?"
)
_FIGURE = r"−?[0-9][0-9,]*\.[0-9]"
_SHARE = re.compile(rf"(?:about )?(?<![\w.])({_FIGURE})(%| points)")
_INTERVAL = re.compile(rf"\b(interval|range|from) ({_FIGURE}+)(%?) to ({_FIGURE}+)(%| points)?")
_SUM = r"−?[0-9]+(?:,[0-9]{3})*(?:\.[0-9]+)?(?!\.?[0-9%]| points| people|,[0-9])"
_BEFORE_AMOUNT = (
    *("averaged", "against", "at least", "account for", "leaves"),
    *("gap of", "gap is", "gap at", "estimate is"),
)
_AMOUNT = re.compile(
    rf"(?:{'|'.join(f'(?<={words} )' for words in _BEFORE_AMOUNT)})(?:about )?({_SUM})"
    rf"|(?:about )?(?<![\w.,−])({_SUM})(?= \(95% interval| worse off| better off)"
)
_AMOUNTS = re.compile(rf"\b(interval|from) ({_SUM}) to ({_SUM})")
_RATIO = re.compile(rf"(?<=ratio is ){_FIGURE}+")


class Reader:
    def __init__(self, study: Study) -> None:
        self._labels = {column.name: column.labels for column in named_columns(study)}

    def in_full(self, text: str) -> Pairs:
        """Those named with their column: "sex: Female", "sex is not Female" or "rank Prof"."""
        return frozenset(
            (column, label)
            for column, labels in self._labels.items()
            if column in text
            for found in re.finditer(rf"(?<!\w){re.escape(column)}(?::| is not| is)? ", text)
            if (label := _longest_at(text, found.end(), labels))
        )

    def in_label(self, text: str, setting: str) -> Pairs:
        """Also those named bare, as in "Black, Female", where `setting` names their column."""
        texts = (text, _REMARK.sub("", text))
        return self.in_full(text) | {
            (column, label)
            for column, labels in self._labels.items()
            if column in setting and re.search(rf"(?<!\w){re.escape(column)}(?!\w)", setting)
            for label in labels
            if label in text
            if any(re.search(f"(^|{_JOINT}){re.escape(label)}($|{_JOINT})", t) for t in texts)
        }


def _longest_at(text: str, place: int, labels: tuple[str, ...]) -> str:
    def fits(label: str) -> bool:
        end = place + len(label)
        return text.startswith(label, place) and not text[end : end + 1].isalnum()

    return max(filter(fits, labels), key=len, default="")


def blurred_text(text: str, step: float | None) -> str:
    def rough(figure: str, style: Style) -> str:
        blurred = blurred_number(Number(_value(figure, style), style), step)
        return f"[{WITHHELD}]" if step is None else str(blurred)

    def span(found: re.Match[str]) -> str:
        is_ratio = len(found[2].partition(".")[2]) > 1
        style: Style = "ratio" if is_ratio else "percent" if found[3] else "points"
        if step is None:
            return f"{found[1]} [{WITHHELD}]"
        ends = _span(_value(found[2], style), _value(found[4], style), style, step)
        return f"{found[1]} {ends}{' points' if found[5] == ' points' else ''}"

    text = _INTERVAL.sub(span, without_counts(text))
    text = _SHARE.sub(
        lambda found: rough(found[1], "percent" if found[2] == "%" else "points"), text
    )
    return _RATIO.sub(lambda found: rough(found[0], "ratio"), text)


def blurred_amounts(text: str, step: float | None, scale: float) -> str:
    def amount(figure: str) -> float:
        return _value(figure, "ratio")

    def rough(found: re.Match[str]) -> str:
        blurred = blurred_number(Number(amount(found[1] or found[2]), "amount"), step, scale)
        return f"[{WITHHELD}]" if step is None else str(blurred)

    def span(found: re.Match[str]) -> str:
        if step is None:
            return f"{found[1]} [{WITHHELD}]"
        low, high = amount(found[2]), amount(found[3])
        return f"{found[1]} {_span(low, high, 'amount', _unit(high, 'amount', step, scale))}"

    return _AMOUNTS.sub(span, _AMOUNT.sub(rough, text))


def without_counts(text: str, only: Callable[[int], bool] = lambda count: True) -> str:
    def vague(found: re.Match[str]) -> str:
        if not only(int(found[0].split()[0].replace(",", ""))):
            return found[0]
        who = {"person": "people", "woman": "women", "man": "men"}.get(found[1], found[1])
        return f"[{WITHHELD}] {who}{' have' if found[2] else ''}"

    return _COUNT.sub(vague, text)


def _value(figure: str, style: Style) -> float:
    return float(figure.replace("−", "-").replace(",", "")) / (1 if style == "ratio" else 100)


def _spelled(value: float, style: Style, unit: float, to: Callable[[float], int] = round) -> str:
    factor = 100 if style in ("percent", "points") else 1
    places = max(0, -math.floor(math.log10(unit * factor) + 1e-9))
    digits = f"{to(round(value / unit, 9)) * unit * factor:,.{places}f}".replace("-", "−")
    return digits + {"percent": "%", "points": " points"}.get(style, "")


def _span(low: float, high: float, style: Style, unit: float) -> str:
    ends = (_spelled(low, style, unit, math.floor), _spelled(high, style, unit, math.ceil))
    return " to ".join(end.removesuffix(" points") for end in ends)
