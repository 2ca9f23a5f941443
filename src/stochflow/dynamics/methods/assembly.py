"""Uncertain parts and their joints: the nominal response, and samples of it."""

from collections.abc import Sequence
from dataclasses import dataclass
from functools import cached_property

import numpy as np
from scipy import linalg

from stochflow.dynamics.methods.coupling import Coupling, Point
from stochflow.dynamics.methods.dispersion import frf_scatter
from stochflow.dynamics.methods.natural import link_gaps, natural_frequencies
from stochflow.dynamics.methods.parts import MeasuredPart, ModalPart, Part
from stochflow.errors import InputError
from stochflow.numerics.arrays import Array

NEARLY_STATIC = np.logspace(-1.5, -4.5, 7)
VALUES_PER_BLOCK, MOST_VALUES_PER_DRAW = 1_500_000, 20_000_000


@dataclass(frozen=True)
class Draws:
    responses: Array
    """Complex, of shape (draws, outputs, frequencies)."""
    changes: Array | None = None
    """By part, output and frequency: half the mean square change in ln|u| when that part alone is
    drawn again. Over the variance it is the part's total Sobol index (Jansen's estimator)."""
    scatter: Array | None = None
    """By part and frequency: the square of the dispersion (4.13) of its receptance."""

    @property
    def magnitudes(self) -> Array:
        return np.abs(self.responses)


@dataclass(frozen=True)
class Assembly:
    parts: Sequence[Part]
    coupling: Coupling
    frequencies: Array
    """In Hz."""

    @cached_property
    def _loose(self) -> list[int]:
        return [part.modal.loose if isinstance(part, ModalPart) else 0 for part in self.parts]

    @cached_property
    def _released(self) -> Coupling:
        """With each loose mode joined to a spring of stiffness −1, which undoes its holding."""

        def moved(point: Point) -> Point:
            return point[0], point[1] + self._loose[point[0]]

        held = [(part, k) for part, count in enumerate(self._loose) for k in range(count)]
        return Coupling(
            [list(map(moved, joint)) for joint in self.coupling.joints],
            [(moved(point), value) for point, value in self.coupling.loads],
            list(map(moved, self.coupling.outputs)),
            [(point, (len(self.parts) + k, 0)) for k, point in enumerate(held)],
        )

    def _response(self, receptances: Sequence[Array]) -> Array:
        springs = [np.full((1, 1, 1, 1), -1 + 0j)] * sum(self._loose)
        return self._released.response([*receptances, *springs])

    def _check_loose_modes(self) -> None:
        """Each combination of them must open a link or work a damper."""
        shapes, dampers = [], []
        for part, loose in zip(self.parts, self._loose, strict=True):
            if isinstance(part, ModalPart) and loose:
                modal = part.modal
                shapes.append(modal.shapes[:, -loose:] / abs(modal.shapes).max())
                factors = np.vstack([modal.viscous * modal.shift**0.25, modal.structural])
                dampers.append(factors[:, -loose:])
            else:
                shapes.append(np.zeros((part.points, 0)))
        met = np.vstack([link_gaps(shapes, self.coupling.links), linalg.block_diag(*dampers)])
        if not len(met) or np.linalg.matrix_rank(met, 1e-9) < sum(self._loose):
            raise InputError(
                "some motion meets neither stiffness, mass nor damping; join each bare spring to "
                "something, or give it a mass"
            )

    @cached_property
    def columns(self) -> list[int]:
        """How many of each part's points, the first ones, include all that carry a force."""
        forced = [
            *(point for joint in self.coupling.joints for point in joint),
            *(point for point, _ in self.coupling.loads),
        ]
        return [
            max((k for own, k in forced if own == part), default=0) + 1 + self._loose[part]
            for part in range(len(self.parts))
        ]

    @cached_property
    def omega(self) -> Array:
        """A free part has no static receptance, and near 0 Hz it drowns the others in rounding."""
        omega = 2 * np.pi * self.frequencies
        modal = [part for part in self.parts if isinstance(part, ModalPart)]
        if all(part.modal.stiffness.all() for part in modal):
            return omega
        if (modes := self.natural_frequencies()) is not None and modes.all():
            trials = NEARLY_STATIC * (modes[0] if len(modes) else omega[-1] / len(omega) or 1)
            return omega.clip(self._steadiest(trials)) if omega[0] < trials[1] else omega
        if not omega[0]:
            what = "part beside FRFs" if modes is None else "structure"
            raise InputError(
                f"a free {what} has no response at 0 Hz; start `frequencies` above zero, or "
                "support it"
            )
        return omega

    def _steadiest(self, trials: Array) -> float:
        """Of falling frequencies, where inertia has ceased to count and rounding does not yet."""
        response = abs(self._response(self._receptances(trials))[:, 0])
        changes = abs(np.diff(response)) / (response[:, :1] + 1e-9 * response.max() + 1e-300)
        return float(trials[1 + np.nan_to_num(changes.max(axis=0), nan=np.inf).argmin()])

    def natural_frequencies(
        self, count: int = 0, rngs: Sequence[np.random.Generator] = ()
    ) -> Array | None:
        """Circular: the nominal ones, or a row per draw. None with a measured part."""
        parts = [part for part in self.parts if isinstance(part, ModalPart)]
        if len(parts) < len(self.parts):
            return None
        links, nominal = self.coupling.links, [part.draw() for part in parts]
        own = np.concatenate(
            [np.sqrt(each.stiffness[each.mass > 0] / each.mass[each.mass > 0]) for each in nominal]
        )
        top = min(own[own > 0], default=2 * np.pi * self.frequencies[-1] or 1.0)
        if not count:
            return natural_frequencies(nominal, links, top)
        samples = [part.draw(count, rng) for part, rng in zip(parts, rngs, strict=True)]
        found = [natural_frequencies(samples, links, top, draw) for draw in range(count)]
        return np.array([each[: min(map(len, found))] for each in found])

    @cached_property
    def block_size(self) -> int:
        """Draws whose receptances are held at once."""
        values = 0
        for part, columns in zip(self.parts, self.columns, strict=True):
            if isinstance(part, MeasuredPart):
                values += (
                    len(self.frequencies)
                    * part.points
                    * (part.matrix.shape[1] if part.is_random else columns)
                )
            else:
                size, points = len(part.modal.mass), part.points
                values += len(self.frequencies) * (size + points * columns) + size * (
                    size + points * columns
                )
        if values > MOST_VALUES_PER_DRAW:
            raise InputError(
                f"one draw holds {values:,} values, and the limit is {MOST_VALUES_PER_DRAW:,}; "
                "share the frequencies out among several studies"
            )
        return int(np.clip(VALUES_PER_BLOCK // values, 2, 256))

    @cached_property
    def _nominal_parts(self) -> list[Array]:
        _ = self.block_size
        if any(self._loose):
            self._check_loose_modes()
        return self._receptances(self.omega)

    def _receptances(self, omega: Array) -> list[Array]:
        with np.errstate(all="ignore"):
            own = zip(self.parts, self.columns, strict=True)
            return [part.receptance(omega, columns) for part, columns in own]

    def nominal(self) -> Array:
        """Complex, of shape (outputs, frequencies)."""
        return self._finite(self._response(self._nominal_parts))[:, 0]

    def _finite(self, response: Array) -> Array:
        if not (is_finite := np.isfinite(response).all(axis=(0, 1))).all():
            raise InputError(
                f"the response at {self.frequencies[is_finite.argmin()]:g} Hz is infinite; add "
                "damping, or leave that frequency out"
            )
        return response

    def sample(
        self, count: int, rngs: Sequence[np.random.Generator], explain: bool = False
    ) -> Draws:
        """Each part has its own generator. To `explain` costs one more coupling per random part."""
        own = zip(self.parts, self.columns, rngs, self._nominal_parts, strict=True)
        drawn = [
            part.receptance(self.omega, columns, count, rng) if part.is_random else nominal
            for part, columns, rng, nominal in own
        ]
        response = self._finite(self._response(drawn))
        shape = count, len(response), len(self.omega)
        responses = np.broadcast_to(response.swapaxes(0, 1), shape)
        if not explain:
            return Draws(responses)
        logs = logarithm(abs(response))
        changes, scatter = (
            np.zeros((len(drawn), *responses.shape[1:])),
            np.zeros((len(drawn), len(self.omega))),
        )
        for k in (k for k, part in enumerate(self.parts) if part.is_random):
            other = self._response([*drawn[:k], np.roll(drawn[k], 1, axis=2), *drawn[k + 1 :]])
            changes[k] = np.mean((logarithm(abs(other)) - logs) ** 2, axis=1) / 2
            if not self._loose[k]:  # else it has no receptance of its own
                forced = slice(self.columns[k])
                samples = np.moveaxis(drawn[k][forced], 2, 0)
                scatter[k] = frf_scatter(samples, self._nominal_parts[k][forced, :, 0]) ** 2
        return Draws(responses, changes, scatter)


def logarithm(magnitudes: Array) -> Array:
    """Finite even at a support, which does not move."""
    return np.log(magnitudes + 1e-300)
