"""The analyst's logo, which a plan holds as a small PNG in base64."""

import base64
import binascii
from pathlib import Path

import typst

from fairdesk.engine.errors import InputError
from fairdesk.report.typesetting import PRINT_PPI, typeset

SUFFIXES = (".png", ".jpg", ".jpeg", ".gif", ".webp")
LARGEST_FILE = 3_000_000


def read_logo(path: Path) -> str:
    try:
        if path.stat().st_size > LARGEST_FILE:
            raise InputError(f"Cannot use {path.name} as a logo: it is larger than 3 MB.")
        picture = path.read_bytes()
    except OSError as error:
        raise InputError(f"Cannot read the logo {path}: {error.strerror}.") from error
    return base64.b64encode(_fitted(picture, path.name)).decode()


def logo_png(stored: str) -> bytes:
    """At the size in which it is printed, `PRINT_PPI` dots to the inch; empty for no logo."""
    try:
        return _fitted(base64.b64decode(stored), "the project's picture") if stored else b""
    except binascii.Error as error:
        raise InputError("The project's logo is damaged. Remove it, or choose it again.") from error


def logo_width(png: bytes) -> float:
    """In points. A PNG's header has its width in dots at this place."""
    return int.from_bytes(png[16:20]) * 72 / PRINT_PPI


def _fitted(picture: bytes, called: str) -> bytes:
    try:
        return typeset("logo.typ", list(picture), "png", PRINT_PPI)[0]
    except typst.TypstError as error:
        raise InputError(
            f"Cannot use {called} as a logo: it is not a whole PNG, JPEG, GIF or WebP picture."
        ) from error
