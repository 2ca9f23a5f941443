"""Try both methods on training episodes that they were not fitted to."""

from stochflow.deconvolution.methods.choices import FEWEST_EPISODES
from stochflow.deconvolution.methods.pooled_fit import Scheme
from stochflow.deconvolution.methods.population import Strata
from stochflow.deconvolution.methods.training import train
from stochflow.deconvolution.methods.validation import Score, validate_fold
from stochflow.deconvolution.results import read_pairs
from stochflow.runtime import parallel
from stochflow.runtime.columns import stacked
from stochflow.runtime.step import Step, run
from stochflow.runtime.tables import read_object, write_table


def main(step: Step) -> None:
    pairs, keys = read_pairs(step.inputs["pairs"]), dict(step.settings)
    model = read_object(step.inputs["model"], Strata).overall.model
    level, folds = keys.pop("level"), min(keys.pop("folds"), len(pairs))
    given = keys.pop("step"), keys.pop("training_baseline")
    scheme = Scheme.of(model, **keys)

    def fold(number: int) -> list[Score]:
        kept = [pair for k, pair in enumerate(pairs) if k % folds != number]
        strata, _ = train(kept, model, *given)
        return validate_fold(kept, pairs[number::folds], strata, scheme, level, step.rng(number))

    count = folds if len(pairs) > FEWEST_EPISODES else 0
    rows = [vars(score) for scores in parallel.share(step, fold, count) for score in scores]
    if parallel.IS_ROOT:
        write_table(step.outputs["validation"], stacked(rows, Score.__annotations__))


if __name__ == "__main__":
    run(main)
