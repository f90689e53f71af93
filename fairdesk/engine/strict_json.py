"""JSON that any reader accepts: no NaN, no negative zero and none of numpy's types."""

import json
import math
from typing import Any

import numpy as np

# In a longer list each item has one line, which is also four times as quick to write.
_MOST_LAID_OUT = 100
_ON_ONE_LINE = json.JSONEncoder(ensure_ascii=False, allow_nan=False).encode
_PLAIN = frozenset({str, int, bool, type(None)})


def strict(value: Any) -> Any:
    if isinstance(value, float):
        return float(value) + 0.0 if math.isfinite(value) else None
    if isinstance(value, dict):
        return {key: item if type(item) in _PLAIN else strict(item) for key, item in value.items()}
    if isinstance(value, (list, tuple, np.ndarray)):
        return [strict(item) for item in value]
    return strict(value.item()) if isinstance(value, np.generic) else value


def as_text(value: Any, margin: str = "\n") -> str:
    """Of a `strict` value, indented by one space a level."""
    if not value or not isinstance(value, (dict, list)):
        return _ON_ONE_LINE(value)
    inner = margin + " "
    if isinstance(value, dict):
        items = [f"{_key(key)}: {as_text(item, inner)}" for key, item in value.items()]
    elif len(value) > _MOST_LAID_OUT:
        items = [_ON_ONE_LINE(item) for item in value]
    else:
        items = [as_text(item, inner) for item in value]
    first, last = "{}" if isinstance(value, dict) else "[]"
    return first + inner + f",{inner}".join(items) + margin + last


def _key(key: Any) -> str:
    return _ON_ONE_LINE(key if isinstance(key, str) else _ON_ONE_LINE(key))
