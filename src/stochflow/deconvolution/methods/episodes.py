"""From a raw record to episodes: its baseline, its spikes, and where the signal is raised."""

from math import ceil

import numpy as np

from stochflow.deconvolution.methods.population import Population
from stochflow.deconvolution.methods.series import Series
from stochflow.numerics.arrays import Array

SUSPECT_BASELINE = 0.25  # of a usual peak's output
STRETCH = 16  # bout widths over which a baseline is taken as level: two days of drinking


def noise_of(outputs: Series, population: Population) -> float:
    return max(population.noise.floor, outputs.jitter)


def baseline(outputs: Series, population: Population, is_episode: bool) -> Array:
    """Where the readings rest, or else the population's baseline.

    A lone episode rests only in its tail, which has not quite fallen, so its own level counts
    only if that is plainly another.
    """
    noise, known = noise_of(outputs, population), population.baseline
    count = ceil(np.ptp(outputs.times) / (STRETCH * population.width)) * population.rests
    middles, levels = [], []
    for rows in np.array_split(np.arange(len(outputs)), min(count, len(outputs))) if count else []:
        level = _resting_level(outputs[rows], population, noise)
        if level is not None and not (is_episode and abs(level - known) < 4 * noise):
            middles.append(outputs.times[rows].mean())
            levels.append(level)
    return np.interp(outputs.times, middles or [0], levels or [known])


def _resting_level(outputs: Series, population: Population, noise: float) -> float | None:
    """A level as far off as a real signal must stay flat for longer than a signal does."""
    if (level := outputs.plateau(noise)) is None or population.model.is_transport:
        return level
    offset = level - population.baseline
    if abs(offset) < max(SUSPECT_BASELINE * population.height, 4 * noise):
        return level
    return outputs.plateau(noise, 1.5 * population.width) if offset < population.height else None


def spikes(outputs: Series, population: Population) -> Array:
    """Readings far from their neighbours' median, where those are too close in time for that."""
    span = min(max(4.5 * outputs.spacing, population.width / 8), 0.8 * population.width)
    median = outputs.median(span)
    if span >= 2 * outputs.spacing:  # an end is its own median, but cannot leap from its neighbours
        for inward in median, median[::-1]:
            leap = 4 * abs(inward[1] - inward[2]) + 0.5 * abs(inward[1])
            inward[0] = np.clip(inward[0], inward[1] - leap, inward[1] + leap)
    noise = np.hypot(noise_of(outputs, population), population.noise.relative * median)
    return np.asarray(np.abs(outputs.values - median) > 4 * noise + 0.3 * np.abs(median))


def threshold(outputs: Series, population: Population) -> float:
    return max(3.5 * noise_of(outputs, population), 0.06 * population.height)


def smoothed(outputs: Series, population: Population) -> Array:
    return outputs.median(population.width / 6)


def split(outputs: Series, population: Population, least: float) -> tuple[Array, Array]:
    """Each reading's episode, from 1 and with 0 for none, and whether it belongs to a rise above
    `least` that is too brief for one, as alcohol spilt on the sensor is."""
    times, width = outputs.times, population.width
    raised = np.flatnonzero(smoothed(outputs, population) > least)
    lasting = np.minimum(np.gradient(times), width / 4)
    runs = np.split(raised, np.flatnonzero(np.diff(times[raised]) > width) + 1)
    numbers, is_brief, spans = np.zeros(len(times), dtype=int), np.zeros(len(times), dtype=bool), []
    for run in runs:
        if lasting[run].sum() >= width / 3:
            spans.append(times[run[[0, -1]]])
        else:
            is_brief[run] = True
    lead = population.lag(0.5) + width / 3
    for number, (first, last) in enumerate(spans, 1):  # a later lead takes from an earlier tail
        previous = spans[number - 2][1] if number > 1 else -np.inf
        rows = np.searchsorted(times, [max(first - lead, (previous + first) / 2), last + width])
        numbers[slice(*rows)] = number
    return numbers, is_brief


def cut_ends(outputs: Series, population: Population) -> tuple[bool, bool]:
    """Whether the readings are already raised at their start, and still at their end."""
    least = max(threshold(outputs, population), 0.2 * smoothed(outputs, population).max())
    distances = np.abs(outputs.times - outputs.times[[0, -1], None])
    first, last = (np.median(outputs.values[each <= population.width / 8]) for each in distances)
    return bool(first > least), bool(last > least)
