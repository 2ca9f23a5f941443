"""The numbers in what an outside program wrote."""

import csv
import json
import re
from collections.abc import Iterator
from pathlib import Path
from typing import Any

from stochflow.runtime.reading.cells import MISSING

# Fortran writes D for E, and drops the letter before an exponent of three digits.
NUMBER = r"[-+]?(?>(?:\d+\.?\d*|\.\d+)(?:[ed][-+]?\d+|[-+]\d{3}\b)?|nan\b|inf(?:inity)?\b)"
NUMBERS = re.compile(rf"{NUMBER}(?:[\s,;]+{NUMBER})*+[\s,;]*", re.IGNORECASE)
UNIT = r"[^\s\d=:,;.+-][^\s=:,;]*+(?=\s*(?:[,;]|$))"
ASSIGNED = re.compile(
    rf"([^\W\d][^=:]*+)[=:]\s*({NUMBERS.pattern})(?:(?<=\s){UNIT}[\s,;]*)?", re.IGNORECASE
)
LABELLED = re.compile(rf"([^\W\d][^\s,;]*+)[\s,;]+({NUMBERS.pattern})", re.IGNORECASE)
DOUBTFUL_COMMA = re.compile(
    r"[-+]?(\d+,\d+([ed][-+]?\d+)?|[1-9]\d{0,2}(,\d{3})+(\.\d*)?)", re.IGNORECASE
)
DECIMAL_COMMA = re.compile(r"(?<=\d),(?=\d)")
COMMENT = re.compile(r"#(?![A-Z/0]{3,}[!?]?([\s,;]|$))")  # but for errors such as #DIV/0!


def parse_output(path: Path) -> Any:
    """JSON, bare numbers, lines of `name = numbers`, or a table, less its columns of words."""
    text = path.read_text("utf-8-sig", "replace").replace("−", "-").strip()
    if text.startswith("{"):
        return dict(_json_entries(json.loads(text)))
    if text.startswith("["):
        text = re.sub(r"[][]", " ", text)
    lines = [line.strip() for line in text.splitlines() if line.strip(" \t,;")]
    lines = [line for line in lines if not COMMENT.match(line)]
    if not lines:
        raise ValueError("it is empty")
    if NUMBERS.fullmatch(first := lines[0].replace('"', "")):
        return [number for line in lines for number in _listed(line.replace('"', ""))]
    is_named = re.search("[=:]", first) or LABELLED.fullmatch(first) or len(lines) == 1
    pairs = [pair for line in lines for pair in _named(line)] if is_named else _columns(lines)
    names = [name for name, _ in pairs]
    if len(set(names)) < len(names):
        raise ValueError(f"it has '{max(names, key=names.count)}' twice")
    return dict(pairs)


def _json_entries(entries: dict[str, Any], prefix: str = "") -> Iterator[tuple[str, Any]]:
    for name, value in entries.items():
        if isinstance(value, dict):
            yield from _json_entries(value, f"{prefix}{name}.")
        elif not isinstance(value, str) or NUMBERS.fullmatch(value):
            yield prefix + name, _listed(value) if isinstance(value, str) else value


def _named(line: str) -> list[tuple[str, list[float]]]:
    matches = list(ASSIGNED.finditer(line)) or list(LABELLED.finditer(line))[:1]
    if "".join(match[0] for match in matches) != line:
        raise ValueError(f"'{line[:60]}' is not numbers, `name = number` or a row of a table")
    return [(match[1].strip(), _listed(match[2].strip())) for match in matches]


def _columns(lines: list[str]) -> list[tuple[str, list[float]]]:
    separator = next((each for each in ";\t," if each in lines[0]), " ")
    spaced = (
        " ".join(line.split()) if separator == " " else line.rstrip(separator) for line in lines
    )
    if separator == ";":
        spaced = (DECIMAL_COMMA.sub(".", line) for line in spaced)
    header, *rows = (
        list(map(str.strip, row))
        for row in csv.reader(spaced, delimiter=separator, skipinitialspace=True)
    )
    numeric = [
        k for k, cells in enumerate(zip(*rows, strict=False)) if not all(map(_is_word, cells))
    ]
    for line, row in zip(lines[1:], rows, strict=True):
        if len(row) != len(header) or not numeric or not all(_is_number(row[k]) for k in numeric):
            raise ValueError(f"'{line[:60]}' is not a row of numbers under '{lines[0][:60]}'")
    return [(header[k], [_number(row[k]) for row in rows]) for k in numeric]


def _is_number(cell: str) -> bool:
    return bool(re.fullmatch(NUMBER, cell, re.IGNORECASE))


def _is_word(cell: str) -> bool:
    return cell[:1].isalpha() and cell.lower() not in MISSING and not _is_number(cell)


def _listed(text: str) -> list[float]:
    if not NUMBERS.fullmatch(text):
        raise ValueError(f"'{text[:60]}' is not numbers")
    if doubtful := next(filter(DOUBTFUL_COMMA.fullmatch, re.split(r"[\s;]+", text)), None):
        raise ValueError(
            f"'{doubtful}' could be one number; use a decimal point, and a space after commas"
        )
    return list(map(_number, re.findall(NUMBER, text, re.IGNORECASE)))


def _number(text: str) -> float:
    return float(re.sub(r"(?<=[\d.])(d|(?=[-+]))", "e", text.lower()))
