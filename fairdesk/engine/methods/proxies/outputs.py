"""What the influence stage finds."""

from dataclasses import dataclass
from typing import Any

from fairdesk.engine.stats.measure import Measure


@dataclass(frozen=True)
class Loss:
    """How much worse a model does on held-out people, beyond what obscuring by noise costs."""

    accuracy: Measure
    brier: Measure

    @property
    def accuracy_loss(self) -> float:
        """Zero where it cannot be told from zero."""
        return _established(self.accuracy)

    @property
    def brier_loss(self) -> float:
        return _established(self.brier)

    @property
    def established(self) -> bool:
        return self.accuracy_loss > 0 or self.brier_loss > 0

    def to_json(self) -> dict[str, Any]:
        return {
            "accuracy_loss": self.accuracy_loss,
            "brier_loss": self.brier_loss,
            "measured": {"accuracy": self.accuracy.to_json(), "brier": self.brier.to_json()},
        }


@dataclass(frozen=True)
class Influence:
    """What is lost when the whole table is obscured with respect to these columns."""

    columns: tuple[str, ...]
    loss: Loss
    # Held-out accuracy at each of `LEVELS`.
    curve: tuple[Measure, ...]
    # What is lost when these columns are erased and the others left alone: the model's own use.
    direct: Loss


@dataclass(frozen=True)
class Reliance:
    """What is lost when one ordinary column alone is obscured with respect to protected ones."""

    column: str
    protected: tuple[str, ...]
    loss: Loss


@dataclass(frozen=True)
class Influences:
    model: str
    # How many people the model was tested on.
    people: int
    accuracy: Measure
    # The accuracy of always guessing the commonest decision.
    majority: float
    # Each column alone, and the protected ones together; greatest first.
    entries: tuple[Influence, ...]
    reliances: tuple[Reliance, ...]

    @property
    def beats_guessing(self) -> bool:
        return (self.accuracy.interval or (0, 0))[0] > self.majority

    def entry(self, *columns: str) -> Influence:
        return next(each for each in self.entries if each.columns == columns)

    def relies(self, column: str, protected: str) -> bool:
        """Whether the model needs what this column reveals about that one."""
        own = (
            each
            for each in self.reliances
            if (each.column, each.protected) == (column, (protected,))
        )
        return any(each.loss.established for each in own)

    def of(self, column: str) -> float:
        """One column's influence: the accuracy lost, or zero."""
        losses = (each.loss.accuracy_loss for each in self.entries if each.columns == (column,))
        return next(losses, 0.0)


def _established(measure: Measure) -> float:
    return (measure.value or 0.0) if measure.interval and measure.interval[0] > 0 else 0.0
