"""Timing, and the rows of the benchmark's table."""

import re
import subprocess
import sys
import time
from collections.abc import Callable
from dataclasses import dataclass
from pathlib import Path
from typing import Any

import yaml

BIN = Path(sys.executable).parent
ROOT = Path(__file__).parents[1]


@dataclass(frozen=True)
class Result:
    name: str
    value: float
    at_least: float | None = None
    at_most: float | None = None
    detail: str = ""
    accurate: bool = True

    @property
    def met(self) -> bool:
        high_enough = self.at_least is None or self.value >= self.at_least
        low_enough = self.at_most is None or self.value <= self.at_most
        return self.accurate and high_enough and low_enough

    def __str__(self) -> str:
        bounds = {"≥": self.at_least, "≤": self.at_most}
        target = " ".join(
            f"{sign} {bound:g}" for sign, bound in bounds.items() if bound is not None
        )
        verdict = ("ok" if self.met else "MISSED") if target or not self.met else ""
        return f"{self.name:58} {self.value:9.4g}  {target:12} {verdict:6} {self.detail}"


def fastest(work: Callable[[], Any], budget: float = 2.0) -> tuple[float, Any]:
    """The least CPU time of as many runs as fit the budget, and the result."""
    times, started = [], time.monotonic()
    while not times or time.monotonic() - started < budget:
        before = time.process_time()
        result = work()
        times.append(time.process_time() - before)
    return min(times), result


def race(
    name: str,
    target: float,
    ours: Callable[[], Any],
    peers: dict[str, Callable[[], Any]],
    error: Callable[[Any], float],
    tolerance: float = 0.0,
) -> Result:
    """Our speed over the fastest peer setting's. Ours must be as accurate as that setting.

    Errors within `tolerance` count as equal; if a setting reaches it, those that do not are out.
    """
    timed = {label: fastest(peer) for label, peer in peers.items()}
    errors = {label: error(result) for label, (_, result) in timed.items()}
    accurate = [label for label in peers if errors[label] <= tolerance] or list(peers)
    best = min(accurate, key=lambda label: timed[label][0])
    seconds, result = fastest(ours)
    detail = (
        f"{seconds:.3g} s, error {error(result):.3g}; "
        f"{best} {timed[best][0]:.3g} s, error {errors[best]:.3g}"
    )
    as_accurate = error(result) <= max(errors[best], tolerance)
    return Result(name, timed[best][0] / seconds, target, detail=detail, accurate=as_accurate)


def timed_command(command: list[str | Path], folder: Path) -> tuple[float, dict[str, float]]:
    """Wall time, and the peak resident MB of each step's largest process, as its log gives it."""
    started, peaks = time.monotonic(), {}
    with (folder / "output.txt").open("w") as output:
        failed = subprocess.call(command, cwd=folder, stdout=output, stderr=subprocess.STDOUT)
    seconds = time.monotonic() - started
    if failed:
        raise RuntimeError((folder / "output.txt").read_text())
    for log in folder.glob("results/*/logs/*.log"):
        for step, mb in re.findall(r"(\w+) finished in .* within (\d+) MB", log.read_text()):
            peaks[step] = max(peaks.get(step, 0), float(mb))
    return seconds, peaks


def run_study(
    folder: Path, cores: int = 2, *flags: str, **settings: Any
) -> tuple[float, dict[str, float]]:
    """Run one study, named `study` and by default a field, through the command line."""
    config = {"studies": {"study": {"kind": "field", **settings}}}
    (folder / "config.yaml").write_text(yaml.safe_dump(config))
    return timed_command(
        [BIN / "stochflow", "run", "config.yaml", "--cores", str(cores), *flags], folder
    )


def seconds_in(folder: Path, step: str) -> float:
    """That the slowest rank spent in one step of `run_study`."""
    log = (folder / "results/study/logs" / f"{step}.log").read_text()
    return max(map(float, re.findall(r"finished in ([\d.]+) s", log)))
