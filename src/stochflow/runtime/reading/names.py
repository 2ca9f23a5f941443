"""Names of columns and sheets, as files give them and as users ask for them."""

from collections import Counter
from collections.abc import Collection, Sequence
from unicodedata import normalize

from stochflow.errors import InputError, suggestion

FULL_WIDTH = {code: code - 0xFEE0 for code in range(0xFF01, 0xFF5F)}  # NFKC would also make m² m2


def tidy(name: str) -> str:
    return " ".join(normalize("NFC", name).translate(FULL_WIDTH).split())


def folded(name: str) -> str:
    return " ".join(normalize("NFKC", name).casefold().split())


def find_name(wanted: str, names: Collection[str], absent: str) -> str:
    """The name meant, whatever its letter case and spacing."""
    if wanted in names:
        return wanted
    if len(twins := [name for name in names if folded(name) == folded(wanted)]) > 1:
        raise InputError(f"{absent} '{wanted}'; write '{twins[0]}' or '{twins[1]}'")
    if twins:
        return twins[0]
    raise InputError(f"{absent} '{wanted}'; {suggestion(wanted, names)}")


def distinct(names: Sequence[str]) -> list[str]:
    """Unnamed columns are called by their place, and repeated names are numbered."""
    seen: Counter[str] = Counter()
    result = []
    for place, given in enumerate(names, 1):
        name = stem = tidy(given) or f"column {place}"
        while seen[name]:
            seen[stem] += 1
            name = f"{stem} ({seen[stem]})"
        seen[name] = 1
        result.append(name)
    return result
