"""What `stochflow check` says of a homogenization study."""

from collections.abc import Generator, Iterator
from dataclasses import replace
from math import prod
from pathlib import Path

import numpy as np

from stochflow.errors import listed
from stochflow.homogenization import measurements
from stochflow.homogenization.bounding import refuse_outside
from stochflow.homogenization.given_law import given_law
from stochflow.homogenization.materials import given_bounds
from stochflow.homogenization.methods.apparent import volume_fractions
from stochflow.homogenization.preparation import microstructure
from stochflow.homogenization.settings import HomogenizationStudy
from stochflow.homogenization.solving import cut
from stochflow.numerics.symmetric import entry_names
from stochflow.runtime.blocks import check_table_size
from stochflow.runtime.describing import describe_table, hand_on, sides, span
from stochflow.runtime.reading.table import read_table
from stochflow.runtime.step import Step
from stochflow.runtime.words import counted

MOST_SHOWN = 8
Lines = Generator[str, None, int]
"""Returns the size of the study's matrices."""


def describe(study: HomogenizationStudy, step: Step) -> Iterator[str]:
    if study.has_images:
        size = yield from _describe_images(study, step)
    elif path := study.pairs or study.matrices:
        size = yield from _describe_measurements(study, path)
    else:
        bounds = given_bounds(study, study.given_size)
        size = len(bounds.upper) if bounds else study.given_size or 0
    bounds = given_bounds(study, size)
    if study.given:
        given_law(study.given, bounds, replace(step, name="fit_law").rng())
    units = f" in {study.units}" * bool(study.units)
    limits = "given" if bounds else "none" if study.given else study.bounds
    law = (
        "none, from one specimen" if study.is_single else f"{study.family}; draws: {study.draws:,}"
    )
    yield f"stiffness: {size} × {size}{units}; bounds: {limits}; law: {law}"
    check_table_size(study.draws, size**2)
    hand_on(step, names := entry_names(size), np.zeros((2, len(names))), study.draws)


def _describe_images(study: HomogenizationStudy, step: Step) -> Lines:
    found = microstructure(study, replace(step, name="read_microstructure").rng)
    if study.inclusions:
        yield f"{counted(len(found.images), 'simulated image')}: {sides(found.shapes[0])} pixels"
    else:
        for name, shape in list(zip(found.names, found.shapes, strict=True))[:MOST_SHOWN]:
            yield f"{name}: {sides(shape)} pixels ({'zyx'[-len(shape) :]})"
        if len(found.names) > MOST_SHOWN:
            yield f"and {counted(len(found.names) - MOST_SHOWN, 'more image')}"
    pixels = [image.size for image in found.images]
    fractions = [volume_fractions(image, len(found.labels)) for image in found.images]
    shares = zip((study.phases or {}).items(), np.average(fractions, 0, pixels), strict=True)
    for (label, phase), share in list(shares)[:MOST_SHOWN]:
        material = f"E = {phase.E:g}, nu = {phase.nu:g}" if phase.E else "pores"
        material = "a given stiffness" if phase.stiffness else material
        yield f"  phase {label}{f' ({phase.name})' * bool(phase.name)}: {share:.1%}, {material}"
    windows = cut(found, study.window, study.refine)
    unused = 1 - sum(prod(each.shape) for each in windows) / sum(pixels)
    cutting = f" of {sides(windows[0].shape)}, leaving {unused:.1%} of the pixels unused"
    plane = f"; plane: {study.plane}" * (len(found.shapes[0]) == 2)
    yield (
        f"{counted(len(windows), 'specimen')}{cutting * bool(study.window)}; "
        f"boundary: {study.boundary}{plane}"
    )
    return int(found.stiffnesses.shape[-1])


def _describe_measurements(study: HomogenizationStudy, path: Path) -> Lines:
    table = read_table(path, study)
    found = (
        measurements.read_pairs(table, study) if study.pairs else measurements.read_matrices(table)
    )
    roles = {
        "stresses": measurements.STRESS,
        "strains": measurements.STRAIN | measurements.ENGINEERING_SHEAR,
    }
    uses = {
        column: role
        for column in table.columns
        for role, symbols in (roles if study.pairs else {"entries": {"c"}}).items()
        if (match := measurements.COLUMN.fullmatch(column)) and match[1].lower() in symbols
    }
    yield from describe_table(table, uses, dict.fromkeys(table.columns, "names no component"))
    names = listed((name.removeprefix(f"{path}, ") for name in found.names), 4)
    yield f"{counted(len(found.names), 'specimen')}: {names}; c11: {span(found.matrices[:, 0, 0])}"
    if bounds := given_bounds(study, size := int(found.matrices.shape[-1])):
        refuse_outside(found, bounds)
    return size
