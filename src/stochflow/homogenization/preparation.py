"""A study's microstructure: read from its images, or simulated."""

from stochflow.errors import InputError
from stochflow.homogenization.images import read_images
from stochflow.homogenization.materials import phase_stiffnesses
from stochflow.homogenization.methods.elasticity import is_solid
from stochflow.homogenization.methods.inclusions import random_inclusions
from stochflow.homogenization.results import Microstructure
from stochflow.homogenization.settings import Microstructures
from stochflow.numerics.resampling import Streams


def microstructure(settings: Microstructures, streams: Streams) -> Microstructure:
    phases = settings.phases or {}
    if simulated := settings.inclusions:
        images, shape = {}, (simulated.size,) * simulated.dimensions
        for number in range(simulated.count):
            rng = streams(number)
            fraction = rng.uniform(min(simulated.fraction), max(simulated.fraction))
            image = random_inclusions(shape, fraction, simulated.radius, rng)
            images[f"simulated {number + 1}"] = image if next(iter(phases)) == "0" else 1 - image
    else:
        images = read_images(settings)
    stiffnesses = phase_stiffnesses(settings, next(iter(images.values())).ndim)
    if not any(is_solid(stiffnesses)[image].any() for image in images.values()):
        raise InputError(f"{next(iter(images))} holds nothing but pores; check the `phases`")
    return Microstructure(list(images), list(images.values()), list(phases), stiffnesses)
