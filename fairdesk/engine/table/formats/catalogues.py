"""Finds a SAS file's value labels, which SAS keeps in a catalogue of its own."""

import io
import re
from collections.abc import Mapping
from dataclasses import dataclass
from pathlib import PurePath
from typing import Any

import pyreadstat

from fairdesk.engine.notices import Notice
from fairdesk.engine.wording import quoted

CATALOGUE = ".sas7bcat"
# For each column, the label of each code.
Labels = dict[str, dict[Any, str]]


@dataclass(frozen=True)
class Catalogues:
    data_name: str
    contents: Mapping[str, bytes]

    def labels(self, formats: Mapping[str, str], encoding: str | None) -> tuple[Labels, Notice]:
        """`formats` names each column's format."""
        fitting: dict[str, Labels] = {}
        unreadable = []
        for name, content in sorted(self.contents.items()):
            try:
                about = pyreadstat.read_sas7bcat(io.BytesIO(content), encoding=encoding)[1]
            except (pyreadstat.ReadstatError, pyreadstat.PyreadstatError, UnicodeError):
                unreadable.append(name)
                continue
            known = {_bare(key): labels for key, labels in about.value_labels.items()}
            if found := {c: known[_bare(key)] for c, key in formats.items() if _bare(key) in known}:
                fitting[name] = found
        own = (PurePath(self.data_name).stem.lower(), "formats")
        names = [n for stem in own for n in fitting if n.lower() == stem + CATALOGUE][:1]
        names = names or list(fitting)
        if names and all(fitting[name] == fitting[names[0]] for name in names):
            return fitting[names[0]], Notice(None, f'Value labels come from "{names[0]}".')
        advice = ""
        if names:
            cause = f"{quoted(names)} label them differently"
            advice = f'Rename the right one to "formats{CATALOGUE}".'
        elif unreadable:
            cause = f"{quoted(unreadable)} could not be read"
        elif self.contents:
            cause = f"no label in {quoted(sorted(self.contents))} is for this file"
        else:
            cause = f"SAS keeps labels in a {CATALOGUE} file, and none was found beside this one"
        fact = f"Codes are read without value labels: {cause}."
        return {}, Notice(None, fact, warning=bool(names or unreadable), advice=advice)


def _bare(name: str) -> str:
    """A format's name without its width: SEX for sex6.2. No name ends in a digit."""
    return re.sub(r"[0-9]*\.?[0-9]*$", "", name.strip()).upper()
