"""What the text of one cell looks like."""

import re

MISSING = ["", "-", "--", "---", "–", "—", "?", ".", "na", "n/a", "n.a.", "<na>", "nan", "-nan"]
MISSING += ["nat", "null", "none", "missing"]
MISSING += ["#n/a", "#nv", "#div/0!", "#value!", "#ref!", "#num!", "#name?", "#null!"]
NUMBER = re.compile(r"\s*[-+−]?(\d+[.,]?\d*|[.,]\d+)([eEdD][-+]?\d+)?\s*")
GROUPED = re.compile(r"[-+−]?[1-9]\d{0,2}([.,'’\s]\d{3})+([.,]\d*)?")
DATE = re.compile(r"\s*\d{1,4}[-/. ](\d{1,2}|[A-Za-z]{3})[-/. ]\d{1,4}")
TIME_OF_DAY = re.compile(r"(\d+):(\d\d)(?::(\d\d(?:[.,]\d+)?))? ?([AaPp][Mm])?")
SUMMARY = re.compile(
    r"((grand |sub)?totals?|sum(me)?|gesamt|mean|average|avg|median|std\.? ?(dev)?|sd|min|max)\W*",
    re.IGNORECASE,
)


def is_value(cell: str) -> bool:
    is_number = NUMBER.fullmatch(cell) or GROUPED.fullmatch(cell)
    return bool(is_number or DATE.match(cell) or TIME_OF_DAY.fullmatch(cell))


def is_word(cell: str) -> bool:
    return not is_value(cell) and cell.lower() not in MISSING
