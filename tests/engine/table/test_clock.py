import pandas as pd
import pytest

from fairdesk.engine.errors import InputError
from fairdesk.engine.plan.edits import DatePart
from fairdesk.engine.plan.reading import Reading
from fairdesk.engine.progress import Progress
from fairdesk.engine.table import make_table, open_source


def made(cells, part):
    source = open_source(pd.DataFrame({"when": cells, "x": 1}), Reading(), Progress())
    table = make_table(source, [DatePart("new", "when", part)], Progress())
    return [table.column("new").text(code) for code in table.column("new").codes], table


def test_a_date_keeps_its_day_and_gives_its_hour():
    cells = ["2024-03-04 23:30:00", "2024-03-04T00:10+05:00", "2024-03-10 12:05 AM", "2024-03-09"]
    hours, table = made(cells, "hour")
    assert hours == ["23", "0", "0", ""]
    assert "gives no time of day (1 of its rows)" in table.notices[-1].fact
    assert table.column("when").missing_code == 3
    assert made(cells, "weekday")[0] == ["Monday", "Monday", "Sunday", "Saturday"]


def test_a_column_of_times_gives_the_time_of_day():
    assert made(["5:59", "6:00", "12:15 pm", "7:00 p.m.", ""], "time_of_day")[0] == [
        *("00:00 to 05:59", "06:00 to 11:59", "12:00 to 17:59", "18:00 to 23:59", "")
    ]


def test_dates_without_times_are_refused():
    with pytest.raises(InputError, match="holds no time of day"):
        made(["2024-03-04", "2024-03-05"], "hour")
