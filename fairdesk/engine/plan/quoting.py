"""An argument as it must be typed in the analyst's shell."""

import os
import re
import shlex
import sys


def quoted(argument: str) -> str:
    if sys.platform != "win32":
        return shlex.quote(argument)
    # Command Prompt sets this variable, and PowerShell does not.
    return for_windows(argument, powershell="PROMPT" not in os.environ)


def for_windows(argument: str, powershell: bool) -> str:
    if re.fullmatch(r"[\w+=:./-]+", argument):
        return argument
    if powershell:
        return '"' + re.sub(r'([`$"“”„])', r"`\1", argument) + '"'
    # Backslashes stand for themselves, except before a quotation mark.
    return '"' + re.sub(r'(\\+)(?="|\Z)', r"\1\1", argument).replace('"', '""') + '"'
