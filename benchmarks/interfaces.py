"""Wall seconds of every kind from nothing, through each interface, with all start-up counted."""

import shutil
import sys
import tempfile
from collections.abc import Iterator
from contextlib import chdir
from pathlib import Path

from benchmarks import workloads
from benchmarks.measure import BIN, ROOT, Result, run_study, seconds_in, timed_command


def timings(kind: str, size: str, folder: Path) -> Result:
    with chdir(folder):
        settings = workloads.settings(kind, size)
    seconds, peaks = run_study(folder, **settings)
    steps = {
        log.stem: seconds_in(folder, log.stem) for log in folder.glob("results/study/logs/*.log")
    }
    for made in "results", ".snakemake":
        shutil.rmtree(folder / made)
    flags = "--cores", "2", "-s", ROOT / "Snakefile", "--configfile", "config.yaml"
    plain, _ = timed_command([BIN / "snakemake", *flags], folder)
    library, _ = timed_command([sys.executable, "-P", workloads.__file__, kind, size], folder)
    slowest = sorted(steps, key=steps.__getitem__, reverse=True)[:3]
    detail = f"snakemake {plain:.1f}, Python {library:.1f}; {max(peaks.values()):.0f} MB; "
    detail += ", ".join(f"{step} {steps[step]:.1f}" for step in slowest)
    return Result(f"{kind}, {size}: stochflow run", seconds, detail=detail)


def results(kinds: list[str] | None = None) -> Iterator[Result]:
    for kind in kinds or workloads.SIZES:
        for size in workloads.SIZES[kind]:
            with tempfile.TemporaryDirectory() as folder:
                yield timings(kind, size, Path(folder))


if __name__ == "__main__":
    for result in results(sys.argv[1:]):
        print(result, flush=True)
