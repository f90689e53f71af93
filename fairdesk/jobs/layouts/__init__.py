"""Known file layouts. Each is one file in `resources/layouts`, as docs/layouts.md describes."""

from fairdesk.jobs.layouts.applying import filters_of, narrowing_of, with_decision, with_layout
from fairdesk.jobs.layouts.model import Lack, Layout, columns_like, layout_of, layouts

__all__ = [
    "Lack",
    "Layout",
    "columns_like",
    "filters_of",
    "layout_of",
    "layouts",
    "narrowing_of",
    "with_decision",
    "with_layout",
]
