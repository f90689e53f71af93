"""The Set-up page: the job's questions, each with a guess filled in, and Run."""

from fairdesk.ui.pages.setup.page import SetupPage

__all__ = ["SetupPage"]
