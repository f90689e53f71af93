import os
from pathlib import Path

import pytest

from tests.tables import applicants, write_csv

os.environ.setdefault("QT_QPA_PLATFORM", "offscreen")


@pytest.fixture(scope="session")
def data():
    """The folder of public data sets, which the project cannot ship."""
    folder = os.environ.get("FAIRDESK_DATA")
    if not folder:
        pytest.skip("FAIRDESK_DATA is not set, so the tests on public data sets cannot run")
    return Path(folder).resolve()


@pytest.fixture
def file(tmp_path):
    return write_csv(applicants(), tmp_path)
