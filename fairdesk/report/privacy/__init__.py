"""Takes out of a report whatever speaks of a single person or of very few."""

from collections.abc import Sequence
from itertools import chain, groupby

from fairdesk.engine.conditions import Group
from fairdesk.engine.progress import Progress
from fairdesk.engine.result import Result
from fairdesk.report.blocks import Block
from fairdesk.report.messages import Vocabulary
from fairdesk.report.privacy.censor import Censor
from fairdesk.report.privacy.groups import hidden_groups
from fairdesk.report.privacy.naming import Namer, reported_study
from fairdesk.report.privacy.pieces import Piece, passages
from fairdesk.report.privacy.places import Aliases
from fairdesk.report.privacy.texts import Secrets


class Privacy:
    """What one report must hide. That is settled once, over all its parts, which are linked."""

    def __init__(
        self, parts: Sequence[Sequence[Block]], result: Result, progress: Progress
    ) -> None:
        study, self._reporting = reported_study(result), result.plan.reporting
        smallest = self._reporting.smallest_cell
        self._namer = Namer(study)
        aliases = Aliases(result)
        read, named, quoted = [], set[Group](), set[Group]()
        for part in parts:
            progress.check()
            read.append(self._read(aliases.applied(part)))
            for piece in chain(*read[-1]):
                named |= piece.groups(self._namer)
                quoted |= piece.quoted(self._namer)
        hidden = hidden_groups(study, named, quoted, smallest, progress) if smallest > 1 else []
        secrets = Secrets(hidden, self._reporting, Vocabulary.of(result).usual_amount)
        self._censor = Censor(secrets, progress)
        # Each part as it may be handed over.
        self.parts = [self._censored(part) for part in read]
        # The whole groups that cover for small ones.
        self.covers = [each.group for each in secrets.covers]

    def public(self, blocks: Sequence[Block]) -> tuple[Block, ...]:
        """For blocks that were put together afterwards. Those already public stay as they are."""
        return self._censored(self._read(blocks))

    def _read(self, blocks: Sequence[Block]) -> list[list[Piece]]:
        if not self._reporting.individuals:
            blocks = [each for each in blocks if not getattr(each, "personal", False)]
        return list(passages(blocks, self._namer))

    def _censored(self, read: Sequence[Sequence[Piece]]) -> tuple[Block, ...]:
        blocks = chain.from_iterable(map(self._censor.passage, read))
        # One notice is enough for a run of withheld sentences.
        return tuple(block for block, _ in groupby(blocks))
