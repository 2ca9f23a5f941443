"""Read the segmented images, or simulate them."""

from stochflow.errors import InputError
from stochflow.homogenization.images import read_images
from stochflow.homogenization.materials import phase_stiffnesses
from stochflow.homogenization.methods.elasticity import is_solid
from stochflow.homogenization.methods.inclusions import random_inclusions
from stochflow.homogenization.results import Microstructure, write_microstructure
from stochflow.homogenization.settings import Microstructures
from stochflow.runtime.files import fingerprint
from stochflow.runtime.step import Step, run


def main(step: Step) -> None:
    settings = Microstructures(**step.settings)
    phases = settings.phases or {}
    if simulated := settings.inclusions:
        images, shape = {}, (simulated.size,) * simulated.dimensions
        for number in range(simulated.count):
            rng = step.rng(number)
            fraction = rng.uniform(min(simulated.fraction), max(simulated.fraction))
            image = random_inclusions(shape, fraction, simulated.radius, rng)
            images[f"simulated {number + 1}"] = image if next(iter(phases)) == "0" else 1 - image
    else:
        images = read_images(settings)
    stiffnesses = phase_stiffnesses(settings, next(iter(images.values())).ndim)
    if not any(is_solid(stiffnesses)[image].any() for image in images.values()):
        raise InputError(f"{next(iter(images))} holds nothing but pores; check the `phases`")
    write_microstructure(
        step.outputs["microstructure"],
        Microstructure(list(images), list(images.values()), list(phases), stiffnesses),
        inputs={str(path): fingerprint(path) for path in settings.pictures},
        phase_names=[phase.name or label for label, phase in phases.items()],
    )


if __name__ == "__main__":
    run(main)
