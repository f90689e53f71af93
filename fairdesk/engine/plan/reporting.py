"""Choices about what is shown and reported. None of them changes a result."""

from dataclasses import dataclass, field, replace

# The columns of a block set, or None where the analyst has picked none.
Picked = tuple[str, ...] | None
# The key of the technical appendix among a report's sections.
APPENDIX = "appendix"


@dataclass(frozen=True)
class Words:
    """What the analyst calls things. Whatever is blank gets a default from the data."""

    # Such as "applicant" and "applicants".
    person: str = ""
    people: str = ""
    # A protected column, one of its values, and the name for those people, such as "women".
    groups: tuple[tuple[str, str, str], ...] = ()
    # What follows "were", such as "approved" and "denied".
    good: str = ""
    bad: str = ""
    # For a decision that is an amount, such as "starting pay" and "CHF a month".
    amount: str = ""
    unit: str = ""
    # Pairs of a column and its short name.
    columns: tuple[tuple[str, str], ...] = ()
    # The column by which a single person is shown.
    identifier: str = ""
    # What follows "who", for each side of the actual outcome: "repaid" and "defaulted".
    merited: str = ""
    unmerited: str = ""
    # Whom the records are from and what years they cover, and what the score is called.
    whose: str = ""
    years: str = ""
    score: str = ""
    # Who supplied the data, for the source line under a chart.
    credit: str = ""


@dataclass(frozen=True)
class Reporting:
    title: str = ""
    author: str = ""
    # Pairs of a finding's key and the analyst's note on it.
    notes: tuple[tuple[str, str], ...] = ()
    # Pairs of a section's key and whether it is included; the others keep their default.
    sections: tuple[tuple[str, bool], ...] = ()
    # Figures about fewer people than this are withheld, so 1 withholds nothing.
    smallest_cell: int = 5
    # Whether tables about single people are included.
    individuals: bool = False
    # A protected column, the block set that is on show for it, and the one compared with that.
    block_sets: tuple[tuple[str, Picked, Picked], ...] = ()
    words: Words = Words()
    # The source line under every chart; blank for the usual one.
    source: str = ""
    # A chart's key, and the analyst's title and source line for it. Either may be blank.
    captions: tuple[tuple[str, str, str], ...] = ()
    # The analyst's own paragraphs for page one, and a small PNG in base64.
    summary: str = ""
    logo: str = field(default="", repr=False)
    # Whether officers, and a stops audit's precincts, go by their names.
    name_places: bool = False
    # The group that the answer opens with, as a column and its value. Blank leaves it to the data.
    lead: tuple[tuple[str, str], ...] = ()

    def includes(self, key: str, by_default: bool) -> bool:
        return dict(self.sections).get(key, by_default)

    def with_section(self, key: str, included: bool) -> "Reporting":
        return replace(self, sections=tuple(sorted({**dict(self.sections), key: included}.items())))

    def block_sets_of(self, name: str) -> tuple[Picked, Picked]:
        return next((entry[1:] for entry in self.block_sets if entry[0] == name), (None, None))

    def with_block_sets(self, name: str, first: Picked, second: Picked) -> "Reporting":
        others = (entry for entry in self.block_sets if entry[0] != name)
        return replace(self, block_sets=(*others, (name, first, second)))

    def caption_of(self, key: str) -> tuple[str, str]:
        return next((entry[1:] for entry in self.captions if entry[0] == key), ("", ""))

    def with_caption(self, key: str, title: str, source: str = "") -> "Reporting":
        own = (key, " ".join(title.split()), " ".join(source.split()))
        others = [entry for entry in self.captions if entry[0] != key]
        return replace(self, captions=tuple(sorted([*others, own] if any(own[1:]) else others)))

    def with_note(self, key: str, note: str) -> "Reporting":
        """A blank note removes the finding's note."""
        notes = {**dict(self.notes), key: note}
        return replace(self, notes=tuple(sorted(pair for pair in notes.items() if pair[1].strip())))
