"""What knows every method: their catalogue, the runner, and edits that span a whole plan."""

from fairdesk.engine.audit.runner import Auditor

__all__ = ["Auditor"]
