"""Run the models, and rank the designs."""

from stochflow.design.choosing import Chooser
from stochflow.design.results import write_candidates, write_ranking
from stochflow.design.settings import Choosing
from stochflow.runtime import parallel
from stochflow.runtime.files import fingerprints
from stochflow.runtime.step import Step, run


def utility_name(settings: Choosing, components: int) -> str:
    subject = "the prediction" if settings.prediction else "the parameters"
    if settings.criterion == "determinant":
        return f"determinant of the expected covariance of {subject}"
    if settings.criterion == "weighted" or settings.weights:
        return f"expected weighted variance of {subject}"
    return f"expected {'summed ' * (components > 1)}variance of {subject}"


def main(step: Step) -> None:
    chooser = Chooser(step)
    ranking, settings = chooser.rank(), chooser.settings
    if parallel.IS_ROOT:
        write_ranking(
            step.outputs,
            ranking,
            chooser.components,
            settings.units,
            utility=utility_name(settings, len(chooser.components)),
            inputs=fingerprints(settings.user_files),
            **chooser.notes(),
        )
        write_candidates(
            step.outputs["candidates"], chooser.data, chooser.noise.std, ranking.signals
        )


if __name__ == "__main__":
    run(main)
