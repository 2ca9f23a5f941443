"""`stochflow check`: what a run would understand of a config and its inputs, without a run.

Each kind's `checking.describe` prepares its study as the run's first steps do. Those take files,
so simulated inputs, and stand-ins for the tables that studies hand on, pass through a temporary
folder.
"""

from collections.abc import Iterator
from graphlib import TopologicalSorter
from importlib import import_module
from pathlib import Path
from tempfile import TemporaryDirectory

from stochflow.config import Config, read_config, sift_config
from stochflow.errors import InputError
from stochflow.runtime.models.function import own_imports
from stochflow.runtime.step import Step


def check(file: Path) -> list[str]:
    """Print what each study holds. Returns a sentence for each that a run would refuse."""
    config, faults = sift_config(read_config(file))
    needs = {
        name: [need.study for need in study.needs]
        for name, study in config.studies.items()
        if name not in faults
    }
    with TemporaryDirectory(prefix="stochflow-check-") as scratch:
        for name in filter(needs.__contains__, TopologicalSorter(needs).static_order()):
            if waiting := [each for each in needs[name] if each in faults]:
                faults[name] = f"study '{name}' needs the study '{waiting[0]}'; mend that first"
                continue
            print(f"{name} ({config.studies[name].kind})")
            try:
                for line in _describe(config, name, Path(scratch)):
                    print(f"  {line}", flush=True)
            except BrokenPipeError:
                raise
            except (InputError, OSError) as error:
                faults[name] = f"study '{name}': {error}"
                print("  refused: see below")
            print(flush=True)
    return list(faults.values())


def _describe(config: Config, name: str, scratch: Path) -> Iterator[str]:
    study = config.studies[name]
    step = Step(
        name,
        "check",
        study.model_dump(mode="json"),
        inputs={need.key: scratch / need.study / "handed_on.parquet" for need in study.needs},
        outputs={"handed_on": scratch / name / "handed_on.parquet"},
        seed=config.seed,
        cache=scratch / name,
    )
    for need in study.needs:
        if need.kinds == ("surrogate",) and not step.inputs[need.key].exists():
            raise InputError(f"'{need.study}' is no surrogate yet; add its `model`, or `results`")
    with own_imports():
        yield from import_module(f"stochflow.{study.kind}.checking").describe(study, step)
