"""Running a campaign on all ranks, and writing its tables from the finished runs."""

import sys
from dataclasses import replace
from functools import lru_cache
from math import ceil
from pathlib import Path

import numpy as np

from stochflow.errors import InputError
from stochflow.numerics.arrays import Array
from stochflow.propagation.campaign import Campaign
from stochflow.runtime import parallel, world
from stochflow.runtime.blocks import check_table_size
from stochflow.runtime.models.journal import Shelf
from stochflow.runtime.models.outputs import Runs, merged, same_outputs
from stochflow.runtime.models.sharing import run_and_keep, unfinished
from stochflow.runtime.tables import write_matrix, write_table

Failures = dict[int, tuple[str, str]]
"""By run: its parameters, and what happened."""
FEWEST_FINISHED, MOST_OUTPUTS = 10, 20_000


def _shelf(campaign: Campaign, block: int) -> Shelf:
    return Shelf(campaign.runner.cache / str(block))


def _check_size(runs: Runs, draws: int) -> None:
    if len(runs.names) > MOST_OUTPUTS:
        raise InputError(
            f"the model gives {len(runs.names):,} outputs, and the limit is {MOST_OUTPUTS:,}; "
            "return fewer"
        )
    check_table_size(draws, len(runs.names))


def run_all(campaign: Campaign) -> Failures:
    """Run what has not been run before."""
    runner, blocks = campaign.runner, campaign.blocks
    calls = ceil(blocks.size / runner.batch)

    @lru_cache(1)
    def opened(block: int) -> tuple[Shelf, Array]:
        shelf, points = _shelf(campaign, block), campaign.points(block)
        return shelf, unfinished(shelf.find(points), len(points))

    def call(task: int) -> Failures | None:
        block, first = task // calls, task % calls * runner.batch
        shelf, left = opened(block)
        rows = left[left.searchsorted(first) : left.searchsorted(first + runner.batch)]
        if not len(rows):
            return None
        points = campaign.points(block)[rows]
        if runner.vectorized and task == 0:  # or a whole call's outputs might not fit
            _check_size(replace(runner, on_failure="skip")(points[:1]), blocks.draws)
        _check_size(runs := run_and_keep(runner, shelf, rows, points), blocks.draws)
        return {
            block * blocks.size + int(rows[k]): (runner.describe(points[k]), text)
            for k, text in runs.failures.items()
        } or None

    count = (blocks.count - 1) * calls + ceil(blocks.rows(blocks.count - 1) / runner.batch)
    if parallel.IS_ROOT:
        print(f"{count} calls on {world.SIZE} ranks", file=sys.stderr)
    by_call = parallel.share_freely(campaign.step, call, count)
    failures = {run: failure for each in by_call.values() for run, failure in each.items()}
    if blocks.draws - len(failures) < FEWEST_FINISHED:
        parameters, text = failures[min(failures)]
        raise InputError(
            f"{len(failures):,} of {blocks.draws:,} runs failed, the first with {parameters}: "
            f"{text}"
        )
    return failures


def write_results(campaign: Campaign, failures: Failures, samples: Path, failed: Path) -> None:
    """A failed run keeps its row, with NaN for its outputs, so rows match those of `inputs`."""
    blocks, parameters = campaign.blocks, campaign.parameters

    def finished(block: int) -> Runs:
        points = campaign.points(block)
        found = _shelf(campaign, block).find(points)
        left = block * blocks.size + unfinished(found, len(points))
        if set(left.tolist()) - failures.keys():
            raise InputError(f"finished runs are missing from {campaign.runner.cache}; run again")
        return merged(found, len(points))

    outputs = next(filter(None, (finished(block).names for block in range(blocks.count))))
    labels = [f"{name} (input)" if name in outputs else name for name in parameters]

    def write(part: Path, block: int) -> None:
        runs, points = finished(block), campaign.points(block)[:, list(parameters.values())]
        same_outputs(outputs, runs.names or outputs)
        values = runs.values if runs.names else np.full((len(points), len(outputs)), np.nan)
        write_matrix(part, [*labels, *outputs], np.hstack([points, values]), unit_of=campaign.units)

    parallel.write_parts(campaign.step, samples, write, blocks.count, keep=False)
    if parallel.IS_ROOT:
        texts = [(given, *text.partition("\n")[::2]) for given, text in failures.values()]
        columns = {
            name: np.array([each[k] for each in texts], dtype=str if not texts else object)
            for k, name in enumerate(["parameters", "cause", "error_output"])
        }
        write_table(
            failed,
            {"run": np.array(list(failures), dtype=int)} | columns,
            **campaign.notes(labels, outputs),
        )
