"""Each group's share of the population from which the table's people were taken."""

from dataclasses import dataclass

from fairdesk.engine.errors import InputError


@dataclass(frozen=True)
class Benchmark:
    # A protected column, and some of its values, each with its share between 0 and 1.
    column: str
    shares: tuple[tuple[str, float], ...]
    # Who the population is, such as "residents aged 16 and over".
    name: str = ""

    def check(self) -> None:
        for value, share in self.shares:
            if not 0 < share < 1:
                raise InputError(
                    f'The share of "{value}" must lie between 0 and 1, such as 0.154 or 15.4%, '
                    f"got {share:g}."
                )
        if (total := sum(share for _, share in self.shares)) > 1 + 1e-9:
            raise InputError(
                f'The shares for "{self.column}" add up to {100 * total:.6g}%, which is more than '
                "the whole population. Each person must belong to one group only."
            )
