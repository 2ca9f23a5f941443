"""Steady heat flow through a layered wall that heats itself: python wall_solver.py DECK RESULT

It stands for any outside solver. It knows nothing of stochflow, reads a deck and writes a file.
"""

import sys
from itertools import accumulate
from pathlib import Path


def solve(
    conductivities: list[float], thickness: float, source: float
) -> tuple[float, list[float]]:
    """−(k T′)′ = source, with T = 0 on both faces. Gives the flux out of the first face, and T."""
    step = thickness / len(conductivities)
    layers = [(step / k, source * step * (place + 0.5)) for place, k in enumerate(conductivities)]
    flux = sum(resistance * made for resistance, made in layers) / sum(each for each, _ in layers)
    return flux, [0.0, *accumulate(resistance * (flux - made) for resistance, made in layers)]


if __name__ == "__main__":
    lines = (line.split() for line in Path(sys.argv[1]).read_text("utf-8").splitlines())
    deck = {words[0]: list(map(float, words[1:])) for words in lines if words and words[0] != "#"}
    if min(deck["conductivity"]) <= 0:
        sys.exit("A conductivity is not positive.")
    flux, temperatures = solve(deck["conductivity"], *deck["thickness"], *deck["source"])
    profile = " ".join(map(str, temperatures))
    Path(sys.argv[2]).write_text(f"flux = {flux}\ntemperature = {profile}\n", "utf-8")
