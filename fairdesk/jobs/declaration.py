"""What a job declares, and the questions that Set-up asks for most jobs."""

from collections.abc import Callable, Mapping
from dataclasses import dataclass, field
from typing import TYPE_CHECKING, Literal, NamedTuple

from fairdesk.examples import Example

if TYPE_CHECKING:
    from fairdesk.engine.plan import Plan
    from fairdesk.engine.table import Table


class Ask(NamedTuple):
    """One question of Set-up."""

    # "module.Class" in `ui/pages/setup`: a subclass of its `Part`.
    part: str
    title: str
    hint: str = ""


class OwnPage(NamedTuple):
    # As in `ui.pages.PageEntry`.
    key: str
    title: str
    class_name: str


PLACES = OwnPage("places", "Places", "PlacesPage")


@dataclass(frozen=True, eq=False)
class Job:
    name: str
    title: str
    # What the analyst wants to know, and what their file must hold.
    question: str
    needs: str
    asks: tuple[Ask, ...]
    examples: tuple[Example, ...]
    # Defaults for the fields of `Words`. "good" and "bad" give way to the data's own words...
    words: Mapping[str, str] = field(default_factory=dict)
    # ...unless those would mislead.
    insists_on_words: bool = False
    # A pattern for the words in the decision's name, and whether that is an amount of pay.
    decision_names: str = ""
    decides_pay: bool = False
    # What a bare yes, or being selected, means for the person.
    chosen: Literal["good", "bad"] | None = None
    # The traits whose columns Set-up ticks by itself.
    protects: tuple[str, ...] = ("sex", "race", "ethnicity")
    # Whether its table is all the people there are, so that more data cannot be had.
    has_everyone: bool = False
    # Whether its decision may be the furthest of several steps, whose order is then guessed.
    has_steps: bool = False
    # Patterns for the names of the columns that Set-up suggests as the pool, and to break down by.
    pool_names: str = ""
    by_names: tuple[str, ...] = ()
    # Stages to run besides the default ones.
    stages: tuple[str, ...] = ()
    page: OwnPage | None = None
    # The keys of general pages that would mislead in this job.
    withholds: tuple[str, ...] = ()
    # A pattern for the columns that name the staff who decide. A job that has one has the Places
    # page. Its report leaves them unnamed, and with `hides_places` all else that is ranked there.
    staff_names: str = ""
    hides_places: bool = False
    # Whether the answer's chart is the plain rates, as lenders are compared, or the waterfall.
    leads_with_rates: bool = False
    # What its report says to do next, where a gap is shown.
    advice: str = ""
    # The keys of the report's sections that bear on its question, in order, after the answer.
    outline: tuple[str, ...] = ("findings",)
    # The keys of optional sections that belong to other fields, which the Report page leaves out.
    unoffered: tuple[str, ...] = ()
    # Makes the choices, and edits, that a known file layout settles. It runs before any guess.
    recognise: "Callable[[Table, Plan], Plan] | None" = None
    # Its own guesses, made once the decision and its good outcome are known.
    guess: "Callable[[Table, Plan], Plan] | None" = None

    @property
    def pages(self) -> tuple[OwnPage, ...]:
        return (*filter(None, [self.page]), *([PLACES] if self.staff_names else []))


def decision(title: str) -> Ask:
    return Ask("decision.Decision", title)


def basis(title: str, such_as: str) -> Ask:
    hint = (
        f"Only the columns that you accept as fair, such as {such_as}, can shrink the unexplained "
        "gap. The others are still searched for stand-ins for a group, unless you leave them out."
    )
    return Ask("roles.RolesTable", title, hint)


PAY_SECTIONS = ("logib", "uk_pay_gap", "pay_notice", "pay_transparency", "expected_pay")
EMPLOYMENT_SECTIONS = (*PAY_SECTIONS, "adverse_impact", "bias_audit")
GROUPS = Ask("groups.Groups", "Which groups are compared, and with whom?")
KNOWN_FILE = Ask("known_file.KnownFile", "What is audited in this file?")
ROWS = Ask("rows.RowsAndPeople", "Is each row a different person?")
TIMING = Ask(
    "timing.Timing",
    "When was each column known?",
    "A column that came after the decision, or that copies a group, would hide a real gap, so it "
    "is set aside. One that is fixed from birth, such as age, stays in.",
)
WORDS = Ask("words.Wording", "What shall the answer call things?")
