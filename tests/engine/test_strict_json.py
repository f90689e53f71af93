import json

import numpy as np

from fairdesk.engine.strict_json import as_text, strict


def test_what_json_cannot_hold_becomes_null_or_a_plain_number():
    given = {"a": (np.nan, -0.0, np.float32("inf")), "b": np.array([1, 2]), "c": np.True_}
    assert json.dumps(strict(given)) == '{"a": [null, 0.0, null], "b": [1, 2], "c": true}'


def test_short_lists_are_laid_out_as_the_library_does():
    value = {"płeć": [{"x": 1.5, 2: None, None: []}, 'a"\n'], "empty": {}, "none": 0}
    assert as_text(value) == json.dumps(value, indent=1, ensure_ascii=False)


def test_a_long_list_has_an_item_a_line():
    value = {"people": [{"row": row, "group": {"sex": "F"}} for row in range(500)]}
    assert json.loads(as_text(value)) == value
    assert len(as_text(value).splitlines()) == 504
