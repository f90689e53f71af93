"""A length of time is read as a number of hours, in every format that has one."""

import datetime

from fairdesk.engine.notices import Notice


def in_hours(duration: datetime.timedelta) -> str:
    return format(duration.total_seconds() / 3600, ".12g")


def hours_notice(name: str) -> Notice:
    return Notice(name, f'"{name}" holds lengths of time, read as hours: 1:30 is 1.5.')
