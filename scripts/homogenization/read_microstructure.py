"""Read the segmented images, or simulate them."""

from stochflow.homogenization.preparation import microstructure
from stochflow.homogenization.results import write_microstructure
from stochflow.homogenization.settings import Microstructures
from stochflow.runtime.files import fingerprints
from stochflow.runtime.step import Step, run


def main(step: Step) -> None:
    settings = Microstructures(**step.settings)
    phases = settings.phases or {}
    write_microstructure(
        step.outputs["microstructure"],
        microstructure(settings, step.rng),
        inputs=fingerprints(settings.pictures),
        has_set_fractions=settings.inclusions is not None,
        phase_names=[phase.name or label for label, phase in phases.items()],
    )


if __name__ == "__main__":
    run(main)
