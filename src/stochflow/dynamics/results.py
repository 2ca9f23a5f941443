"""Sampling a study's response, and its stored tables."""

import zlib
from collections.abc import Iterable, Mapping
from math import ceil
from pathlib import Path
from typing import Any

import numpy as np

from stochflow.dynamics.methods.assembly import Assembly, Draws
from stochflow.dynamics.methods.bands import Bands
from stochflow.dynamics.methods.natural import peaks, summits
from stochflow.dynamics.methods.parts import ModalPart
from stochflow.dynamics.model import Model
from stochflow.errors import InputError
from stochflow.numerics.arrays import Array, ratio
from stochflow.numerics.resampling import Mapper, Streams

EXPLAINED_DRAWS, PROBED_VALUES, PROBED_DRAWS = 600, 1_000_000, 2000
EXPLAINED_COUPLINGS, FEWEST_EXPLAINED = 6000, 64
MODE_DRAWS, MODE_DRAWS_PER_BLOCK, MOST_MODE_SIZE = 200, 10, 800


def load(folder: str | Path) -> Assembly:
    """The assembly of a finished study, from its folder in the results."""
    if not (path := Path(folder).expanduser() / "model").is_dir():
        raise InputError(f"{folder} holds no model; give the folder of a finished dynamics study")
    return Model.read(path).assembly()


class Sampling:
    def __init__(
        self, model: Model, settings: Mapping[str, Any], streams: Streams, mapper: Mapper
    ) -> None:
        self.model, self.assembly, self.settings = model, model.assembly(), settings
        self.streams, self.mapper, self.names = streams, mapper, list(model.structure.substructures)
        self.labels = [each.label for each in model.structure.outputs]
        self.nominal = self.assembly.nominal()
        self.chances = [(1 - settings["level"]) / 2, 0.5, (1 + settings["level"]) / 2]

    def _rngs(self, block: int) -> list[np.random.Generator]:
        """Seeded by its name, a part's draws do not depend on the other parts' uncertainty."""
        return [self.streams(block * 2**32 + zlib.crc32(name.encode())) for name in self.names]

    def _blocks(self) -> Iterable[Draws]:
        size, draws = self.assembly.block_size, self.settings["draws"]
        if not (random := sum(part.is_random for part in self.assembly.parts)):
            return [Draws(self.nominal[None])]
        explained = np.clip(EXPLAINED_COUPLINGS // random, FEWEST_EXPLAINED, EXPLAINED_DRAWS)

        def block(number: int) -> Draws:
            found = self.assembly.sample(size, self._rngs(2 * number), number * size < explained)
            return Draws(found.responses[: draws - number * size], found.changes, found.scatter)

        return self.mapper(block, ceil(draws / size))

    def _probes(self) -> Array:
        frequencies = self.model.frequencies
        if wanted := self.settings["probes"]:
            return np.unique(abs(frequencies - np.array(wanted)[:, None]).argmin(axis=1))
        moving = abs(self.nominal[self.nominal.any(axis=1).argmax()])
        left, found = summits(moving), list[int]()
        while len(left) and len(found) < 3:  # apart, as noise splits a peak into many
            found.append(left[0])
            left = left[abs(frequencies[left] - frequencies[left[0]]) > 0.1 * frequencies[left[0]]]
        return np.sort(found)

    def tables(self, is_gathering: bool = True) -> dict[str, dict[str, Any]]:
        """Every rank takes part, and one gathers."""
        shape, probes = self.nominal.shape, self._probes()
        room = min(PROBED_DRAWS, PROBED_VALUES // (shape[0] * len(probes)))
        bands, probed, explained = Bands(self.nominal.size), list[Array](), 0
        changes, scatter = (
            np.zeros((len(self.names), *shape)),
            np.zeros((len(self.names), shape[1])),
        )
        total = np.zeros_like(self.nominal)
        for draws in self._blocks():
            if is_gathering:
                magnitudes, total = draws.magnitudes, total + draws.responses.sum(axis=0)
                if bands.count < room:
                    probed.append(magnitudes[: room - bands.count, :, probes])
                bands.add(magnitudes.reshape(len(magnitudes), -1))
                if draws.changes is not None and draws.scatter is not None:
                    changes, scatter, explained = (
                        changes + draws.changes,
                        scatter + draws.scatter,
                        explained + 1,
                    )
        modes = self._modes()
        if not is_gathering:
            return {}
        frequencies, samples = self.model.frequencies, np.concatenate(probed).transpose(1, 2, 0)
        lower, median, upper = bands.quantiles(self.chances)
        statistics = {
            "nominal": abs(self.nominal),
            "mean": bands.mean,
            "std": bands.std,
            "lower": lower,
            "upper": upper,
        }
        statistics |= {
            "median": median,
            "min": bands.least,
            "max": bands.most,
            "mean_error": bands.std / np.sqrt(bands.count),
            "coherent": abs(total) / bands.count,
            "phase": np.angle(self.nominal),
        }
        shares = {
            "share": ratio(changes, changes.sum(axis=0)),
            "log_variance": changes / max(explained, 1),
        }
        return {
            "response": _long({"output": self.labels, "frequency": frequencies}, statistics),
            "modes": modes,
            "contributions": _long(
                {"part": self.names, "output": self.labels, "frequency": frequencies}, shares
            ),
            "dispersions": _long(
                {"part": self.names, "frequency": frequencies},
                {"dispersion": np.sqrt(scatter / max(explained, 1))},
            ),
            "samples": _long(
                {
                    "output": self.labels,
                    "frequency": frequencies[probes],
                    "draw": np.arange(samples.shape[2]),
                },
                {"magnitude": samples},
            ),
        }

    def _modes(self) -> dict[str, Any]:
        """With a measured part, the peaks of the nominal response stand in."""
        modal = self.model.assembly(exactly_modal=True)
        if (circular := modal.natural_frequencies()) is None:
            nominal, source = self.model.frequencies[peaks(abs(self.nominal))], "peak"
        else:
            nominal, source = circular / (2 * np.pi), "eigenvalue"
            nominal = nominal[nominal <= max(self.model.reach, self.model.frequencies[-1])]
        statistics = np.full((4, len(nominal)), np.nan)
        if source == "eigenvalue" and 0 < self._random_size() <= MOST_MODE_SIZE:
            blocks = ceil(min(MODE_DRAWS, self.settings["draws"]) / MODE_DRAWS_PER_BLOCK)
            found = list(
                self.mapper(
                    lambda k: modal.natural_frequencies(
                        MODE_DRAWS_PER_BLOCK, self._rngs(2 * k + 1)
                    ),
                    blocks,
                )
            )
            count = min(len(nominal), *(each.shape[1] for each in found))
            draws = np.vstack([each[:, :count] for each in found]) / (2 * np.pi)
            statistics[:, :count] = (
                draws.mean(axis=0),
                draws.std(axis=0, ddof=1),
                *np.quantile(draws, self.chances[::2], axis=0),
            )
        columns = dict(zip(("mean", "std", "lower", "upper"), statistics, strict=True))
        return {"frequency": nominal, **columns, "source": np.full(len(nominal), source)}

    def _random_size(self) -> int:
        """The modes of all parts, or 0 unless they are random and all uncertainty is in them."""
        modal = [part for part in self.assembly.parts if isinstance(part, ModalPart)]
        is_whole = len(modal) == len(self.names) and any(part.is_random for part in modal)
        return is_whole * sum(len(part.modal.mass) for part in modal)


def _long(axes: Mapping[str, Any], values: Mapping[str, Array]) -> dict[str, Any]:
    grids = np.meshgrid(*axes.values(), indexing="ij")
    return {name: each.ravel() for name, each in [*zip(axes, grids, strict=True), *values.items()]}
