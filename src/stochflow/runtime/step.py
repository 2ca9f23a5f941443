"""What a script knows about its job: study, settings, files, random streams and log."""

import gc
import hashlib
import json
import sys
import time
from collections.abc import Callable, Iterable, Iterator
from dataclasses import dataclass
from pathlib import Path
from typing import Any, TypeVar

import numpy as np

from stochflow.errors import ERROR_MARK, InputError, as_printed

T = TypeVar("T")
PROGRESS_SECONDS = 5.0


@dataclass(frozen=True)
class Step:
    study: str
    name: str
    settings: dict[str, Any]
    inputs: dict[str, Any]
    """A path, or a list of paths, under each name that the rule gives."""
    outputs: dict[str, Path]
    seed: int | None = None
    cache: Path = Path(".cache")
    """Where finished work outlives the job, whose outputs Snakemake deletes."""

    def rng(self, block: int = 0) -> np.random.Generator:
        """The stream of (seed, study, step, block)."""
        if self.seed is None:
            raise RuntimeError(f"the rule of {self.name} does not track the seed")
        key = json.dumps([self.seed, self.study, self.name, block]).encode()
        return np.random.default_rng(int.from_bytes(hashlib.sha256(key).digest()))

    def progress(self, items: Iterable[T], count: int) -> Iterator[T]:
        """Pass items through, and say now and then how far a slow step has come."""
        tell = self.reporter(count)
        for done, item in enumerate(items, 1):
            yield item
            tell(done)

    def reporter(self, count: int) -> Callable[[int], None]:
        started = reported = time.monotonic()

        def tell(done: int) -> None:
            nonlocal reported
            if (now := time.monotonic()) - reported > PROGRESS_SECONDS and done < count:
                left = (now - started) * (count - done) / done
                line = f"{self.study}: {self.name}: {done} of {count} done, about {left:.0f} s left"
                for stream in sys.stdout, sys.stderr:  # the terminal, and the job's log
                    print(line, file=stream, flush=True)
                reported = now

        return tell


def run(main: Callable[[Step], None]) -> None:
    """Run a script's `main` on the job that its rule put on the command line."""
    job, files = map(json.loads, sys.argv[1:])
    inputs = {
        name: [Path(each) for each in value] if isinstance(value, list) else Path(value)
        for name, value in files["inputs"].items()
    }
    outputs = {name: Path(value) for name, value in files["outputs"].items()}
    cache = Path(files["cache"])
    step = Step(job["study"], job["name"], job["settings"], inputs, outputs, job["seed"], cache)
    gc.freeze()  # or every collection, the last one too, walks through all imported modules
    started = time.monotonic()
    try:
        main(step)
    except (InputError, OSError) as error:
        sys.stderr.write(f"{ERROR_MARK}study '{step.study}': {as_printed(error)}\n")
        sys.exit(1)
    sys.stderr.write(f"{step.name} finished in {time.monotonic() - started:.2f} s\n")
