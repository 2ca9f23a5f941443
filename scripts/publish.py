"""Put staged tables in their places.

Snakemake deletes a job's outputs before running it. A step that may refuse its input therefore
writes to a staging folder, and a mistake in the config costs no earlier result.
"""

import shutil

from stochflow.runtime.files import atomic
from stochflow.runtime.step import Step, run


def main(step: Step) -> None:
    for name, path in step.outputs.items():
        with atomic(path) as scratch:
            copy = shutil.copytree if step.inputs[name].is_dir() else shutil.copyfile
            copy(step.inputs[name], scratch)


if __name__ == "__main__":
    run(main)
