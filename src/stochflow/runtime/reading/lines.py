"""A text as lines, which stay in the file's bytes so that a large one is not copied."""

import codecs
import re
from dataclasses import dataclass
from itertools import pairwise
from pathlib import Path
from typing import Any

import numpy as np
import pyarrow as pa
import pyarrow.compute as pc

from stochflow.errors import InputError
from stochflow.numerics.arrays import Array
from stochflow.runtime.reading.limits import check_bytes

PACKED = {".gz": "gzip", ".bz2": "bz2", ".zst": "zstd"}
NOT_TEXT = "this is not a text table; save it as CSV in UTF-8, or as xlsx"
LONGEST_LINE, BYTES_PER_PASS = 10_000_000, 1 << 18
FEED, RETURN, QUOTE = b'\n\r"'
BLANK = r'^[\s;,|"\x00\x1a\xa0]*$'
COMMENT = r"^\s*(#|```|sep=.\s*$)"
# Spreadsheet errors such as #N/A start with a hash too, and so may a name or a label such as #3.
HASHED_CELL = r"^\s*#(([A-Z/0]{2,}[!?]?|\d*)[\t;,|]|[A-Z/0]{3,}[!?]?\s*$)"
OPENS_CELL = re.compile(r'(^|[\t;,|]) *"([^"]|"")*+$')
CLOSES_CELL = re.compile(r'([^"]|"")*+"([\t;,|]|\s*$)')


@dataclass(frozen=True)
class Lines:
    """A quoted cell with line breaks keeps its row in one line."""

    text: Any
    """An Arrow array of the lines, with their ends."""
    numbers: Array
    """Of each line in the file, from 1."""

    def __len__(self) -> int:
        return len(self.numbers)

    def __getitem__(self, place: int) -> str:
        return str(self.text[int(place)].as_py()).rstrip("\r\n")

    @property
    def offsets(self) -> Array:
        return np.frombuffer(self.text.buffers()[1], np.int64)[self.text.offset :][: len(self) + 1]

    @property
    def content(self) -> Any:
        return self.text.buffers()[2][self.offsets[0] : self.offsets[-1]]

    def only(self, places: Array) -> "Lines":
        if len(places) and places[-1] - places[0] == len(places) - 1:
            run = slice(places[0], places[-1] + 1)
            return Lines(self.text[run], self.numbers[run])
        return Lines(self.text.take(places), self.numbers[places])

    def with_content(self) -> Array:
        """Which lines are neither blank nor comments."""
        initials = np.frombuffer(self.text.buffers()[2], np.uint8)[self.offsets[:-1]]
        is_kept = (initials > ord(",")) & (initials < 128)
        for mark in b";|`s":
            is_kept &= initials != mark
        doubtful = self.only(np.flatnonzero(~is_kept)).text
        is_idle, is_cell = (
            pc.match_substring_regex(doubtful, pattern)
            for pattern in (f"{BLANK}|{COMMENT}", HASHED_CELL)
        )
        is_kept[~is_kept] = np.asarray(is_cell) | ~np.asarray(is_idle)
        return np.asarray(is_kept)


def read_lines(path: Path, encoding: str | None) -> Lines:
    packing = PACKED.get(path.suffix.lower())
    size = _unpacked_size(path, packing) if packing else path.stat().st_size
    check_bytes(size)
    with pa.input_stream(path, compression=packing) as stream:
        content = _as_utf8(stream.read_buffer(size), encoding)
    if b"\0" in content[:4096].to_pybytes().rstrip(b"\0"):
        raise InputError(NOT_TEXT)
    return split_lines(content[3:] if content[:3] == codecs.BOM_UTF8 else content)


def _unpacked_size(path: Path, packing: str) -> int:
    size = 0
    with pa.input_stream(path, compression=packing) as stream:
        while piece := stream.read_buffer(BYTES_PER_PASS):
            check_bytes(size := size + len(piece))
    return size


def arrow_bytes(text: str) -> Any:
    """In Arrow's own memory. Its threads may let go of a Python object as the interpreter exits,
    which aborts the process, so the parser is handed none."""
    return pa.scalar(text, pa.large_string()).as_buffer()


def _as_utf8(content: Any, encoding: str | None) -> Any:
    if not encoding and _is_utf8(content):
        return content
    from charset_normalizer import from_bytes

    encodings = [encoding] if encoding else ["utf_16", "cp1252"]
    if (text := from_bytes(bytes(content), cp_isolation=encodings, threshold=99).best()) is None:
        raise InputError(f"{NOT_TEXT}, or give its `encoding`")
    return arrow_bytes(str(text))


def _is_utf8(content: Any) -> bool:
    try:
        _strings(content, np.array([0, len(content)])).validate(full=True)
    except pa.ArrowInvalid:
        return False
    return True


def _strings(content: Any, offsets: Array) -> Any:
    return pa.LargeStringArray.from_buffers(len(offsets) - 1, pa.py_buffer(offsets), content)


def split_lines(content: Any) -> Lines:
    offsets, quotes = _line_ends(np.frombuffer(content, np.uint8))
    lines = Lines(_strings(content, offsets), np.arange(1, len(offsets)))
    if (is_long := np.diff(offsets) > LONGEST_LINE).any():
        raise InputError(
            f"line {is_long.argmax() + 1} is past the limit of {LONGEST_LINE // 10**6} MB; save "
            "the table with a line per row"
        )
    unpaired = np.flatnonzero(quotes[1:] != quotes[:-1])
    is_start = np.ones(len(offsets), dtype=bool)
    for first, last in pairwise(unpaired.tolist()):
        if is_start[first] and OPENS_CELL.search(lines[first]) and CLOSES_CELL.match(lines[last]):
            is_start[first + 1 : last + 1] = False
    if is_start.all():
        return lines
    return Lines(_strings(content, offsets[is_start]), lines.numbers[is_start[:-1]])


def _line_ends(content: Array) -> tuple[Array, Array]:
    """Where the lines meet, and whether an odd number of quotes precedes each such place."""
    offsets, is_odd, count = [np.zeros(1, np.int64)], [np.zeros(1, bool)], 0
    for start in range(0, len(content), BYTES_PER_PASS):  # a pass stays in the processor's cache
        piece = content[start : start + BYTES_PER_PASS]
        ends = np.flatnonzero(piece - FEED <= RETURN - FEED)
        marks, following = piece[ends], content.take(start + ends + 1, mode="clip")
        ends = ends[(marks == FEED) | ((marks == RETURN) & (following != FEED))] + 1
        if start + len(piece) == len(content):
            ends = np.union1d(ends, [len(piece)])
        quotes = np.flatnonzero(piece == QUOTE)
        offsets.append(start + ends)
        is_odd.append((count + quotes.searchsorted(ends)) & 1 == 1)
        count += len(quotes)
    return np.concatenate(offsets), np.concatenate(is_odd)
