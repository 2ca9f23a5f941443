"""What a script knows about its job: study, settings, files, random streams and log."""

import gc
import hashlib
import json
import os
import sys
import time
import traceback
from collections.abc import Callable, Mapping
from dataclasses import dataclass, field
from pathlib import Path
from resource import RUSAGE_SELF, getrusage
from typing import Any, NoReturn, Self

import numpy as np

from stochflow.errors import ERROR_MARK, InputError, as_printed
from stochflow.runtime import world
from stochflow.runtime.files import remove
from stochflow.runtime.signs import FINISHED

PROGRESS_SECONDS = 5.0


@dataclass(frozen=True)
class Step:
    study: str
    name: str
    settings: Mapping[str, Any]
    """Read only, because kept blocks are filed under them."""
    inputs: dict[str, Any]
    """A path, or a list of paths, under each name that the rule gives."""
    outputs: dict[str, Path]
    seed: int | None = None
    cache: Path = Path(".cache")
    """Where finished work outlives the job, whose outputs Snakemake deletes."""
    code: str = ""
    """A fingerprint of the script and all that it imports."""
    started: float = field(default_factory=time.monotonic)

    @classmethod
    def from_command(cls) -> Self:
        """The job that the rule put on the command line."""
        job, files = map(json.loads, sys.argv[1:])
        inputs = {
            name: [Path(each) for each in value] if isinstance(value, list) else Path(value)
            for name, value in files["inputs"].items()
        }
        outputs = {name: Path(value) for name, value in files["outputs"].items()}
        return cls(**job, inputs=inputs, outputs=outputs, cache=Path(files["cache"]))

    def refuse(self, error: BaseException) -> NoReturn:
        sys.stderr.write(f"{ERROR_MARK}study '{self.study}': {as_printed(error)}\n")
        sys.exit(1)

    def rng(self, block: int = 0) -> np.random.Generator:
        """The stream of (seed, study, step, block)."""
        if self.seed is None:
            raise RuntimeError(f"the rule of {self.name} does not track the seed")
        key = json.dumps([self.seed, self.study, self.name, block]).encode()
        return np.random.default_rng(int.from_bytes(hashlib.sha256(key).digest()))

    def reporter(self, count: int) -> Callable[[int], None]:
        """A function that says now and then how far a slow step has come."""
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


def _withdraw_report(step: Step) -> None:
    """A report would pass for current while the tables that it describes are being replaced."""
    folder = step.cache.parent
    if step.study and any(path.parent == folder for path in step.outputs.values()):
        for page in folder.parent / "index.html", folder / "summary.json", folder / "report.html":
            remove(page)


def run(main: Callable[[Step], None]) -> None:
    """Run a script's `main`, and leave one sentence if it fails."""
    step = Step.from_command()
    gc.freeze()  # or every collection, the last one too, walks through all imported modules
    try:
        with world.together():
            _withdraw_report(step)
            main(step)
    except InputError as error:
        step.refuse(error)
    except OSError as error:
        place = error.filename or "a file"
        cause = os.strerror(error.errno) if error.errno else error
        step.refuse(OSError(f"{step.name} failed on {place} ({cause}); mend that, and run again"))
    except MemoryError:
        step.refuse(MemoryError(f"{step.name} ran out of memory; give it more, and run again"))
    except Exception as error:
        traceback.print_exc()
        step.refuse(RuntimeError(f"{step.name} failed with {error!r}; its log shows where"))
    seconds, kilobytes = time.monotonic() - step.started, getrusage(RUSAGE_SELF).ru_maxrss
    sys.stderr.write(f"{step.name} {FINISHED} {seconds:.2f} s, within {kilobytes / 1024:.0f} MB\n")
