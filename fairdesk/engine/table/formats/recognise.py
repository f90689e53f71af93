"""Tells a file's format from its first bytes."""

import re

from fairdesk.engine.errors import InputError

PASSWORD = "The file is protected by a password. Save a copy without one, and open that."
START = 2**16
_SIGNATURES = {
    "zip": rb"PK(\x03\x04|\x05\x06)",
    "gzip": rb"\x1f\x8b",
    "bzip2": rb"BZh[1-9]1AY",
    "xz": rb"\xfd7zXZ",
    "workbook": rb"\xd0\xcf\x11\xe0",
    "Parquet": rb"PAR1[\x00-\x1f]",
    "SPSS": rb"\$FL[23]",
    "SPSS portable": rb".{0,200}ASCII SPSS PORT FILE",
    "Stata": rb"<stata_dta>|[\x66-\x73][\x01\x02]\x01",
    "SAS": rb"\x00{12}\xc2\xea\x81\x60",
    "SAS transport": rb"HEADER RECORD\*{7}LIB",
}
_OTHER_THINGS = {
    "a PDF document": rb"%PDF-",
    "a picture": rb"\x89PNG|\xff\xd8\xff|GIF8[79]a",
    "a database": rb"SQLite format 3|.{4}Standard (Jet|ACE) DB",
    "an R data file": rb"RD[XA][23]\n|X\n\x00\x00",
    "an archive of a kind that fairdesk cannot unpack": rb"7z\xbc\xaf|Rar!\x1a|.{257}ustar[\x00 ]",
    "a Word document": rb"\{\\rtf",
    "JSON": rb'(\xef\xbb\xbf)?\s*(\[\s*)?\{\s*"[^"]*"\s*:',
}
_EXPORT = "Export the table as CSV or as an Excel workbook (.xlsx), and open that."


def format_of(start: bytes) -> str:
    """A key of the signatures, or "text". Refuses what is no table."""
    if not start:
        raise InputError("The file is empty.")
    if re.match(rb"PARE[\x00-\x1f]|.{8}ENCRYPTEDSAV", start, re.DOTALL):
        raise InputError(PASSWORD)
    for name, signature in _SIGNATURES.items():
        if re.match(signature, start, re.DOTALL):
            return name
    for name, signature in _OTHER_THINGS.items():
        if re.match(signature, start, re.DOTALL):
            raise not_a_table(name)
    return "text"


def check_is_text(start: str) -> None:
    if len(re.findall(r"[\x00\x02-\x08\x0e-\x19\x1c\x1d]", start)) > len(start) / 50:
        raise not_a_table("binary data")


def not_a_table(what: str) -> InputError:
    return InputError(f"Whatever its name says, the file is {what}, not a table. {_EXPORT}")
