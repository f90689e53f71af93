"""What a method declares in order to take part in an audit."""

from collections.abc import Callable, Mapping
from dataclasses import dataclass, field
from typing import Any, Generic, TypeVar, cast

from fairdesk.engine.notices import Notice
from fairdesk.engine.plan import Plan
from fairdesk.engine.progress import Progress
from fairdesk.engine.settings import Setting
from fairdesk.engine.study import Study

T = TypeVar("T")


@dataclass(frozen=True, eq=False)
class Stage(Generic[T]):
    name: str
    # Shown while it runs, such as "Learning rules".
    title: str
    # A frozen dataclass that `codec` can store: plain values, tuples, arrays and dataclasses.
    output: type[T]
    run: Callable[["Inputs"], T]
    # The result's JSON keys that this stage fills; one of them is its name.
    to_json: Callable[[T], dict[str, Any]]
    needs: tuple["Stage[Any]", ...] = ()
    # The plan's fields and the settings that it uses beyond the study. It is shown no others, so
    # its output is reused for as long as these stay the same.
    reads: tuple[str, ...] = ()
    settings: tuple[Setting[Any], ...] = ()
    # Whether it runs without being asked for by name.
    by_default: Callable[[Plan], bool] = lambda plan: True
    # How long it usually takes beside the others, which settles the order. 0 is next to no time.
    effort: int = 1
    # The analyst waits for it, so no other stage starts until it is done.
    urgent: bool = False

    def view(self, plan: Plan) -> Plan:
        return plan.narrowed(self.reads, (setting.name for setting in self.settings))

    def key(self, plan: Plan) -> tuple[Any, ...]:
        """Equal for two plans on one study only if this stage's output is too."""
        return (self.name, self.view(plan), *(need.key(plan) for need in self.needs))


def on_request(plan: Plan) -> bool:
    """For `Stage.by_default`, where a stage is too slow or too special to run unasked."""
    return False


@dataclass(frozen=True)
class Inputs:
    study: Study
    plan: Plan
    progress: Progress
    earlier: Mapping[str, object] = field(default_factory=dict)
    notices: list[Notice] = field(default_factory=list)

    def __getitem__(self, stage: Stage[T]) -> T:
        return cast(T, self.earlier[stage.name])

    def notify(self, fact: str, column: str | None = None, advice: str = "") -> None:
        """Tell the analyst what was bounded, sampled or skipped."""
        self.notices.append(Notice(column, fact, advice=advice))


@dataclass(frozen=True)
class Finished:
    """A stage's output, with what it had to say."""

    output: Any
    notices: tuple[Notice, ...]
