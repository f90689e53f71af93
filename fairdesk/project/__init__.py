"""Saved projects: the data, the plan and the results in one file."""

from fairdesk.project.file import (
    ChangedOnDisk,
    Project,
    Revision,
    check_same_reading,
    is_project,
    open_project,
    save_project,
)

__all__ = [
    "ChangedOnDisk",
    "Project",
    "Revision",
    "check_same_reading",
    "is_project",
    "open_project",
    "save_project",
]
