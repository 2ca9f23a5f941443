"""Put staged tables in their places.

Snakemake deletes a job's outputs before running it. A step that may refuse its input therefore
writes to a staging folder, and a mistake in the config costs no earlier result.
"""

import shutil

from stochflow.runtime.files import atomic, link
from stochflow.runtime.step import Step, run

HIDDEN = shutil.ignore_patterns(".*")


def main(step: Step) -> None:
    for name, path in step.outputs.items():
        with atomic(path) as scratch:
            if (staged := step.inputs[name]).is_dir():
                shutil.copytree(staged, scratch, ignore=HIDDEN, copy_function=link)
            else:  # Snakemake dates an output, and a link would date the staged file too
                shutil.copyfile(staged, scratch)


if __name__ == "__main__":
    run(main)
