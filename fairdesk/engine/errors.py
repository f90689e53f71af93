"""What the engine raises, and how it words a mistyped name."""

from collections.abc import Iterable

LISTED_CHOICES = 12


class InputError(ValueError):
    """The data or a choice cannot be used. The message names the cause and what to do."""


class Cancelled(Exception):
    """The analyst stopped the work."""


def suggestion(typed: str, known: Iterable[str]) -> str:
    """A sentence with the nearest match to `typed` or, failing that, the choices."""
    # Imported late, as the first window need not wait for it.
    import difflib

    choices = list(known)
    folded = {choice.casefold(): choice for choice in choices}
    close = difflib.get_close_matches(typed.casefold(), list(folded)[:20_000], n=1, cutoff=0.6)
    if close:
        return f'Did you mean "{folded[close[0]]}"?'
    listed = ", ".join(f'"{choice}"' for choice in choices[:LISTED_CHOICES])
    more = len(choices) - LISTED_CHOICES
    return f"The choices are {listed or 'none'}" + (f" and {more:,} more." if more > 0 else ".")
