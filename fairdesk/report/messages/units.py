"""A unit of pay, such as "CHF a month", and its two halves."""

_PERIODS = {"year": "a year", "month": "a month", "week": "a week", "hour": "an hour"}


def unit_of(currency: str, period: str | None) -> str:
    return f"{currency.strip()} {_PERIODS.get(period or '', '')}".strip()


def currency_of(unit: str) -> str:
    for said in _PERIODS.values():
        unit = unit.removesuffix(said)
    return unit.strip()
