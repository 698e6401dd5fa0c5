"""A text file as sheets: one for each separator that it may have."""

import locale

import numpy as np

from ..solvers.errors import InputError
from .sheets import GAP, HEAD, SPACE, Sheet

MAX_ROWS = 2_000_000
SEPARATORS = ("\t", ";", ",", "|", SPACE, GAP)  # in order of preference


def text_sheets(content: bytes) -> list[Sheet]:
    """Return the text once for each separator in it. The header will tell which is right."""
    # ASCII is UTF-8 as it stands, and decoding it would add a tenth of a second to a long file.
    text = content if content.isascii() else _decode(content).encode()
    if text.count(b"\0", 0, 100) > 2:  # an image, say, or UTF-16 with no byte-order mark
        raise InputError("this is not text in a known encoding. Save it as UTF-8 CSV or as .xlsx.")
    if b"\r" in text:
        text = text.replace(b"\r\n", b"\n").replace(b"\r", b"\n")
    length = _count_lines(text)
    if length > MAX_ROWS + HEAD:
        raise InputError(f"it has more than {MAX_ROWS:,} rows, which is the limit. Fit a part.")
    start = text[:10_000_000]
    used = [s for s in SEPARATORS if s[0].encode() in start or (s.isspace() and b"\t" in start)]
    return [Sheet(text=text, length=length, separator=separator) for separator in used or [","]]


def _decode(content: bytes) -> str:
    from bs4 import UnicodeDammit

    # It follows a byte-order mark, or else tries these in turn. A table has too few words for a
    # statistical guess, which takes "R (kΩ)" in UTF-8 for Windows-1252.
    encodings = ["utf-8", locale.getencoding(), "cp1252"]
    return UnicodeDammit(content, user_encodings=encodings).unicode_markup or ""


def _count_lines(text: bytes) -> int:
    """Faster than `bytes.count`, in pieces that fit the cache."""
    pieces = np.array_split(np.frombuffer(text, np.uint8)[:-1], len(text) // 2**18 + 1)
    return 1 + sum(int(np.count_nonzero(piece == ord("\n"))) for piece in pieces)
