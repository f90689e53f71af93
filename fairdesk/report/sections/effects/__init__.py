"""Direct and indirect effects in words, tables and charts."""

from fairdesk.report.blocks import Section
from fairdesk.report.sections.effects.overview import build, summary

SECTIONS: tuple[Section, ...] = (
    Section(
        "effects",
        "Direct and indirect effects",
        build,
        lambda result: tuple(summary(result)),
        method=(
            "The direct gap follows Zhang, Wu and Wu. People are split into subpopulations by the "
            "decision's other direct causes in the graph, the gap is taken in each that holds both "
            "groups, and the gaps are averaged, each by its number of people. Numbers are matched "
            "as finely as the data allows, and a smooth fit corrects for what is left. A "
            "subpopulation in which a handful of one group would stand for very many is left out.",
            "The indirect effect is their path-specific effect. Everyone starts in the protected "
            "group, and is given the reference group's values along the paths that pass a suspect "
            "column or arrow or, where none is marked, an unreviewed column. The effect is the "
            "change in the outcome. A single path's size is found in the same way, over all paths "
            "that share its first step. Intervals allow for chance, clusters and survey weights, "
            "but not for a wrong graph.",
        ),
    ),
)
