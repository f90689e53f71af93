"""The ways in which people write missing, yes and no, and the same word twice."""

import unicodedata

import pyarrow.compute as pc

from fairdesk.engine.table.source import Texts, matching, texts

# Missing in any column.
NO_VALUE = frozenset(
    {"", "?", "n/a", "#n/a", "<na>", "nan", "nat", "null", "#null!", "\\n", "(blank)", "(null)"}
    | {"#div/0!", "#value!", "#ref!", "#name?", "#num!", "#nv"}
)
# Missing among numbers or dates, even where those are only two codes.
NO_FIGURE = NO_VALUE | {"na", "n.a.", "n.a", "k.a.", "-", "--", "–", "—", ".", "..", "...", "none"}
# Missing among numbers or dates.
NO_NUMBER = NO_FIGURE | {"unknown", "missing", "not available", "not applicable", "inf", "-inf"}

YES = frozenset({"yes", "y", "true", "t", "1", "1.0", "x", "ja", "oui", "sí", "si", "wahr", "vrai"})
NO = frozenset({"no", "n", "false", "f", "0", "0.0", "nein", "non", "falsch", "faux"})
_PAIRS = (("y", "n"), ("true", "false"), ("1", "0"), ("ja", "nein"), ("oui", "non"))
OPPOSITES = {word: other for pair in _PAIRS for word, other in (pair, pair[::-1])}
SYNONYMS = (
    frozenset({"female", "f", "woman", "women", "fem", "weiblich", "femme"}),
    frozenset({"male", "m", "man", "men", "männlich", "homme"}),
    YES - {"x"},
    NO - {"f"},
)

_UNTIDY = r"^[ =']| $|  |[^ -~]"
_NARROW = {wide: wide - 0xFEE0 for wide in range(0xFF01, 0xFF5F)}
_SPACE = r"[\s\p{Z}\x00\x0b\x85]+"


def tidied(values: Texts) -> Texts:
    """Without stray or invisible spaces, and with each accent stored one way."""
    untidy = matching(values, _UNTIDY)
    if not untidy.any():
        return values
    some = values.filter(untidy)
    for pattern, replacement in (
        (r"[\x{200b}\x{200e}\x{200f}\x{2060}\x{feff}\x{ad}]", ""),
        (_SPACE, " "),
        (r"^ | $", ""),
        # Two ways of making a spreadsheet keep leading zeros.
        (r'^="(.*)"$', r"\1"),
        (r"^'([-+]?[0-9][0-9.,]*)$", r"\1"),
    ):
        some = pc.replace_substring_regex(some, pattern, replacement)
    return pc.replace_with_mask(values, untidy, _composed(some))


def _composed(values: Texts) -> Texts:
    """Accents joined to their letters, and full-width letters and digits as ordinary ones."""
    apart = matching(values, r"[\p{M}\x{ff01}-\x{ff5e}]")
    if not apart.any():
        return values
    joined = (
        unicodedata.normalize("NFC", value.as_py().translate(_NARROW))
        for value in values.filter(apart)
    )
    return pc.replace_with_mask(values, apart, texts(joined))
