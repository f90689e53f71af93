"""What an audit found."""

from collections.abc import Mapping
from dataclasses import dataclass, field
from typing import Any, TypeVar, cast

from fairdesk.engine.notices import Notice
from fairdesk.engine.plan import Plan
from fairdesk.engine.stage import Finished, Stage
from fairdesk.engine.strict_json import as_text, strict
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
        return cast(dict[str, Any], strict(content))

    def to_json(self) -> str:
        return as_text(self.to_dict()) + "\n"
