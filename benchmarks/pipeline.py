"""The whole pipeline through the command line."""

import tempfile
from collections.abc import Iterator
from pathlib import Path

from benchmarks.measure import BIN, ROOT, Result, run_study, timed_command


def memory(folder: Path) -> Result:
    example = {"data": {"simulate": "thermistor_chain", "rows": 4400}, "time": "time"}
    example |= {"segment": 11, "detrend": "linear"}
    _, fewer = run_study(folder, draws=10**5, **example)
    _, more = run_study(folder, draws=10**6, **example)
    steps = "sample_field", "restore_trend", "validate_field", "draw_field"
    detail = ", ".join(f"{step} {fewer[step]:.0f} → {more[step]:.0f} MB" for step in steps)
    growth = max(more[step] / fewer[step] for step in steps)
    return Result("Peak memory, 10⁶ draws over 10⁵", growth, at_most=1.15, detail=detail)


def no_op(folder: Path) -> Result:
    (folder / "Empty").write_text("rule all:\n    input: 'Empty'\n")
    ours, empty = (
        [BIN / "snakemake", "--cores", "2", "-s", file] for file in (ROOT / "Snakefile", "Empty")
    )
    first, _ = timed_command(ours, folder)
    times = [[timed_command(command, folder)[0] for command in (ours, empty)] for _ in range(10)]
    seconds, baseline = map(min, zip(*times, strict=True))
    detail = f"{seconds:.2f} s against {baseline:.2f} s; the first run took {first:.0f} s"
    return Result(
        "Nothing to do, over an empty Snakefile", seconds / baseline, at_most=1.5, detail=detail
    )


def results() -> Iterator[Result]:
    for benchmark in memory, no_op:
        with tempfile.TemporaryDirectory() as folder:
            yield benchmark(Path(folder))
