"""What an audit found."""

import json
import math
from collections.abc import Mapping
from dataclasses import dataclass, field
from typing import Any, TypeVar, cast

import numpy as np

from fairdesk.engine.notices import Notice
from fairdesk.engine.plan import Plan
from fairdesk.engine.stage import Finished, Stage
from fairdesk.engine.study import Study
from fairdesk.engine.study.groups import reference_notices
from fairdesk.engine.study.guesses.notices import guess_notices

FORMAT = 1
T = TypeVar("T")


@dataclass(frozen=True, eq=False)
class Result:
    study: Study
    plan: Plan
    # The stages that the plan asks for, finished or not.
    stages: tuple[Stage[Any], ...]
    finished: Mapping[str, Finished] = field(default_factory=dict)
    failures: Mapping[str, Exception] = field(default_factory=dict)

    def get(self, stage: Stage[T]) -> T | None:
        finished = self.finished.get(stage.name)
        return None if finished is None else cast(T, finished.output)

    def __getitem__(self, stage: Stage[T]) -> T:
        return cast(T, self.finished[stage.name].output)

    @property
    def is_complete(self) -> bool:
        return all(s.name in self.finished or s.name in self.failures for s in self.stages)

    def notices_of(self, *stages: Stage[Any]) -> tuple[Notice, ...]:
        done = (self.finished[stage.name] for stage in stages if stage.name in self.finished)
        return tuple(dict.fromkeys(notice for each in done for notice in each.notices))

    @property
    def notices(self) -> tuple[Notice, ...]:
        # Sorted, so that the order of the file's columns leaves no trace.
        reading = sorted(self.study.table.notices, key=lambda notice: notice.column or "")
        references = reference_notices(self.study.groupings, self.plan)
        chosen = (*references, *guess_notices(self.study, self.plan))
        return (*reading, *self.study.notices, *chosen, *self.notices_of(*self.stages))

    def to_dict(self) -> dict[str, Any]:
        content: dict[str, Any] = {
            "format": FORMAT,
            "rows": self.study.ledger.to_json(),
            "notices": [notice.to_json() for notice in self.notices],
        }
        for stage in self.stages:
            if stage.name in self.finished:
                content |= stage.to_json(self[stage])
        if self.failures:
            content["failures"] = {name: str(self.failures[name]) for name in sorted(self.failures)}
        return cast(dict[str, Any], _strict(content))

    def to_json(self) -> str:
        return json.dumps(self.to_dict(), indent=1, ensure_ascii=False, allow_nan=False) + "\n"


def _strict(value: Any) -> Any:
    if isinstance(value, dict):
        return {key: _strict(item) for key, item in value.items()}
    if isinstance(value, list | tuple | np.ndarray):
        return [_strict(item) for item in value]
    if isinstance(value, np.generic):
        value = value.item()
    if isinstance(value, float):
        return value + 0.0 if math.isfinite(value) else None
    return value
