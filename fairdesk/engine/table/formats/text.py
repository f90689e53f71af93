"""Turns a file's bytes into blocks of whole lines."""

import codecs
from collections.abc import Iterator
from typing import IO

import chardet

from fairdesk.engine.errors import InputError
from fairdesk.engine.plan.reading import ENCODINGS, MIXED
from fairdesk.engine.progress import Progress
from fairdesk.engine.table import limits

BLOCK = 2**22
_EXAMINED, _JUDGED = 2**28, 2**25
_UNICODE = ("ascii", "utf-8-sig", "utf-16-le", "utf-16-be", "utf-32", "utf-32-le", "utf-32-be")
_CANDIDATES = (*_UNICODE, *(name for name in ENCODINGS if name != MIXED))
_AS_WESTERN = dict(enumerate(bytes(range(256)).decode("windows-1252", "replace"), start=0xDC00))


def encoding_of(stream: IO[bytes], progress: Progress) -> str:
    # chardet keeps Python's lock, so it is spared the blocks that say nothing of the encoding.
    telling = bytearray(stream.read(BLOCK))
    while stream.tell() < _EXAMINED and len(telling) < _JUDGED and (block := stream.read(BLOCK)):
        progress.check()
        telling += b"" if block.isascii() else block
    guess = chardet.detect(bytes(telling), max_bytes=_EXAMINED, include_encodings=_CANDIDATES)
    found = guess["encoding"] or "ascii"
    codec = codecs.lookup("utf-8" if found in ("ascii", "UTF-8-SIG") else found).name
    return next((n for n in _CANDIDATES if codecs.lookup(n).name == codec), codec)


def text_blocks(stream: IO[bytes], encoding: str) -> Iterator[str]:
    """The text in large pieces that end with a line, with every kind of line end as a newline."""
    codec, errors = ("utf-8", "surrogateescape") if encoding == MIXED else (encoding, "strict")
    try:
        "".encode(codec)
        decoder = codecs.getincrementaldecoder(codec)(errors)
    except (LookupError, ValueError):
        raise InputError(
            f'There is no encoding "{encoding}". Common ones are utf-8, utf-16 and windows-1252.'
        ) from None

    def tidy(text: str) -> str:
        text = text.translate(_AS_WESTERN) if encoding == MIXED else text
        if "\r" not in text:
            return text
        return text.replace("\r\r\n", "\n").replace("\r\n", "\n").replace("\r", "\n")

    rest, size = "", 0
    while block := stream.read(BLOCK):
        text = rest + decoder.decode(block)
        text = text if size else text.lstrip("\ufeff")
        size += len(block)
        limits.check_size(size)
        # A last carriage return may be half of a line end.
        end = max(text.rfind("\n"), text.rfind("\r", 0, -1)) + 1
        rest = text[end:]
        if len(rest) > limits.LONGEST_LINE:
            raise InputError(
                f"The file has a line of more than {limits.LONGEST_LINE >> 20} MB, the limit, so "
                "it is probably not a table."
            )
        if end:
            yield tidy(text[:end])
    if rest := (rest + decoder.decode(b"", final=True)).rstrip("\x1a\x00"):
        yield tidy(rest).removesuffix("\n") + "\n"
