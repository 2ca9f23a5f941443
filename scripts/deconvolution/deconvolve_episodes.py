"""Estimate each episode's input."""

import zlib
from functools import cache

from stochflow.deconvolution.methods.doubts import questioned, status
from stochflow.deconvolution.methods.estimate import Estimate
from stochflow.deconvolution.methods.pooled_strata import PooledStrata
from stochflow.deconvolution.methods.population import Population, Strata
from stochflow.deconvolution.methods.posterior import deconvolve
from stochflow.deconvolution.results import Episode, read_episodes, write_estimates
from stochflow.errors import InputError
from stochflow.runtime import parallel
from stochflow.runtime.step import Step, run
from stochflow.runtime.tables import read_notes, read_object


def main(step: Step) -> None:
    episodes, notes = read_episodes(step.inputs["readings"]), read_notes(step.inputs["readings"])
    strata = read_object(step.inputs["model"], Strata).populations

    @cache  # a population keeps its bank of kernels
    def population_for(stratum: str, was_cut: bool) -> Population:
        return strata[stratum].adapted(notes["least_noise"], was_cut)

    pooled = read_object(step.inputs["pooled"], PooledStrata) if "pooled" in step.inputs else None

    def estimate(number: int) -> tuple[Episode, Estimate, str]:
        episode, level = episodes[number], step.settings["level"]
        population = population_for(episode.stratum, episode.name != episode.record)
        outputs = episode.outputs
        # Seeded by its name, an episode's result does not depend on which others there are.
        rng = step.rng(zlib.crc32(episode.name.encode()))
        try:
            if pooled:
                found = pooled.populations[episode.stratum].deconvolve(outputs, level)
                found = questioned(found, outputs, population)
            else:
                found = deconvolve(outputs, population, rng, level, step.settings["draws"])
        except InputError as error:
            raise type(error)(f"episode {episode.name}: {error}") from None
        return episode, found, status(found, outputs, population)

    found = list(parallel.share(step, estimate, len(episodes)))
    if parallel.IS_ROOT:
        write_estimates(step.outputs, found, notes["units"], strata[""].model.parameters)


if __name__ == "__main__":
    run(main)
