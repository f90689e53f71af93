"""Reads a table and audits it. No Qt and no printing."""

import sys

from fairdesk.engine.moved import OldPaths

# First, or Python would load a second copy of a module inside a moved package.
sys.meta_path.insert(0, OldPaths())
