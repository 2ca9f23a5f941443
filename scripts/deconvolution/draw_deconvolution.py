"""Draw the figures."""

from stochflow.deconvolution.episode_figures import EpisodeFigures
from stochflow.deconvolution.population_figures import PopulationFigures
from stochflow.runtime.step import Step, run
from stochflow.runtime.style import save_figures


def main(step: Step) -> None:
    episodes, population = (
        each(step.inputs, step.settings) for each in (EpisodeFigures, PopulationFigures)
    )
    save_figures(step, episodes.drawings() | population.drawings())


if __name__ == "__main__":
    run(main)
