"""The Pay review page."""

from fairdesk.ui.pages.pay.page import PayPage

__all__ = ["PayPage"]
