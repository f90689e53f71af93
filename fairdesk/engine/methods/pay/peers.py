"""Who is most like a person, and what a new hire could expect."""

from collections.abc import Mapping
from dataclasses import dataclass

import numpy as np

from fairdesk.engine.arrays import Floats, Ints
from fairdesk.engine.errors import InputError
from fairdesk.engine.methods.pay.expected import ExpectedPay
from fairdesk.engine.study import Study

PEERS = 10
# Another category is as unlike as this share of pay, besides any difference in what it pays.
_OTHER_CATEGORY = 0.05
# Breaks ties where a number makes no difference to pay.
_WHOLE_RANGE = 0.01

Profile = Mapping[str, str | float | None]


@dataclass(frozen=True)
class Offer:
    expected: float
    low: float
    high: float
    # Places in `ExpectedPay`, the most alike first.
    peers: Ints
    # Columns in which the new hire lies beyond everyone, and is taken to be at the edge.
    beyond: tuple[str, ...]


def profile_of(study: Study, found: ExpectedPay, place: int) -> Profile:
    row = study.row_of[found.rows[place]]
    return {each.name: each.value(each.codes[row]) for each in map(study.column, found.effects)}


def peers_of(study: Study, found: ExpectedPay, place: int) -> Ints:
    distances, _ = _compare(study, found, profile_of(study, found, place))
    order = np.argsort(distances, kind="stable")
    return order[order != place][:PEERS]


def offer_for(study: Study, found: ExpectedPay, profile: Profile) -> Offer:
    """The expected pay of the person most alike, moved by what each difference is worth."""
    distances, moves = _compare(study, found, profile)
    peers = np.argsort(distances, kind="stable")[:PEERS]
    factor = float(np.exp(moves[peers[0]]))
    beyond = tuple(
        each.name
        for each in map(study.column, found.effects)
        if isinstance(value := profile[each.name], float | int)
        and each.ordered
        and not each.numbers[0] <= value <= each.numbers[-1]
    )
    expected, low, high = (factor * x[peers[0]] for x in (found.expected, found.low, found.high))
    return Offer(expected, low, high, peers, beyond)


def _compare(study: Study, found: ExpectedPay, profile: Profile) -> tuple[Floats, Floats]:
    """For each person, how unlike the profile they are, and how much more it is paid, in logs."""
    distances, moves = np.zeros(len(found.rows)), np.zeros(len(found.rows))
    for name, effects in found.effects.items():
        column, value = study.column(name), profile[name]
        codes = column.codes[study.row_of[found.rows]]
        if column.ordered and isinstance(value, float | int):
            effect = np.interp(value, column.numbers, effects[:-1])
            apart = np.abs(column.numbers - value) / (np.ptp(column.numbers) or 1) * _WHOLE_RANGE
            distances += np.append(apart, _OTHER_CATEGORY)[codes]
        elif (code := column.find(value)) is not None:
            effect = effects[code]
            distances += _OTHER_CATEGORY * (codes != code)
        else:
            raise InputError(f'Nobody has "{value}" for "{name}", so there is no pay to go by.')
        moves += effect - effects[codes]
        distances += np.abs(effect - effects[codes])
    return distances, moves
