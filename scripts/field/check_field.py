"""Refuse unusable data or requests before any earlier result is replaced."""

from stochflow.field.methods.karhunen_loeve import karhunen_loeve
from stochflow.field.methods.selection import candidates
from stochflow.field.positions import locate
from stochflow.field.preprocess import preprocess
from stochflow.field.settings import Choice, Interpolation, Preprocessing, Reduction
from stochflow.runtime.files import write_text
from stochflow.runtime.step import Step, run


def main(step: Step) -> None:
    result = preprocess(step.inputs["data"], Preprocessing.pick(step.settings))
    if step.settings["interpolate"]:
        locate(result.sensors, Interpolation.pick(step.settings))
    if dict(choice := Choice.pick(step.settings)) != dict(Choice()):
        reduction = karhunen_loeve(result.values, **dict(Reduction.pick(step.settings)))
        candidates(result.values.shape, reduction.count, **dict(choice))
    write_text(step.outputs["checked"], "")


if __name__ == "__main__":
    run(main)
