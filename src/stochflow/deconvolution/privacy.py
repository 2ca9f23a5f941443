"""Keeping email addresses, which exports and their file names carry, out of the results."""

import re

EMAIL = re.compile(r"\w[\w.+'-]*@[\w-]+(\.[\w-]+)+")


class Wearers:
    """Replaces each address by a number of its own."""

    def __init__(self) -> None:
        self._numbers: dict[str, int] = {}

    def anonymous(self, text: str) -> str:
        return EMAIL.sub(lambda found: f"wearer {self._number(found[0])}", text)

    def _number(self, address: str) -> int:
        return self._numbers.setdefault(address, len(self._numbers) + 1)
